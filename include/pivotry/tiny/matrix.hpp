// A matrix in registers, and how it is read from and written to whatever the user holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "pivotry/status.hpp"
#include "pivotry/tiny/number.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

template <class V, int kRows, int kColumns = kRows>
struct Matrix {
  V at[kRows][kColumns];
};

template <class V, int kRows, int kColumns>
PIVOTRY_TINY_INLINE bool is_finite(const Matrix<V, kRows, kColumns>& a) {
  std::uint32_t key = 0;
  PIVOTRY_TINY_UNROLL
  for (int e = 0; e < kRows * kColumns; ++e)
    key = larger_key(key, a.at[e / kColumns][e % kColumns]);
  return is_finite_key<V>(key);
}

/// The last word on an answer: one that is not finite is out of range, and one that is not ok
/// becomes all NaN, so that it cannot be used by mistake.
template <class V, int kRows, int kColumns>
PIVOTRY_TINY_INLINE Status seal(Matrix<V, kRows, kColumns>& answer, Status status) {
  if (status == Status::ok && !is_finite(answer)) status = Status::out_of_range;
  if (status != Status::ok) {
    PIVOTRY_TINY_UNROLL
    for (int e = 0; e < kRows * kColumns; ++e) {
      answer.at[e / kColumns][e % kColumns] = not_a_number<V>();
    }
  }
  return status;
}

template <class Held, class = void>
inline constexpr bool kIsAccessor = false;
template <class Held>
inline constexpr bool kIsAccessor<Held, std::void_t<decltype(std::declval<Held&>()(0, 0))>> = true;

template <class Held, class = void>
inline constexpr bool kHasRows = false;
template <class Held>
inline constexpr bool kHasRows<Held, std::void_t<decltype(std::declval<Held&>()[0][0])>> = true;

/// An entry of an accessor, of an array of rows, or of a flat array with rows of kColumns.
PIVOTRY_TINY_CALLS_USER_CODE
template <int kColumns, class Held>
PIVOTRY_TINY_INLINE decltype(auto) entry(Held& held, int row, int column) {
  if constexpr (kIsAccessor<Held>) {
    return held(row, column);
  } else if constexpr (kHasRows<Held>) {
    return held[row][column];
  } else {
    return held[static_cast<std::ptrdiff_t>(row * kColumns + column)];
  }
}

template <class Held>
using Bare = std::remove_cv_t<std::remove_reference_t<Held>>;

/// The user's scalar type.
template <class Held>
using Entry = Bare<decltype(entry<1>(std::declval<Held&>(), 0, 0))>;

/// `kGiven`, or if that is 0, the order that the type of a square array shows.
template <int kGiven, class Held>
constexpr int find_order() {
  using Array = Bare<Held>;
  constexpr int kRows = std::extent_v<Array, 0>;
  if constexpr (kGiven != 0) {
    static_assert(kGiven >= 1 && kGiven <= 8, "pivotry::tiny takes the orders 1 to 8");
    return kGiven;
  } else if constexpr (std::rank_v<Array> == 2) {
    static_assert(kRows == std::extent_v<Array, 1>, "the matrix must be square");
    return find_order<kRows, Held>();
  } else {
    static_assert(std::rank_v<Array> == 1, "name the order, as in determinant<5>(pointer)");
    constexpr int kRoot = [] {
      int root = 1;
      while (root * root < kRows) ++root;
      return root;
    }();
    static_assert(kRows == 0 || kRoot * kRoot == kRows, "a flat matrix must have N * N entries");
    return find_order<kRoot, Held>();
  }
}

template <int kGiven, class Held>
inline constexpr int kOrder = find_order<kGiven, Held>();

/// The right-hand sides that the user's b holds: the columns of a 2-D array, or one.
template <class Held>
inline constexpr int kSides =
    std::extent_v<Bare<Held>, 1> == 0 ? 1 : static_cast<int>(std::extent_v<Bare<Held>, 1>);

/// Whether an array is as large as the matrix. Nothing is known of a pointer or an accessor.
template <class Held, int kRows, int kColumns>
inline constexpr bool kFits =
    std::extent_v<Held, 0> == 0 ||
    (std::rank_v<Held> == 1
         ? std::extent_v<Held, 0> == static_cast<std::size_t>(kRows) * kColumns
         : std::extent_v<Held, 0> >= kRows && std::extent_v<Held, 1> >= kColumns);

/// Reads each entry once. With kLowerOnly, those above the diagonal are not read, and are 0.
template <int kRows, int kColumns, bool kLowerOnly = false, class Held>
PIVOTRY_TINY_INLINE auto load(Held& held) {
  static_assert(kIsScalar<Entry<Held>>, "entries must be float, double or a complex type of them");
  static_assert(kFits<Held, kRows, kColumns>, "the array's size does not match the order");
  using V = Number<Entry<Held>>;
  Matrix<V, kRows, kColumns> a;
  PIVOTRY_TINY_UNROLL
  for (int e = 0; e < kRows * kColumns; ++e) {
    const int i = e / kColumns;
    const int j = e % kColumns;
    a.at[i][j] = kLowerOnly && j > i ? V{} : to_number<Entry<Held>>(entry<kColumns>(held, i, j));
  }
  return a;
}

template <class V, int kRows, int kColumns, class Held>
PIVOTRY_TINY_INLINE void store(const Matrix<V, kRows, kColumns>& a, Held& held) {
  static_assert(std::is_same_v<V, Number<Entry<Held>>>, "the arrays must have one number type");
  static_assert(kFits<Held, kRows, kColumns>, "the array's size does not match the order");
  PIVOTRY_TINY_UNROLL
  for (int e = 0; e < kRows * kColumns; ++e) {
    const int i = e / kColumns;
    const int j = e % kColumns;
    entry<kColumns>(held, i, j) = same_bits<Entry<Held>>(a.at[i][j]);
  }
}

}  // namespace pivotry::tiny::detail
