// An inverse, a solution or a determinant for each matrix of a stack, of any order and count. Small
// matrices go to the batched calls and large ones to the dense calls, with one form of report.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "pivotry/batched.hpp"

namespace pivotry::python {

enum class Operation : std::uint8_t { inv, solve, det, slogdet };

/// All arrays are in the memory of `a`.
template <class T>
struct StackJob {
  Operation operation;
  BatchView<const T> a;
  /// For inv, the inverses, in the layout of `a` and perhaps in its place. For solve, the
  /// right-hand sides. Where a zero pivot leaves no answer, it holds a NaN.
  std::optional<BatchView<T>> x = {};
  /// The determinants, or their phases.
  T* values = nullptr;
  double* log_abs = nullptr;
  bool check = true;
  bool wants_rcond = false;
  Progress progress = {};
  /// Whether to report even where a GPU would finish before a person could press Ctrl-C.
  bool reports_always = false;
};

/// An element for each matrix, on the host.
struct StackFindings {
  /// Empty if every one is ok.
  std::vector<Status> status;
  /// Certain to be there only if it was wanted.
  std::vector<double> rcond;
};

template <Scalar T>
[[nodiscard]] StackFindings run(Context& context, const StackJob<T>& job);

}  // namespace pivotry::python
