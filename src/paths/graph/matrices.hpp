// Matrices in either memory, as the driver makes and copies them around a method's call.
#pragma once

#include <algorithm>
#include <vector>

#include "core/dispatch.hpp"
#include "core/host_memory.hpp"
#include "core/staging.hpp"
#include "paths/graph/cuda/matrices.hpp"
#include "paths/graph/pairs.hpp"

namespace pivotry::paths {

/// A square matrix that the driver needs for itself.
template <class T>
class Scratch {
 public:
  /// It has the memory and the layout of `like`, and counts against the budget if it is the host's.
  template <class U>
  Scratch(core::Backend& backend, const HostBudget& budget, Index n, MatrixView<U> like)
      : view_(nullptr, 0, 0) {
    T* data = nullptr;
    if (like.memory() == Memory::device) {
      backend.run([&] { on_device_ = {backend, n * n}; });
      data = on_device_.data();
    } else {
      budget.require(fmt::format("a further matrix for {} vertices", n),
                     core::matrix_bytes<T>(n, n));
      on_host_.resize(n * n);
      data = on_host_.data();
    }
    view_ = {data, n, n, like.layout(), like.memory()};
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

/// The entries of some pairs, from a square matrix in the same memory.
template <class T>
void gather(core::Backend& backend, MatrixView<const T> from, const Pairs& pairs,
            MatrixView<T> to) {
  if (to.memory() == Memory::host) {
    for (Index i = 0; i < to.rows(); ++i) {
      for (Index j = 0; j < to.columns(); ++j) to(i, j) = from(pairs.source(i), pairs.target(j));
    }
    return;
  }
  const auto on_gpu = [&](auto& gpu) {
    const core::Buffer<Vertex> rows(backend, list_of(pairs.sources, pairs.vertices));
    const core::Buffer<Vertex> columns(backend, list_of(pairs.targets, pairs.vertices));
    gpu::gather<T>(gpu, core::operand_of(from), rows.data(), columns.data(), core::operand_of(to));
  };
  backend.run([&] { core::dispatch(backend, [] {}, on_gpu); });
}

template <class T>
MatrixView<T> transpose_of(MatrixView<T> matrix) {
  const Layout other =
      matrix.layout() == Layout::row_major ? Layout::column_major : Layout::row_major;
  return {matrix.data(), matrix.columns(), matrix.rows(), other, matrix.memory(), matrix.stride()};
}

/// A matrix without columns stays as it is.
template <class T>
MatrixView<T> rows_of(MatrixView<T> matrix, core::Range rows) {
  if (matrix.columns() == 0) return matrix;
  const Index step = matrix.layout() == Layout::row_major ? matrix.stride() : 1;
  return {matrix.data() + rows.first * step,
          rows.size(),
          matrix.columns(),
          matrix.layout(),
          matrix.memory(),
          matrix.stride()};
}

/// Between a row of a matrix in either memory and a list on the host. Use them inside
/// Backend::run().
template <class T>
void read_row(core::Backend& backend, MatrixView<const T> from, Index row, T* to) {
  const core::Block<const T> line = core::operand_of(rows_of(from, {row, row + 1})).stored;
  core::transfer<T>(backend, line, {to, line.rows, line.columns, line.columns});
}
template <class T>
void write_row(core::Backend& backend, const T* from, MatrixView<T> to, Index row) {
  const core::Block<T> line = core::operand_of(rows_of(to, {row, row + 1})).stored;
  core::transfer<T>(backend, {from, line.rows, line.columns, line.columns}, line);
}

/// How many rows of an answer to make at a time: 256 MB, or enough to give each thread a batch of a
/// sweep, but within a quarter of the memory.
inline Index rows_in_band(double row_bytes, int threads, const HostBudget& budget) {
  constexpr double kUsualBytes = 1 << 28;
  const std::size_t free = core::available_host_memory();
  const double room = static_cast<double>(budget.limit > 0 ? std::min(budget.left(), free) : free);
  const double bytes = std::min(std::max(kUsualBytes, 32 * threads * row_bytes), room / 4);
  return static_cast<Index>(std::max(bytes / std::max(row_bytes, 1.0), 1.0));
}

}  // namespace pivotry::paths
