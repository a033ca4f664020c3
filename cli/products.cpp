#include "products.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "pivotry/gf2.hpp"
#include "pivotry/sparse.hpp"

namespace pivotry::cli {
namespace {

using gf2::Word;

constexpr Index kMostWords = 8;

// The narrowest block that the library takes for this many words, or its widest.
Index padded_width(Index words) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::min(words, kMostWords))));
}

// Calls take(row, column, position among the indices).
template <class Take>
void for_each_entry(const SparsePattern& a, const Take& take) {
  const bool by_rows = a.layout == Layout::row_major;
  for (Index line = 0; line + 1 < std::ssize(a.offsets); ++line) {
    for (Index at = a.offsets[line]; at < a.offsets[line + 1]; ++at) {
      const Index index = a.indices[at];
      take(by_rows ? line : index, by_rows ? index : line, at);
    }
  }
}

}  // namespace

void multiply(Context& context, Factor a, MatrixView<const Word> x, MatrixView<Word> y) {
  const Index words = x.columns();
  const Index width = padded_width(words);
  const gf2::Matrix prepared(context, a.pattern(), {.block_bits = static_cast<int>(64 * width)});
  if (width == words) {
    gf2::multiply(context, prepared, x, y);
    return;
  }
  // Words do not mix, so whatever pads the last strip does no harm.
  std::vector<Word> x_strip(x.rows() * width);
  std::vector<Word> y_strip(y.rows() * width);
  for (Index first = 0; first < words; first += width) {
    const Index count = std::min(width, words - first);
    for (Index row = 0; row < x.rows(); ++row) {
      std::copy_n(&x(row, first), count, &x_strip[row * width]);
    }
    gf2::multiply(context, prepared, {x_strip.data(), x.rows(), width},
                  {y_strip.data(), y.rows(), width});
    for (Index row = 0; row < y.rows(); ++row) {
      std::copy_n(&y_strip[row * width], count, &y(row, first));
    }
  }
}

template <class T>
void multiply(Context& context, Factor a, MatrixView<const T> x, MatrixView<T> y) {
  const sparse::Matrix<T> prepared(context, a.pattern(), std::get<std::vector<T>>(a.matrix.values));
  sparse::multiply(context, prepared, x, y);
}

std::optional<Index> find_wrong_row(Factor a, MatrixView<const Word> x, MatrixView<const Word> y) {
  const Index words = y.columns();
  std::vector<Word> rest(y.data(), y.data() + y.rows() * words);
  for_each_entry(a.pattern(), [&](Index row, Index column, Index /*at*/) {
    for (Index word = 0; word < words; ++word) {
      rest[row * words + word] ^= x.data()[column * words + word];
    }
  });
  const auto wrong = std::ranges::find_if(rest, [](Word word) { return word != 0; });
  if (wrong == rest.end()) return std::nullopt;
  return (wrong - rest.begin()) / words;
}

// In any order, a sum of n products is within n·u·Σ|a·x| of the truth, and ε = 2u allows for both.
template <class T>
std::optional<Index> find_wrong_row(Factor a, MatrixView<const T> x, MatrixView<const T> y) {
  struct Sum {
    double value = 0;
    double magnitude = 0;
    double terms = 0;
  };
  using Limits = std::numeric_limits<T>;
  const auto& values = std::get<std::vector<T>>(a.matrix.values);
  std::vector<Sum> sums;
  for (Index vector = 0; vector < y.columns(); ++vector) {
    sums.assign(y.rows(), {});
    for_each_entry(a.pattern(), [&](Index row, Index column, Index at) {
      const double term = double{values[at]} * x(column, vector);
      Sum& sum = sums[row];
      sum = {sum.value + term, sum.magnitude + std::abs(term), sum.terms + 1};
    });
    for (Index row = 0; row < y.rows(); ++row) {
      const auto [value, magnitude, terms] = sums[row];
      const double allowed = (terms + 1) * Limits::epsilon() * magnitude + terms * Limits::min();
      if (!(std::abs(y(row, vector) - value) <= allowed)) return row;
    }
  }
  return std::nullopt;
}

template void multiply(Context&, Factor, MatrixView<const float>, MatrixView<float>);
template void multiply(Context&, Factor, MatrixView<const double>, MatrixView<double>);
template std::optional<Index> find_wrong_row(Factor, MatrixView<const float>,
                                             MatrixView<const float>);
template std::optional<Index> find_wrong_row(Factor, MatrixView<const double>,
                                             MatrixView<const double>);

}  // namespace pivotry::cli
