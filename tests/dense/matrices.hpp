// Seeded matrices for the dense tests and benchmarks.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "pivotry/io/matrix.hpp"

namespace pivotry::test {

using io::Matrix;

template <class T>
using RealOf = decltype(std::abs(T{}));

/// Uniform on [-1, 1), and a function of its arguments alone.
inline double noise(std::uint64_t seed, Index row, Index column) {
  std::uint64_t bits = (seed << 48) ^ (static_cast<std::uint64_t>(row) << 24) ^ column;
  for (int round = 0; round < 3; ++round)
    bits = (bits ^ (bits >> 32) ^ 0x5bd1e995) * 0xd6e8feb86659fd93;
  return static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
}

template <class T>
T random_entry(std::uint64_t seed, Index row, Index column) {
  const auto real = static_cast<RealOf<T>>(noise(2 * seed, row, column));
  if constexpr (std::is_floating_point_v<T>) {
    return real;
  } else {
    return {real, static_cast<RealOf<T>>(noise(2 * seed + 1, row, column))};
  }
}

template <class T, class Entry>
Matrix<T> generate(Index rows, Index columns, Layout layout, const Entry& entry) {
  Matrix<T> matrix{rows, columns, layout, false, std::vector<T>(rows * columns)};
  const bool by_rows = layout == Layout::row_major;
  const Index length = by_rows ? columns : rows;
#pragma omp parallel for if (rows * columns > 100'000)
  for (Index line = 0; line < (by_rows ? rows : columns); ++line) {
    for (Index i = 0; i < length; ++i) {
      matrix.entries[line * length + i] = by_rows ? entry(line, i) : entry(i, line);
    }
  }
  return matrix;
}

template <class T>
Matrix<T> random_matrix(Index rows, Index columns, Layout layout = Layout::row_major,
                        std::uint64_t seed = 1) {
  return generate<T>(rows, columns, layout,
                     [seed](Index i, Index j) { return random_entry<T>(seed, i, j); });
}

/// The entries of a diagonally dominant matrix with its rows shuffled. It is well conditioned at
/// any size, as float needs, and nearly every step must exchange rows.
template <class T>
class ShuffledDominant {
 public:
  explicit ShuffledDominant(Index n) : peaks_(n) {
    std::iota(peaks_.begin(), peaks_.end(), 0);
    std::ranges::shuffle(peaks_, std::mt19937_64(n));
  }

  T operator()(Index row, Index column) const {
    const auto peak = static_cast<RealOf<T>>(column == peaks_[row] ? 2 * peaks_.size() : 0);
    return random_entry<T>(7, row, column) + peak;
  }

 private:
  std::vector<Index> peaks_;
};

/// A matrix that T can invert: random, or shuffled and dominant where that would be too ill
/// conditioned.
template <class T>
Matrix<T> regular_matrix(Index n, Layout layout = Layout::row_major) {
  if (sizeof(RealOf<T>) == 4 && n > 100) return generate<T>(n, n, layout, ShuffledDominant<T>(n));
  return random_matrix<T>(n, n, layout, n);
}

template <class T = double>
Matrix<T> from_rows(std::initializer_list<std::initializer_list<std::type_identity_t<T>>> rows) {
  return generate<T>(std::ssize(rows), std::ssize(*rows.begin()), Layout::row_major,
                     [&](Index i, Index j) { return rows.begin()[i].begin()[j]; });
}

template <class To, class From>
Matrix<To> copy_as(const Matrix<From>& matrix, Layout layout) {
  return generate<To>(matrix.rows, matrix.columns, layout,
                      [view = matrix.view()](Index i, Index j) { return To(view(i, j)); });
}

/// Wilkinson's matrix, perturbed. It is well conditioned, but partial pivoting doubles its last
/// column at every step.
inline Matrix<double> growth_matrix(Index n) {
  return generate<double>(n, n, Layout::row_major, [n](Index i, Index j) {
    if (j == n - 1) return 1.5 + noise(1, i, j) / 4;
    if (i == j) return 1.0;
    return i > j ? -0.99 + noise(1, i, j) / 1000 : 0.0;
  });
}

}  // namespace pivotry::test
