#include "gf2/oracle.hpp"

#include <gtest/gtest.h>
#include <m4ri/m4ri.h>

#include <algorithm>
#include <memory>

#include "gf2/matrices.hpp"

namespace pivotry::test {
namespace {

Index rank_of(const Lists& rows, Index columns) {
  if (rows.empty() || columns == 0) return 0;
  const std::unique_ptr<mzd_t, decltype(&mzd_free)> dense(
      mzd_init(static_cast<rci_t>(rows.size()), static_cast<rci_t>(columns)), mzd_free);
  for (rci_t row = 0; row < dense->nrows; ++row) {
    for (const std::uint32_t column : rows[row]) {
      mzd_xor_bits(dense.get(), row, static_cast<rci_t>(column), 1, 1);
    }
  }
  return mzd_echelonize(dense.get(), 0);
}

}  // namespace

std::vector<gf2::Word> plain_product(const SparsePattern& a, std::span<const gf2::Word> x,
                                     Index words) {
  const Lists rows = rows_of(a);
  std::vector<gf2::Word> y(a.rows * words);
  for (Index row = 0; row < a.rows; ++row) {
    for (const Index column : rows[row]) {
      for (Index word = 0; word < words; ++word) y[row * words + word] ^= x[column * words + word];
    }
  }
  return y;
}

Index kernel_dimension(const SparsePattern& a) {
  return a.columns - rank_of(rows_of(a), a.columns);
}

void expect_kernel_size(const gf2::NullspaceResult& result, Index dimension) {
  EXPECT_EQ(result.whole_kernel, dimension <= 64);
  EXPECT_GE(result.kernel_at_least, std::min<Index>(dimension, 65));
  EXPECT_LE(result.kernel_at_least, dimension);
  EXPECT_TRUE(result.is_dimension_exact ? result.kernel_at_least == dimension : dimension > 64);
}

void expect_null_vectors(const SparsePattern& a, const gf2::NullspaceResult& result, Index count) {
  EXPECT_EQ(to_string(result.status), count == 0 ? "no_dependency" : "ok");
  EXPECT_EQ(result.count, count);
  EXPECT_TRUE(result.complete);
  EXPECT_EQ(result.check.passed, count > 0);
  ASSERT_EQ(std::ssize(result.vectors), a.columns);
  EXPECT_EQ(std::ranges::count(plain_product(a, result.vectors, 1), 0), a.rows);

  Lists vectors(64);
  for (std::uint32_t column = 0; column < a.columns; ++column) {
    for (int bit = 0; bit < 64; ++bit) {
      if ((result.vectors[column] >> bit & 1) != 0) vectors[bit].push_back(column);
    }
  }
  EXPECT_TRUE(std::all_of(vectors.begin() + count, vectors.end(),
                          [](const auto& vector) { return vector.empty(); }));
  EXPECT_EQ(rank_of(vectors, a.columns), count);
}

}  // namespace pivotry::test
