// Determinants, factors, solutions and inverses of matrices of order 1 to 16, inside one thread. It
// needs C++17 and nothing to link, and serves host and device code, also under NVRTC. docs/tiny.md
// has the error bounds, and a table for choosing a method.
//
// A matrix is any of these, with entries of float, double, cuFloatComplex, cuDoubleComplex,
// cuda::std::complex, thrust::complex or std::complex. Results have the entries' type.
//
//   T a[5][5];      determinant(a)
//   T a[25];        determinant(a)        row by row
//   const T* a;     determinant<5>(a)     likewise
//   a(row, column)  determinant<5>(a)     an accessor, called once for each entry
//
// Rows and columns may have any scales, and the status `ok` is a proof that the matrix is regular.
// A badly scaled or nearly singular matrix takes a slower path. Up to order 8, that alone uses
// the stack.
//
// The namespace `detail` and the headers in tiny/ are private.
#pragma once

#include "pivotry/tiny/drivers.hpp"
#include "pivotry/tiny/expansion.hpp"
#include "pivotry/tiny/holders.hpp"
#include "pivotry/tiny/large_drivers.hpp"

namespace pivotry::tiny {

/// LU with row exchanges: the default, for any matrix. Pivots are the largest of their columns, or
/// in a badly scaled matrix come from a maximum-product matching. A double complex determinant()
/// may take smaller pivots, or at order 3 an expansion, where that costs at most 6 bits.
struct Pivoted {};
/// LU without pivoting: the fastest, for diagonally dominant and positive definite matrices only. A
/// zero pivot that pivoting would have avoided gives NaN.
struct Unpivoted {};
/// Expansion by minors, for determinants up to order 8: exact on small integers, poor on
/// ill-conditioned input.
struct Expansion {};

/// det A = phase · exp(log_abs). An exactly zero pivot gives 0 and -infinity.
template <class T>
struct LogDeterminant {
  T phase;
  detail::Real<T> log_abs;
};

namespace detail {

template <class Method>
inline constexpr bool kIsExpansion = std::is_same_v<Method, Expansion>;

template <class Method>
struct Elimination {
  static constexpr bool kPivoting = std::is_same_v<Method, Pivoted>;
  static_assert(kPivoting || std::is_same_v<Method, Unpivoted>,
                "the method must be Pivoted{} or Unpivoted{}, or for a determinant Expansion{}");
};

template <class T>
PIVOTRY_TINY_INLINE LogDeterminant<T> logarithm(const Product<Number<T>>& product) {
  return {detail::same_bits<T>(product.phase()), product.log_abs()};
}

// Calls the private constructors of the factors.
struct Factory {
  template <class Factors, class... Parts>
  PIVOTRY_TINY_INLINE static Factors make(const Parts&... parts) {
    return Factors(parts...);
  }
};

}  // namespace detail

/// The determinant. A singular matrix gives 0 or rounding noise, and a NaN or an infinity in A
/// gives NaN (from an expansion, NaN or an infinity). Partial products of the pivots do not
/// overflow or underflow.
template <int kGiven = 0, class A, class Method = Pivoted>
[[nodiscard]] PIVOTRY_TINY_INLINE detail::Entry<A> determinant(A&& a, Method /*method*/ = {}) {
  constexpr int kN = detail::kOrder<kGiven, A>;
  if constexpr (detail::kIsExpansion<Method>) {
    return detail::same_bits<detail::Entry<A>>(expanded_determinant(detail::load<kN, kN>(a)));
  } else {
    constexpr bool kPivoting = detail::Elimination<Method>::kPivoting;
    return detail::same_bits<detail::Entry<A>>(
        detail::determinant_of<kPivoting, false>(detail::load<kN, kN>(a)));
  }
}

/// The determinant in a form that neither overflows nor underflows.
template <int kGiven = 0, class A, class Method = Pivoted>
[[nodiscard]] PIVOTRY_TINY_INLINE LogDeterminant<detail::Entry<A>> slogdet(A&& a,
                                                                           Method /*method*/ = {}) {
  constexpr int kN = detail::kOrder<kGiven, A>;
  constexpr bool kPivoting = detail::Elimination<Method>::kPivoting;
  return detail::logarithm<detail::Entry<A>>(
      detail::determinant_of<kPivoting, true>(detail::load<kN, kN>(a)));
}

/// The factors P·A = L·U, as lu() returns them. Indices that are known only at run time move the
/// factors from registers to memory. If A's entries span most of the range, an entry of L or U can
/// lie outside it and read as 0 or an infinity. The determinant and the solutions do not suffer.
template <class T, int kN>
class Lu {
 public:
  /// ok; singular, if rounding errors could hide that A is; or not_finite, if A holds a NaN or an
  /// infinity, or elimination without pivoting made one.
  [[nodiscard]] PIVOTRY_TINY_INLINE Status status() const { return factors_.status; }

  [[nodiscard]] PIVOTRY_TINY_INLINE T lower(int row, int column) const {
    return detail::same_bits<T>(row > column ? entry(row, column)
                                             : detail::from_real<V>(row == column ? 1 : 0));
  }
  [[nodiscard]] PIVOTRY_TINY_INLINE T upper(int row, int column) const {
    return detail::same_bits<T>(row <= column ? entry(row, column) : V{});
  }
  /// The row of A that is this row of P·A.
  [[nodiscard]] PIVOTRY_TINY_INLINE int original_row(int row) const {
    return factors_.lu.plain.exchanges.original_row(row);
  }

