// Many small matrices of one size: determinants, inverses, solutions and Cholesky factors.
// docs/tiny.md has the methods and their accuracy.
//
// Every call here:
//  - takes all its arrays in one memory, which is that of the batch `a`;
//  - gives each matrix a status of its own, so that no matrix spoils another;
//  - on device memory, only adds work to the context's stream. It does not wait, and a CUDA graph
//    can capture it. On host memory it returns when the work is done;
//  - gives a matrix the same bits wherever it stands in a batch, for the same options and device;
//  - throws UsageError for a bad shape, or for outputs that overlap, before it writes anything.
#pragma once

#include <span>
#include <type_traits>

#include "pivotry/context.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry {

template <class T>
class BatchView;

/// `count` read-only matrices, back to back with no gaps. The layout is that of each matrix.
template <class T>
class BatchView<const T> {
 public:
  BatchView(const T* data, Index count, Index rows, Index columns,
            Layout layout = Layout::row_major, Memory memory = Memory::host)
      : first_(data, rows, columns, layout, memory), count_(count) {}

  [[nodiscard]] const T* data() const { return first_.data(); }
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index rows() const { return first_.rows(); }
  [[nodiscard]] Index columns() const { return first_.columns(); }
  [[nodiscard]] Layout layout() const { return first_.layout(); }
  [[nodiscard]] Memory memory() const { return first_.memory(); }

  /// One of the matrices, counted from 0.
  MatrixView<const T> operator[](Index item) const {
    return {data() + item * rows() * columns(), rows(), columns(), layout(), memory()};
  }

 private:
  MatrixView<const T> first_;
  Index count_;
};

/// Writable matrices. They are accepted wherever read-only ones are.
template <class T>
class BatchView : public BatchView<const T> {
  using ReadOnly = BatchView<const T>;

 public:
  BatchView(T* data, Index count, Index rows, Index columns, Layout layout = Layout::row_major,
            Memory memory = Memory::host)
      : ReadOnly(data, count, rows, columns, layout, memory) {}

  [[nodiscard]] T* data() const { return const_cast<T*>(ReadOnly::data()); }
  MatrixView<T> operator[](Index item) const {
    return {const_cast<T*>(ReadOnly::operator[](item).data()), this->rows(), this->columns(),
            this->layout(), this->memory()};
  }
};

template <class T, class... Rest>
BatchView(T*, Index, Index, Index, Rest...) -> BatchView<T>;

namespace batched {

struct Options {
  /// Equilibrates each matrix, finds its condition number and checks its answer, which it mends
  /// if that fails. Without it the calls are several times faster, and call a matrix singular only
  /// at an exactly zero pivot.
  bool check = true;
  /// With the check, a matrix that is singular only to working precision keeps its inverse or its
  /// solution, which may have no right digit. Its status is still singular.
  bool keep_singular = false;
  /// For inv.
  InverseSide side = InverseSide::left;
  /// Without it, a matrix that is ok may get NaN for its rcond. That is faster on the CPU.
  bool rcond_if_ok = true;
};

/// What a call finds out, with an element for each matrix.
struct Findings {
  /// ok, singular, not_finite, out_of_range, check_failed or not_positive_definite.
  std::span<Status> status;
  /// Optional, and only for a call that checks: 1 / (‖A‖₁ ‖A⁻¹‖₁), after equilibration.
  std::span<double> rcond = {};
  /// Likewise: the 1-norm of the inverse's residual, or for `solve` the componentwise backward
  /// error.
  std::span<double> residual = {};
};

/// The determinants. A singular matrix gets 0, or what may be only rounding noise. One whose
/// determinant overflows or underflows gets the status out_of_range.
template <Scalar T>
void det(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> values,
         const Findings& findings, const Options& options = {});

/// The determinants as phase · exp(log_abs), which neither overflow nor underflow. An exactly zero
/// pivot gives 0 and -infinity.
template <Scalar T>
void slogdet(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> phases,
             std::span<double> log_abs, const Findings& findings, const Options& options = {});

/// Writes the inverses to `x`, which may be `a`. Unless its status is ok, an inverse is all NaN.
template <Scalar T>
void inv(Context& context, BatchView<const T> a, BatchView<T> x, const Findings& findings,
         const Options& options = {});

/// Replaces each matrix of `b`, which has a column for each right-hand side, by the solution X of
/// A·X = B. Unless its status is ok, a solution is all NaN.
template <Scalar T>
void solve(Context& context, BatchView<const T> a, BatchView<T> b, const Findings& findings,
           const Options& options = {});

/// Writes the lower triangular L with A = L·Lᴴ to `l`, which may be `a`. Only the lower triangle of
/// A counts, and the real part of its diagonal. Unless its status is ok, a factor is all NaN. The
/// method is stable for any matrix that it accepts, so there is nothing to check.
template <Scalar T>
void cholesky(Context& context, BatchView<const T> a, BatchView<T> l, std::span<Status> status);

}  // namespace batched
}  // namespace pivotry
