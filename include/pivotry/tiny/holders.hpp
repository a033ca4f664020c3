// Reads and writes a matrix in whatever form the user holds it. Calls that pass the user's types
// are qualified, so that they cannot find the user's functions.
#pragma once

#include "pivotry/tiny/matrix.hpp"

namespace pivotry::tiny::detail {

template <class Held>
using Bare = std::remove_cv_t<std::remove_reference_t<Held>>;

template <class Held, class = void>
inline constexpr bool kIsAccessor = false;
template <class Held>
inline constexpr bool kIsAccessor<Held, std::void_t<decltype(std::declval<Held&>()(0, 0))>> = true;

/// The length of a plain array or a std::array, and 0 for what does not show one.
template <class Held, class = void>
inline constexpr int kLength = static_cast<int>(std::extent_v<Held>);
// NOLINTBEGIN(modernize-type-traits): tuple_size_v is a hard error for other types.
template <class Held>
inline constexpr int kLength<Held, std::void_t<decltype(std::tuple_size<Held>::value)>> =
    static_cast<int>(std::tuple_size<Held>::value);
// NOLINTEND(modernize-type-traits)

template <class Held, class = void>
struct RowsOf {
  static constexpr bool kExist = false;
  static constexpr int kWidth = 0;
};
template <class Held>
struct RowsOf<Held, std::void_t<decltype(std::declval<Held&>()[0][0])>> {
  static constexpr bool kExist = true;
  static constexpr int kWidth = kLength<Bare<decltype(std::declval<Held&>()[0])>>;
};

/// An entry of an accessor, of an array of rows, or of a flat array with rows of kColumns. nvcc's
/// host pass must let an accessor for the device alone through. Its device pass goes on warning of
/// one for the host alone, since a kernel would drop that call and compute on rubbish.
#if defined(__NVCC__) && !defined(__CUDA_ARCH__)
#pragma nv_exec_check_disable
#endif
template <int kColumns, class Held>
PIVOTRY_TINY_INLINE decltype(auto) entry(Held& held, int row, int column) {
  if constexpr (kIsAccessor<Held>) {
    return held(row, column);
  } else if constexpr (RowsOf<Held>::kExist) {
    return held[row][column];
  } else {
    const int offset = row * kColumns + column;
    return held[offset];
  }
}

template <class Held>
using EntryAccess = decltype(detail::entry<1>(std::declval<Held&>(), 0, 0));

/// The user's scalar type.
template <class Held>
using Entry = Bare<EntryAccess<Held>>;

/// `kGiven`, or if that is 0, the order that an array's type shows.
template <int kGiven, class Held>
PIVOTRY_TINY_INLINE constexpr int find_order() {
  static_assert(kGiven != 0 || kLength<Bare<Held>> != 0,
                "name the order, as in determinant<5>(pointer)");
  if (kGiven != 0) return kGiven;
  if (RowsOf<Held>::kExist) return kLength<Bare<Held>>;
  int root = 1;
  while (root * root < kLength<Bare<Held>>) ++root;
  return root;
}

template <int kGiven, class Held>
inline constexpr int kOrder = find_order<kGiven, Held>();

/// The right-hand sides that the user's b holds: the columns of an array of rows, or one.
template <class Held>
PIVOTRY_TINY_INLINE constexpr int find_sides() {
  static_assert(!RowsOf<Held>::kExist || RowsOf<Held>::kWidth != 0,
                "the type of b must show how many right-hand sides it has, as T[N][K] does");
  return RowsOf<Held>::kWidth == 0 ? 1 : RowsOf<Held>::kWidth;
}

template <class Held>
inline constexpr int kSides = find_sides<Held>();

/// Whether the lengths that the type shows are those of the matrix.
template <class Held, int kRows, int kColumns>
inline constexpr bool kFits =
    (kLength<Bare<Held>> == 0 ||
     kLength<Bare<Held>> == (RowsOf<Held>::kExist ? kRows : kRows * kColumns)) &&
    (RowsOf<Held>::kWidth == 0 || RowsOf<Held>::kWidth == kColumns);

/// Reads each entry once. With kLowerOnly, those above the diagonal are not read, and are 0.
template <int kRows, int kColumns, bool kLowerOnly = false, class Held>
PIVOTRY_TINY_INLINE auto load(Held& held) {
  static_assert(kRows >= 1 && kRows <= 16, "pivotry::tiny takes the orders 1 to 16");
  static_assert(kIsScalar<Entry<Held>>, "entries must be float, double or a complex type of them");
  static_assert(kFits<Held, kRows, kColumns>, "the array's shape does not match the order");
  using V = Number<Entry<Held>>;
  Matrix<V, kRows, kColumns> a;
  PIVOTRY_TINY_UNROLL_SMALL(kRows)
  for (int e = 0; e < kRows * kColumns; ++e) {
    const int i = e / kColumns;
    const int j = e % kColumns;
    a.at[i][j] = kLowerOnly && j > i
                     ? V{}
                     : detail::to_number<Entry<Held>>(detail::entry<kColumns>(held, i, j));
  }
  return a;
}

/// What an answer in numbers V needs of the user's array.
template <class V, class Held>
PIVOTRY_TINY_INLINE void require_writable() {
  static_assert(std::is_same_v<V, Number<Entry<Held>>>, "the arrays must have one number type");
  static_assert(std::is_same_v<EntryAccess<Held>, Entry<Held>&>,
                "an answer needs an array that is not const, or an accessor that returns T&");
}

template <class V, int kRows, int kColumns, class Held>
PIVOTRY_TINY_INLINE void store(const Matrix<V, kRows, kColumns>& a, Held& held) {
  require_writable<V, Held>();
  static_assert(kFits<Held, kRows, kColumns>, "the array's shape does not match the order");
  PIVOTRY_TINY_UNROLL_SMALL(kRows)
  for (int e = 0; e < kRows * kColumns; ++e) {
    const int i = e / kColumns;
    const int j = e % kColumns;
    detail::entry<kColumns>(held, i, j) = detail::same_bits<Entry<Held>>(a.at[i][j]);
  }
}

/// The user's right-hand sides, which their solutions will replace.
template <class V, int kN, class Held>
PIVOTRY_TINY_INLINE auto load_sides(Held& held) {
  require_writable<V, Held>();
  return detail::load<kN, kSides<Held>>(held);
}

}  // namespace pivotry::tiny::detail
