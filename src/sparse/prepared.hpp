// What a Matrix holds: the slices of A and of Aᵀ, so that neither product has to scatter.
#pragma once

#include <memory>
#include <span>

#include "core/buffer.hpp"
#include "pivotry/sparse.hpp"
#include "sparse/plan.hpp"

namespace pivotry::sparse {

/// The arrays behind a Sliced.
template <class T>
class SlicedBuffer {
 public:
  SlicedBuffer() = default;
  SlicedBuffer(core::Backend& backend, const Plan& plan, const T* entries, const Tuning& tuning);

  [[nodiscard]] const Sliced<T>& view() const { return view_; }

 private:
  core::Buffer<Slice> slices_;
  core::Buffer<SplitRow> split_rows_;
  core::Buffer<std::uint32_t> rows_;
  core::Buffer<std::uint32_t> indices_;
  core::Buffer<T> values_;
  Sliced<T> view_;
};

template <class T>
class Prepared {
 public:
  Prepared(core::Backend& backend, const SparsePattern& pattern, std::span<const T> values,
           const Tuning& tuning);
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;
  ~Prepared();

  /// Matrix's constructor, with a tuning.
  [[nodiscard]] static Matrix<T> matrix(Context& context, const SparsePattern& pattern,
                                        std::span<const T> values, const Tuning& tuning);
  [[nodiscard]] static const Prepared& of(const Matrix<T>& matrix);

  [[nodiscard]] Device device() const { return backend_->device(); }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] const Sliced<T>& sliced(bool transposed) const {
    return (transposed ? by_columns_ : by_rows_).view();
  }

 private:
  void slice_both_ways(const SparsePattern& pattern, std::span<const T> values,
                       const Tuning& tuning);

  std::shared_ptr<core::Backend> backend_;
  Index rows_;
  Index columns_;
  SlicedBuffer<T> by_rows_;
  SlicedBuffer<T> by_columns_;
};

}  // namespace pivotry::sparse
