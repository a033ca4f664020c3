// The door for the caller's views: they are validated once, and brought to the back end's memory.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/blas_types.hpp"
#include "core/buffer.hpp"
#include "core/operand.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {

template <class T>
std::string shape_of(MatrixView<const T> view) {
  return fmt::format("{} by {}", view.rows(), view.columns());
}

template <class T>
Operand<T> operand_of(MatrixView<T> view) {
  const bool transposed = view.layout() == Layout::column_major;
  return {{view.data(), transposed ? view.columns() : view.rows(),
           transposed ? view.rows() : view.columns(), view.stride()},
          transposed};
}

/// Throws UsageError unless the view describes a matrix. `name` is such as "the matrix".
template <class T>
void require_valid_shape(MatrixView<const T> view, std::string_view name) {
  const Block<const T> stored = operand_of(view).stored;
  if (stored.rows < 0 || stored.columns < 0) {
    throw UsageError(fmt::format("{} has the negative shape {}", name, shape_of(view)));
  }
  if (stored.empty()) return;
  if (stored.stride < stored.columns) {
    throw UsageError(fmt::format("{} is {}, which its stride of {} is too short for", name,
                                 shape_of(view), stored.stride));
  }
  blas_size(stored.stride);
  if (stored.data == nullptr) throw UsageError(fmt::format("{} is a null pointer", name));
}

/// Throws UsageError unless the back end can use the view.
template <class T>
void require_valid(const Backend& backend, MatrixView<const T> view, std::string_view name) {
  require_valid_shape(view, name);
  if (view.memory() == Memory::device && !operand_of(view).stored.empty()) {
    backend.require_device_pointer(view.data(), sizeof(T));
  }
}

template <class T>
void require_square(const Backend& backend, MatrixView<const T> view) {
  require_valid(backend, view, "the matrix");
  if (view.rows() != view.columns()) {
    throw UsageError(fmt::format("the matrix must be square, but it is {}", shape_of(view)));
  }
}

template <class T>
double matrix_bytes(Index rows, Index columns) {
  return static_cast<double>(rows) * static_cast<double>(columns) * sizeof(T);
}

/// What Staged would allocate.
template <class T>
double staging_bytes(const Backend& backend, MatrixView<const T> view) {
  return view.memory() == backend.memory() ? 0 : matrix_bytes<T>(view.rows(), view.columns());
}

/// Copies between blocks of one shape, each in the host's memory or the back end's.
template <class T>
void transfer(Backend& backend, Block<const T> from, Block<T> to) {
  backend.copy({to.data, to.stride * sizeof(T), from.data, from.stride * sizeof(T),
                from.columns * sizeof(T), static_cast<std::size_t>(from.rows)});
}

/// The diagonal of a square block in the back end's memory, on the host.
template <class T>
std::vector<T> diagonal_of(Backend& backend, Block<const T> square) {
  std::vector<T> diagonal(square.rows);
  transfer<T>(backend, {square.data, square.rows, 1, square.stride + 1},
              {diagonal.data(), square.rows, 1, 1});
  return diagonal;
}

/// A packed copy on the host of a matrix in the back end's memory.
template <class T>
class HostCopy {
 public:
  HostCopy(Backend& backend, Operand<const T> from)
      : entries_(from.rows() * from.columns()),
        operand_{{entries_.data(), from.stored.rows, from.stored.columns, from.stored.columns},
                 from.transposed} {
    transfer(backend, from.stored, operand_.stored);
  }
  HostCopy(const HostCopy&) = delete;
  HostCopy& operator=(const HostCopy&) = delete;
  ~HostCopy() = default;

  [[nodiscard]] Operand<T> operand() { return operand_; }

 private:
  std::vector<T> entries_;
  Operand<T> operand_;
};

/// Whether a job reads a view's entries, or only writes them.
enum class Contents : std::uint8_t { needed, discarded };

/// A view's entries in the back end's memory: the view's own if they are there, or else a copy. T
/// may be const.
template <class T>
class Staged {
  using Entry = std::remove_const_t<T>;

 public:
  Staged(Backend& backend, MatrixView<T> view, Contents contents = Contents::needed)
      : backend_(backend), callers_(operand_of(view).stored), operand_(operand_of(view)) {
    if (view.memory() == backend.memory()) return;
    copy_ = Buffer<Entry>(backend, callers_.rows * callers_.columns);
    const Block<Entry> packed{copy_.data(), callers_.rows, callers_.columns, callers_.columns};
    if (contents == Contents::needed) transfer<Entry>(backend, callers_, packed);
    operand_.stored = packed;
  }

  [[nodiscard]] Operand<T> operand() const { return operand_; }

  /// Gives the caller what was written to operand().
  void write_back() const
    requires(!std::is_const_v<T>)
  {
    if (copy_.data() != nullptr) transfer<Entry>(backend_, operand_.stored, callers_);
  }

 private:
  Backend& backend_;
  Block<T> callers_;
  Operand<T> operand_;
  Buffer<Entry> copy_;
};

}  // namespace pivotry::core
