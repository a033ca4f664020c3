// Borrowed views of the caller's matrices. A view owns nothing and is passed by value.
#pragma once

#include <cstdint>

namespace pivotry {

/// Every size, index and offset.
using Index = std::int64_t;

enum class Layout : std::uint8_t { row_major, column_major };

/// Where a view's entries live. A GPU context uses device memory where it is and stages host
/// memory.
enum class Memory : std::uint8_t { host, device };

template <class T>
class MatrixView;

/// A read-only dense matrix.
template <class T>
class MatrixView<const T> {
 public:
  /// `stride` counts the entries from one row to the next (one column to the next, if
  /// column-major). Zero means that they lie back to back.
  MatrixView(const T* data, Index rows, Index columns, Layout layout = Layout::row_major,
             Memory memory = Memory::host, Index stride = 0)
      : data_(data),
        rows_(rows),
        columns_(columns),
        stride_(stride),
        layout_(layout),
        memory_(memory) {
    if (stride == 0) stride_ = layout == Layout::row_major ? columns : rows;
  }

  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] Layout layout() const { return layout_; }
  [[nodiscard]] Memory memory() const { return memory_; }

  /// An entry of a view in host memory, counted from 0.
  const T& operator()(Index row, Index column) const {
    return data_[layout_ == Layout::row_major ? row * stride_ + column : column * stride_ + row];
  }

 private:
  const T* data_;
  Index rows_;
  Index columns_;
  Index stride_;
  Layout layout_;
  Memory memory_;
};

/// A writable dense matrix. It is accepted wherever a read-only one is.
template <class T>
class MatrixView : public MatrixView<const T> {
  using ReadOnly = MatrixView<const T>;

 public:
  MatrixView(T* data, Index rows, Index columns, Layout layout = Layout::row_major,
             Memory memory = Memory::host, Index stride = 0)
      : ReadOnly(data, rows, columns, layout, memory, stride) {}

  [[nodiscard]] T* data() const { return const_cast<T*>(ReadOnly::data()); }
  T& operator()(Index row, Index column) const {
    return const_cast<T&>(ReadOnly::operator()(row, column));
  }
};

template <class T, class... Rest>
MatrixView(T*, Index, Index, Rest...) -> MatrixView<T>;

}  // namespace pivotry
