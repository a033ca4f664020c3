// Seeded matrices over GF(2), for tests and benchmarks.
#pragma once

#include <cstdint>
#include <vector>

#include "pivotry/gf2.hpp"

namespace pivotry::test {

/// The lists that a SparsePattern borrows.
struct BitMatrix {
  Index rows = 0;
  Index columns = 0;
  std::vector<Index> offsets = {0};
  std::vector<std::uint32_t> indices = {};
  Layout layout = Layout::row_major;

  [[nodiscard]] SparsePattern pattern() const { return {rows, columns, offsets, indices, layout}; }
};

using Lists = std::vector<std::vector<std::uint32_t>>;

BitMatrix from_rows(const Lists& rows, Index columns);
Lists rows_of(const SparsePattern& a);

/// Each row draws from 0 to 2·weight columns, some of them twice.
BitMatrix random_bit_matrix(Index rows, Index columns, Index weight, std::uint64_t seed);

/// Like the number field sieve's, by columns. There are 200 more sets than ideals, ideal k is drawn
/// at a rate of about 1/k, and the sets' weights are skewed.
BitMatrix sieve_matrix(Index sets, double weight, std::uint64_t seed);

std::vector<gf2::Word> random_words(Index count, std::uint64_t seed);

}  // namespace pivotry::test
