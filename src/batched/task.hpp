// A batched call as plain data, which host loops and kernels both take.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry::batched {

/// One matrix of either layout. A batch can be of any size, but a matrix has at most 2³⁰ entries.
template <class T>
struct Item {
  T* data;
  int row_step;
  int column_step;

  PIVOTRY_HOST_DEVICE T& operator()(int row, int column) const {
    return data[row * row_step + column * column_step];
  }
};

/// Matrices back to back.
template <class T>
struct Stack {
  T* data = nullptr;
  int rows = 0;
  int columns = 0;
  bool column_major = false;
  /// Unused entries after each stored row or column. Only copies in shared memory have any.
  int padding = 0;

  /// The entries from one matrix to the next.
  [[nodiscard]] PIVOTRY_HOST_DEVICE int size() const {
    return rows * columns + (column_major ? columns : rows) * padding;
  }
  PIVOTRY_HOST_DEVICE Item<T> operator[](Index item) const {
    return {data + item * size(), column_major ? 1 : columns + padding,
            column_major ? rows + padding : 1};
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Stack<const T> read_only() const {
    return {data, rows, columns, column_major, padding};
  }
};

enum class Operation : std::uint8_t { determinant, inverse, solve, cholesky };

/// The statuses with which the Verifier leaves a matrix to the CarefulSolver. No call ends with
/// them.
inline constexpr Status kUndecided{0xfe};
inline constexpr Status kUndecidedAtZeroPivot{0xff};

PIVOTRY_HOST_DEVICE inline bool is_undecided(Status status) {
  return status >= kUndecided;
}

/// How many matrices the CarefulSolver takes at once, and the scratch memory for each.
struct Workers {
  Index count;
  std::size_t bytes;
};

/// Every pointer is to the back end's memory, and has an element for each matrix.
template <class T>
struct Task {
  Operation operation = Operation::determinant;
  Index count = 0;
  Stack<const T> a = {};
  /// The inverses or the Cholesky factors, which may be `a` in either layout, or the right-hand
  /// sides, which their solutions replace. A determinant has none.
  Stack<T> x = {};
  /// The determinants, or their phases if there is a `log_abs`. An inverse has them only in the
  /// GPU's one pass for the right side, and in the careful method.
  T* values = nullptr;
  double* log_abs = nullptr;
  /// Optional: each determinant is multiplied by 2 to this power.
  const int* exponents = nullptr;
  Status* status = nullptr;
  /// Optional, and only the check writes them.
  double* rcond = nullptr;
  double* residual = nullptr;
  bool keep_singular = false;
  /// For a solve, `right` says that its right-hand sides are the identity, and A equilibrated.
  InverseSide side = InverseSide::left;

  [[nodiscard]] PIVOTRY_HOST_DEVICE int order() const { return a.rows; }

  /// The task for `size` of the matrices, from `first` on.
  [[nodiscard]] Task slice(Index first, Index size) const {
    const auto skip = [first](auto*& pointer, int stride = 1) {
      if (pointer != nullptr) pointer += first * stride;
    };
    Task part = *this;
    part.count = size;
    skip(part.a.data, a.size());
    skip(part.x.data, x.size());
    skip(part.values);
    skip(part.log_abs);
    skip(part.exponents);
    skip(part.status);
    skip(part.rcond);
    skip(part.residual);
    return part;
  }
};

}  // namespace pivotry::batched