  [[nodiscard]] PIVOTRY_TINY_INLINE T determinant() const {
    return detail::same_bits<T>(factors_.lu.plain.determinant.value());
  }
  [[nodiscard]] PIVOTRY_TINY_INLINE LogDeterminant<T> slogdet() const {
    return detail::logarithm<T>(factors_.lu.plain.determinant);
  }

  /// As tiny::solve.
  template <class B>
  [[nodiscard]] PIVOTRY_TINY_INLINE Status solve(B&& b) const {
    auto x = detail::load_sides<detail::Number<T>, kN>(b);
    const Status solved = solve_by_factors(factors_, given_, x);
    detail::store(x, b);
    return solved;
  }

 private:
  using V = detail::Number<T>;
  friend detail::Factory;
  template <class Method>
  PIVOTRY_TINY_INLINE Lu(const detail::Matrix<V, kN>& a, Method /*method*/)
      : factors_(detail::factorization_of<detail::Elimination<Method>::kPivoting>(a, given_)) {}

  [[nodiscard]] PIVOTRY_TINY_INLINE V entry(int row, int column) const {
    const V plain = factors_.lu.plain.lu.at[row][column];
    if (!PIVOTRY_TINY_RARELY(factors_.is_extended())) return plain;
    return factors_.lu(row, column).value();
  }

  detail::Given<V, kN> given_;
  detail::Factorization<V, kN> factors_;
};

/// Factors A, for any number of solves. The result is an Lu<T, N>.
template <int kGiven = 0, class A, class Method = Pivoted>
[[nodiscard]] PIVOTRY_TINY_INLINE auto lu(A&& a, Method method = {}) {
  constexpr int kN = detail::kOrder<kGiven, A>;
  return detail::Factory::make<Lu<detail::Entry<A>, kN>>(detail::load<kN, kN>(a), method);
}

/// The factor L of A = L·Lᴴ, as cholesky() returns it. If A has none, everything that it gives is
/// NaN.
template <class T, int kN>
class Cholesky {
 public:
  /// ok; not_positive_definite; not_finite; or singular, if L was found but rounding errors could
  /// hide that A is.
  [[nodiscard]] PIVOTRY_TINY_INLINE Status status() const { return status_; }

  [[nodiscard]] PIVOTRY_TINY_INLINE T lower(int row, int column) const {
    return detail::same_bits<T>(l_.at[row][column]);
  }

  [[nodiscard]] PIVOTRY_TINY_INLINE T determinant() const {
    return detail::same_bits<T>(cholesky_determinant(l_).value());
  }
  [[nodiscard]] PIVOTRY_TINY_INLINE LogDeterminant<T> slogdet() const {
    return detail::logarithm<T>(cholesky_determinant(l_));
  }

  /// As tiny::solve.
  template <class B>
  [[nodiscard]] PIVOTRY_TINY_INLINE Status solve(B&& b) const {
    auto x = detail::load_sides<detail::Number<T>, kN>(b);
    const Status solved = solve_definite(l_, status_, x);
    detail::store(x, b);
    return solved;
  }

 private:
  using Square = detail::Matrix<detail::Number<T>, kN>;
  friend detail::Factory;
  PIVOTRY_TINY_INLINE explicit Cholesky(const Square& a) : l_(a), status_(factor_definite(l_)) {}

  Square l_;
  Status status_;
};

/// Factors a Hermitian positive definite matrix. It reads only the lower triangle, and ignores the
/// imaginary part of the diagonal.
template <int kGiven = 0, class A>
[[nodiscard]] PIVOTRY_TINY_INLINE auto cholesky(A&& a) {
  constexpr int kN = detail::kOrder<kGiven, A>;
  return detail::Factory::make<Cholesky<detail::Entry<A>, kN>>(detail::load<kN, kN, true>(a));
}

/// Replaces `b` by the solution of A·x = b. `b` is a vector, T[N] or T*, or T[N][K] for K
/// right-hand sides. The status is that of lu(a), or not_finite if b is, or out_of_range if x
/// overflows. Unless it is ok, x is all NaN.
template <int kGiven = 0, class A, class B, class Method = Pivoted>
[[nodiscard]] PIVOTRY_TINY_INLINE Status solve(A&& a, B&& b, Method /*method*/ = {}) {
  constexpr int kN = detail::kOrder<kGiven, A>;
  const auto matrix = detail::load<kN, kN>(a);
  auto x = detail::load_sides<detail::Number<detail::Entry<A>>, kN>(b);
  const Status status = detail::solve_system<detail::Elimination<Method>::kPivoting>(matrix, x);
  detail::store(x, b);
  return status;
}

/// Writes A⁻¹ to `x`, which may be `a`. The status is that of lu(a), or out_of_range. Unless it is
/// ok, the inverse is all NaN.
template <int kGiven = 0, class A, class X>
[[nodiscard]] PIVOTRY_TINY_INLINE Status inverse(A&& a, X&& x) {
  constexpr int kN = detail::kOrder<kGiven, A>;
  auto matrix = detail::load<kN, kN>(a);
  const Status status = invert_in_place(matrix);
  detail::store(matrix, x);
  return status;
}

}  // namespace pivotry::tiny
