// Matrices in either memory, as the driver makes and copies them around a method's call.
#pragma once

#include <vector>

#include "core/host_memory.hpp"
#include "core/staging.hpp"

namespace pivotry::paths {

/// A matrix that the driver needs for itself.
template <class T>
class Scratch {
 public:
  /// It has the memory and the layout of `like`, and counts against the budget if it is the host's.
  template <class U>
  Scratch(core::Backend& backend, const HostBudget& budget, Index rows, MatrixView<U> like)
      : view_(nullptr, 0, 0) {
    const Index n = like.columns();
    T* data = nullptr;
    if (like.memory() == Memory::device) {
      backend.run([&] { on_device_ = {backend, rows * n}; });
      data = on_device_.data();
    } else {
      budget.require(fmt::format("a further matrix for {} vertices", n),
                     core::matrix_bytes<T>(rows, n));
      on_host_.resize(rows * n);
      data = on_host_.data();
    }
    view_ = {data, rows, n, like.layout(), like.memory()};
  }

  [[nodiscard]] MatrixView<T> view() const { return view_; }

 private:
  std::vector<T> on_host_;
  core::Buffer<T> on_device_;
  MatrixView<T> view_;
};

/// Between two matrices of one shape, which may differ in layout only in host memory.
template <class T>
void copy_matrix(core::Backend& backend, MatrixView<const T> from, MatrixView<T> to) {
  if (from.data() == to.data() || to.rows() == 0 || to.columns() == 0) return;
  if (from.memory() == Memory::host && to.memory() == Memory::host) {
    for (Index i = 0; i < to.rows(); ++i) {
      for (Index j = 0; j < to.columns(); ++j) to(i, j) = from(i, j);
    }
    return;
  }
  if (from.layout() != to.layout())
    throw UsageError("in device memory the weights and the tables must have one layout");
  const core::Block<const T> lines = core::operand_of(from).stored;
  backend.run([&] {
    backend.copy({to.data(), to.stride() * sizeof(T), lines.data, lines.stride * sizeof(T),
                  lines.columns * sizeof(T), static_cast<std::size_t>(lines.rows)});
  });
}

/// Row k of `to`, which is row-major, becomes row rows[k] of `from`.
template <class T>
void gather_rows(core::Backend& backend, MatrixView<const T> from, std::span<const Vertex> rows,
                 MatrixView<T> to) {
  const bool by_rows = from.layout() == Layout::row_major;
  const Index n = from.columns();
  for (Index k = 0; k < std::ssize(rows); ++k) {
    // Each row as a column of n lines, or as one line.
    const T* const first = from.data() + rows[k] * (by_rows ? from.stride() : 1);
    const Index lines = by_rows ? 1 : n;
    const Index width = by_rows ? n : 1;
    copy_matrix<T>(backend, {first, lines, width, Layout::row_major, from.memory(), from.stride()},
                   {to.data() + k * to.stride(), lines, width, Layout::row_major, to.memory()});
  }
}

}  // namespace pivotry::paths
