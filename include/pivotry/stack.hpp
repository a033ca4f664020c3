// The driver for inverses, solutions, determinants and factors: a stack of any count and order,
// from one large matrix to millions of tiny ones. It gives small matrices to the batched calls and
// large ones to the dense calls.
//
// Every call here:
//  - takes all its arrays in the memory of `a`, and without `statuses` waits for the device;
//  - gives each matrix a status of its own, and NaN for an answer that does not stand;
//  - gives the same bits for the same input, options, device and thread count;
//  - throws UsageError for a bad shape or arrays that overlap, before it writes. After MemoryError
//    or Cancelled, some matrices may have their answers already.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "pivotry/batched.hpp"
#include "pivotry/context.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::stack {

/// Which of A·X = B, Aᵀ·X = B and Aᴴ·X = B is solved.
enum class Transposition : std::uint8_t { none, transpose, adjoint };

struct Options {
  /// Without the check, many small matrices are several times faster, and only a zero pivot is
  /// noticed in them.
  bool check = true;
  /// A matrix that is singular only to working precision keeps its inverse or its solution, which
  /// may have no right digit. Its determinant is always kept.
  bool keep_singular = false;
  /// Whether to fill the result's `rcond` and `check`.
  bool figures = false;
  /// Seeds the vectors that the check of a large matrix multiplies by.
  std::uint64_t seed = 0;
  Progress progress = {};
  /// For inv.
  InverseSide side = InverseSide::left;
  /// Matrices in single precision are eliminated and judged in double, and their answers rounded,
  /// as in NumPy. They must be in host memory, which needs room for a copy in double. It is not for
  /// lu or the solves with factors, whose rounding to single would then go unjudged.
  bool in_double = false;
  /// For inv, solve, the determinants and cholesky.
  MatrixStructure structure = MatrixStructure::unknown;
  /// The one that holds a positive definite matrix, a Cholesky factor or a triangular matrix.
  MatrixTriangle triangle = MatrixTriangle::upper;
  /// For solve_lu and solve_triangular.
  Transposition transposition = Transposition::none;
  /// For solve_triangular: the diagonal is ones, whatever is stored there.
  bool unit_diagonal = false;
  /// Room for each matrix's status, in the memory of `a`. The Result then says nothing of them. In
  /// device memory, up to order 1024, the call only puts its work in the caller's stream, where a
  /// CUDA graph can capture it. See docs/stacks.md.
  std::span<Status> statuses = {};
};

/// A matrix whose status is not ok.
struct Flagged {
  Index item = 0;
  /// singular, not_positive_definite, not_hermitian, not_finite, out_of_range or check_failed.
  Status status = Status::check_failed;
  /// As in DenseResult, or NaN where it was not found.
  double rcond = 0;
};

struct [[nodiscard]] Result {
  /// ok, or the gravest of any matrix, which is the last in Flagged's list.
  Status status = Status::ok;
  /// In the order of the stack.
  std::vector<Flagged> flagged = {};
  /// For each matrix, or NaN where it was not found.
  std::vector<double> rcond = {};
  /// That of the good matrix with the largest residual, or of the first matrix if none is good. At
  /// a zero pivot the residual may be NaN.
  ResidualCheck check = {};
  Notes notes = {};
};

/// Writes the inverses to `x`, which has the layout of `a` and may be `a`.
template <Scalar T>
Result inv(Context& context, BatchView<const T> a, BatchView<T> x, const Options& options = {});

/// Writes the solutions of A·X = B to `x`, which has the layout of `b` and may be `b`.
template <Scalar T>
Result solve(Context& context, BatchView<const T> a, BatchView<const T> b, BatchView<T> x,
             const Options& options = {});

/// A determinant that overflows or underflows is rounded, and has the status out_of_range.
template <Scalar T>
Result det(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> values,
           const Options& options = {});

/// The determinants as phase · exp(log_abs), which neither overflow nor underflow.
template <Scalar T>
Result slogdet(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> phases,
               std::span<double> log_abs, const Options& options = {});

/// The same in host memory, and at little more cost also the `values` that det gives.
template <Scalar T>
Result slogdet(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> phases,
               std::span<double> log_abs, std::span<std::type_identity_t<T>> values,
               const Options& options = {});

/// What slogdet gives, with its statuses, and in `x` what inv gives, which is the gradient of the
/// logarithm. A GPU eliminates each matrix of a stack only once for both.
template <Scalar T>
Result inv_slogdet(Context& context, BatchView<const T> a, BatchView<T> x,
                   std::span<std::type_identity_t<T>> phases, std::span<double> log_abs,
                   const Options& options = {});

/// Writes the upper triangular R with A = Rᴴ·R, or the lower L = Rᴴ, to `factors`, which has the
/// layout of `a` and may be `a`. Unless the structure is positive_definite, A's other triangle must
/// mirror that one within rounding.
template <Scalar T>
Result cholesky(Context& context, BatchView<const T> a, BatchView<T> factors,
                const Options& options = {});

/// Writes L and U with P·A = L·U to `factors`, which has the layout of `a` and may be `a`. L's
/// diagonal of ones is left out. Each matrix has n `pivots`: step k exchanged row k with row
/// pivots[k], counting from 0. A singular matrix keeps its factors.
template <Scalar T>
Result lu(Context& context, BatchView<const T> a, BatchView<T> factors, std::span<int> pivots,
          const Options& options = {});

/// As solve, with what cholesky wrote. The other triangle is not read. Here and below, `rcond` and
/// `singular` tell how many digits these very solutions have, and there are no second tries.
template <Scalar T>
Result solve_cholesky(Context& context, BatchView<const T> factors, BatchView<const T> b,
                      BatchView<T> x, const Options& options = {});

/// As solve, with what lu wrote. A pivot that is no row throws UsageError when its turn comes.
template <Scalar T>
Result solve_lu(Context& context, BatchView<const T> factors, std::span<const int> pivots,
                BatchView<const T> b, BatchView<T> x, const Options& options = {});

/// As solve, for one triangle of `a`. The other is not read.
template <Scalar T>
Result solve_triangular(Context& context, BatchView<const T> a, BatchView<const T> b,
                        BatchView<T> x, const Options& options = {});

}  // namespace pivotry::stack
