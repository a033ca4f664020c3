// Dense inverse, linear solve and determinant. docs/dense.md has the method and its accuracy.
//
// Every call here:
//  - takes either layout, in host memory or on the context's GPU;
//  - waits for the device before it returns;
//  - gives the same bits for the same input, options, device and thread count;
//  - throws UsageError for a bad shape, InputError for a NaN or an infinity and MemoryError for a
//    job that cannot fit, all before it writes to the caller's matrices.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>

#include "pivotry/context.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry {

template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double> ||
                 std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// A computed inverse X keeps one residual as small as rounding allows. The other can be larger by
/// the condition number.
enum class InverseSide : std::uint8_t {
  left,   ///< X·A − I, as LAPACK's getri. It suits products y·X.
  right,  ///< A·X − I, as NumPy and PyTorch. It suits products X·y.
};

/// What the caller knows of a matrix.
enum class MatrixStructure : std::uint8_t {
  unknown,  ///< Cholesky's method is tried where the matrix is Hermitian and that pays.
  general,  ///< It is not tried.
  /// Hermitian and positive definite. Only one triangle is read, with the real part of the
  /// diagonal. The status is not_positive_definite if Cholesky's method finds otherwise.
  positive_definite,
};

enum class MatrixTriangle : std::uint8_t { upper, lower };

struct DenseOptions {
  /// Check the answer, and mend it if it fails.
  bool check = true;
  /// Seeds the vectors that the check multiplies by.
  std::uint64_t seed = 0;
  Progress progress = {};
  /// For invert.
  InverseSide side = InverseSide::left;
  MatrixStructure structure = MatrixStructure::unknown;
  /// The one that holds a positive definite matrix.
  MatrixTriangle triangle = MatrixTriangle::upper;
};

/// What a check measured. With the check off, `passed` is false and the figures are NaN.
struct ResidualCheck {
  bool passed = false;
  double residual = std::numeric_limits<double>::quiet_NaN();
  /// What the residual had to stay under.
  double limit = std::numeric_limits<double>::quiet_NaN();
};

struct [[nodiscard]] DenseResult {
  /// `singular` means that no scaling takes rcond safely above the unit roundoff of the type.
  Status status = Status::ok;
  /// 1 / (‖A‖₁ ‖A⁻¹‖₁), after A's rows and columns were scaled by powers of two to a like size.
  /// The answer has lost about -log10(rcond) digits. Calls that go through LU give an estimate.
  double rcond = 1;
  ResidualCheck check = {};
};

template <Scalar T>
struct [[nodiscard]] Determinant : DenseResult {
  /// det A = phase · exp(log_abs). An exactly zero pivot gives 0 and -infinity.
  T phase = 1;
  double log_abs = 0;
  /// det A, rounded to T. It overflows or underflows for most large matrices.
  T value = 1;
};

/// Replaces the square matrix `a` by its inverse, using blocked Gauss-Jordan elimination with
/// partial pivoting. Whatever the status, `a` then holds what was computed. A checked call
/// mostly keeps a copy for a second try, should the pivots grow or the units mislead. Without
/// one, an inverse in doubt is check_failed.
///
/// The residual is the largest ‖X(Av) − v‖∞ / ‖v‖∞ over a few seeded vectors v, on the scaled
/// matrices. Its limit is the smaller of 1/2 and 30·n·u / rcond, for unit roundoff u.
template <Scalar T>
DenseResult invert(Context& context, MatrixView<T> a, const DenseOptions& options = {});

/// The same, but writes the inverse to `x`, which has the layout of `a`.
template <Scalar T>
DenseResult invert(Context& context, MatrixView<const T> a, MatrixView<T> x,
                   const DenseOptions& options = {});

/// Applies invert's check to an inverse `x` from anywhere, which may pass from either side of `a`.
/// The status is ok or check_failed.
template <Scalar T>
DenseResult check_inverse(Context& context, MatrixView<const T> a, MatrixView<const T> x,
                          const DenseOptions& options = {});

/// The same for an `x` that has been through single precision, and is judged by that roundoff.
/// Rounding `a` instead would fail on entries outside that range.
template <Scalar T>
DenseResult check_single_inverse(Context& context, MatrixView<const T> a, MatrixView<const T> x,
                                 const DenseOptions& options = {});

namespace dense {
template <class T>
struct Factorization;
}

/// The LU factors of a matrix, kept on the device of the context that made them. They never change,
/// so copies share them. They may outlive the matrix and the context.
template <Scalar T>
class LuFactors {
 public:
  [[nodiscard]] Index order() const;
  /// The status, the estimate of rcond, and the check that the factors multiply back to A.
  DenseResult result() const;

 private:
  friend struct dense::Factorization<T>;
  LuFactors() = default;
  std::shared_ptr<const dense::Factorization<T>> state_;
};

/// Factors a copy of the square matrix `a` with partial pivoting, for any number of later solves.
/// With the check it keeps a second copy, against which they are refined.
template <Scalar T>
[[nodiscard]] LuFactors<T> factor(Context& context, MatrixView<const T> a,
                                  const DenseOptions& options = {});

/// Replaces `b`, which has a column for each right-hand side, by the solution X of A·X = B. The
/// context must be on the factors' device. Whatever the status, `b` then holds what was computed.
///
/// The residual is the largest |b − Ax| / (|A||x| + |b|) of any row and column, or a bound on it.
/// Singular or unchecked factors give the normwise backward error instead. Its limit is the smaller
/// of 30·n·u and 1/(4√n).
template <Scalar T>
DenseResult solve(Context& context, const LuFactors<T>& factors, MatrixView<T> b,
                  const DenseOptions& options = {});

/// Factors and solves in one call. `a` is left as it is.
template <Scalar T>
DenseResult solve(Context& context, MatrixView<const T> a, MatrixView<T> b,
                  const DenseOptions& options = {});

/// The determinant, for callers who want `phase` and `log_abs`, which neither overflow nor
/// underflow. With the status `singular` it is zero, or may be only rounding noise.
template <Scalar T>
Determinant<T> slogdet(Context& context, MatrixView<const T> a, const DenseOptions& options = {});

/// The determinant, for callers who want `value`: as slogdet, but the status is out_of_range where
/// `value` overflowed or underflowed.
template <Scalar T>
Determinant<T> det(Context& context, MatrixView<const T> a, const DenseOptions& options = {});

}  // namespace pivotry
