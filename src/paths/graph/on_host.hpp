// A matrix in either memory, for the host to read and write.
#pragma once

#include <memory>
#include <vector>

#include "core/host_memory.hpp"
#include "core/staging.hpp"

namespace pivotry::paths {

/// The square matrix itself if it is in host memory, and otherwise a copy in the same layout. Use
/// it inside Backend::run().
template <class T>
class OnHost {
 public:
  /// A copy has no contents until read().
  OnHost(core::Backend& backend, MatrixView<T> matrix)
      : backend_(backend), original_(matrix), view_(matrix) {
    if (matrix.memory() == Memory::host) return;
    const Index n = matrix.rows();
    core::require_host_memory(fmt::format("a copy on the host of a matrix for {} vertices", n),
                              core::matrix_bytes<T>(n, n));
    copy_ = std::make_unique_for_overwrite<T[]>(n * n);
    view_ = {copy_.get(), n, n, matrix.layout()};
  }

  [[nodiscard]] MatrixView<T> view() const { return view_; }

  /// Brings view() up to date, and returns it.
  MatrixView<T> read() {
    transfer(original_, view_);
    return view_;
  }

  void write_back() const { transfer(view_, original_); }

 private:
  void transfer(MatrixView<const T> from, MatrixView<T> to) const {
    if (copy_) core::transfer(backend_, core::operand_of(from).stored, core::operand_of(to).stored);
  }

  core::Backend& backend_;
  MatrixView<T> original_;
  MatrixView<T> view_;
  std::unique_ptr<T[]> copy_;
};

/// The `count` entries that start at `first` and lie `step` apart, on the host.
template <class T>
std::vector<T> fetch(core::Backend& backend, const T* first, Index count, Index step) {
  std::vector<T> entries(count);
  backend.copy({entries.data(), sizeof(T), first, step * sizeof(T), sizeof(T),
                static_cast<std::size_t>(count)});
  return entries;
}

}  // namespace pivotry::paths
