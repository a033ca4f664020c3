// The GPU's screen: one kernel loads, eliminates, checks and delivers each matrix of a stack, in
// double precision whatever its type. It writes nothing for one that it cannot settle by a wide
// margin. docs/stacks.md has the tests.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry::stack::gpu {

enum class Goal : std::uint8_t { determinant, solution, inverse, cholesky, lu };

/// The status of a matrix that is left to the full check.
inline constexpr Status kLeft{0xfd};

/// The largest order that one launch does from start to end. A larger task has one matrix.
inline constexpr int kMostTeamOrder = 1024;

/// The caller's, back to back.
struct Matrices {
  void* data = nullptr;
  bool is_column_major = false;
};

/// A triangle of `a` or of its transpose, as in dense::TriangularFactor.
struct Factor {
  bool is_upper = false;
  bool is_unit = false;
  bool is_transposed = false;
  bool is_conjugated = false;
};

/// Every pointer is one that the GPU can follow.
struct Task {
  Goal goal = Goal::determinant;
  bool is_single = false;
  bool is_complex = false;
  Index count = 0;
  int order = 0;
  /// The right-hand sides of a solution.
  int sides = 0;
  Matrices a = {};
  Matrices b = {};
  /// It may be `a` or `b`.
  Matrices x = {};

  /// Whether A is the positive definite matrix that one triangle gives, and which.
  bool is_by_triangle = false;
  bool is_upper = false;
  /// Whether the other triangle must then mirror it.
  bool compares_triangles = false;
  /// Otherwise, whether a Hermitian matrix gets a try of Cholesky's method.
  bool tries_cholesky = false;
  /// Whether Aᵀ is inverted, which keeps X·A − I small instead of A·X − I.
  bool transposes = false;
  bool keep_singular = false;
  /// Whether the teams take only what a first try has left.
  bool is_second_try = false;
  /// Whether what is left goes to settle(), and not to the host.
  bool is_queued = false;

  /// Each is null unless it is wanted.
  void* values = nullptr;
  void* phases = nullptr;
  double* log_abs = nullptr;
  int* pivots = nullptr;

  /// With any factors, A is Pᵀ·F₁·F₂ or F₁·F₂·P as in dense::FactoredForm, and `pivots` gives P.
  int factor_count = 0;
  Factor factors[2] = {};
  bool exchanges_unknowns = false;

  Status* status = nullptr;
  /// Without `residual`, it is written only where the status is not ok.
  double* rcond = nullptr;
  double* residual = nullptr;

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool wants_figures() const { return residual != nullptr; }
  /// An inverse by no triangle may have one too.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool has_determinant() const {
    return goal == Goal::determinant || phases != nullptr;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int answer_columns() const {
    return goal == Goal::solution ? sides : goal == Goal::determinant ? 0 : order;
  }
};

}  // namespace pivotry::stack::gpu
