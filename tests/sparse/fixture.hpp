// What the sparse tests share: seeded matrices, and what makes a product right.
#pragma once

#include <cstdint>
#include <vector>

#include "sparse/prepared.hpp"
#include "support/environment.hpp"

namespace pivotry::test {

/// Rows take 1 to 32 lanes up to 64 entries, and longer ones are split.
inline constexpr sparse::Tuning kSmallSlices{
    .most_steps = 2, .chunk_rows = 50, .slices_per_copy = 3};

/// Small integers are summed without rounding, so that no lost entry can hide in an error bound.
enum class Numbers : std::uint8_t { reals, integers };

/// None is zero.
template <class T>
std::vector<T> random_numbers(Index count, std::uint64_t seed, Numbers numbers = Numbers::reals);

/// From 0 up to `longest`, and mostly short.
std::vector<Index> skewed_lengths(Index count, Index longest);

template <class T>
MatrixView<T> as_column(std::vector<T>& entries) {
  return {entries.data(), std::ssize(entries), 1};
}

/// Compressed rows of the given lengths, with random indices that may repeat.
template <class T>
struct RandomMatrix {
  RandomMatrix(const std::vector<Index>& lengths, Index column_count,
               Numbers kind = Numbers::reals);

  [[nodiscard]] SparsePattern pattern() const { return {rows, columns, offsets, indices}; }
  [[nodiscard]] sparse::Matrix<T> prepare(Context& context,
                                          const sparse::Tuning& tuning = kSmallSlices) const {
    return sparse::Prepared<T>::matrix(context, pattern(), values, tuning);
  }
  /// Expects y to be A·x, or Aᵀ·x, as a plain loop in long double finds it: within the error bound
  /// of a sum in any order, and exactly if the numbers are integers or the sum is not finite.
  void expect_product(const std::vector<T>& x, const std::vector<T>& y, bool transposed) const;

  Index rows;
  Index columns;
  Numbers numbers;
  std::vector<Index> offsets{0};
  std::vector<std::uint32_t> indices;
  std::vector<T> values;
};

/// A·x or Aᵀ·x, in host memory.
template <class T>
std::vector<T> product(Context& context, const sparse::Matrix<T>& a, const std::vector<T>& x,
                       bool transposed = false);

}  // namespace pivotry::test
