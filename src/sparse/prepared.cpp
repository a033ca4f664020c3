#include "sparse/prepared.hpp"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "pivotry/error.hpp"

namespace pivotry::sparse {
namespace {

using core::Range;

template <class Item>
void copy_to(core::Backend& backend, const core::Buffer<Item>& to, Range part, const Item* from) {
  const std::size_t bytes = part.size() * sizeof(Item);
  backend.copy({to.data() + part.first, bytes, from, bytes, bytes, 1});
}

}  // namespace

// The slots are filled a band of slices at a time, so that the host never holds them all.
template <class T>
SlicedBuffer<T>::SlicedBuffer(core::Backend& backend, const Plan& plan, const T* entries,
                              const Tuning& tuning)
    : slices_(backend, plan.slices()),
      split_rows_(backend, plan.split_rows()),
      rows_(backend, plan.rows()),
      indices_(backend, plan.slot_count()),
      values_(backend, plan.slot_count()),
      view_{.slice_count = std::ssize(plan.slices()),
            .piece_count = plan.piece_count(),
            .split_row_count = std::ssize(plan.split_rows()),
            .slices = slices_.data(),
            .split_rows = split_rows_.data(),
            .rows = rows_.data(),
            .indices = indices_.data(),
            .values = values_.data()} {
  const Index most_slots =
      std::min(plan.slot_count(), tuning.slices_per_copy * tuning.most_steps * kLanes);
  const auto indices = std::make_unique_for_overwrite<std::uint32_t[]>(most_slots);
  const auto values = std::make_unique_for_overwrite<T[]>(most_slots);
  for (Range rest{0, view_.slice_count}; !rest.empty(); rest.first += tuning.slices_per_copy) {
    const Range band = rest.head(tuning.slices_per_copy);
    const Range slots = plan.slots_of(band);
    core::for_each_part(band.size(), 32, slots.size(), [&](Range part) {
      for (Index slice = band.first + part.first; slice < band.first + part.last; ++slice) {
        const Index at = plan.slices()[slice].first_slot - slots.first;
        plan.fill(slice, entries, indices.get() + at, values.get() + at);
      }
    });
    copy_to(backend, indices_, slots, indices.get());
    copy_to(backend, values_, slots, values.get());
  }
}

template <class T>
Prepared<T>::Prepared(core::Backend& backend, const SparsePattern& pattern,
                      std::span<const T> values, const Tuning& tuning)
    : backend_(backend.shared_from_this()), rows_(pattern.rows), columns_(pattern.columns) {
  backend.run([&] {
    core::require_valid(pattern);
    if (values.size() != pattern.indices.size()) {
      throw UsageError(fmt::format("the pattern has {} indices, but there are {} values",
                                   pattern.indices.size(), values.size()));
    }
    slice_both_ways(pattern, values, tuning);
  });
}

// The buffers are freed in the back end's own stream, and products may be left in the caller's.
template <class T>
Prepared<T>::~Prepared() {
  backend_->finish_enqueued();
}

template <class T>
void Prepared<T>::slice_both_ways(const SparsePattern& pattern, std::span<const T> values,
                                  const Tuning& tuning) {
  // The padding is known only from the plans, so what cannot fit even without it is refused first.
  const std::string what =
      fmt::format("a {} x {} sparse matrix of {} entries", rows_, columns_, values.size());
  const auto entries = static_cast<double>(values.size());
  const auto line_count = static_cast<double>(rows_ + columns_);
  backend_->require_memory(what, 2 * entries * (4 + sizeof(T)) + 4 * line_count);
  const double host_bytes = entries * (4 + sizeof(T)) + 24 * line_count;
  if (host_bytes > 16 << 20) {
    core::require_memory("preparing " + what, host_bytes, core::available_host_memory());
  }

  const core::Lines lines = core::Lines::of(pattern);
  const auto turned_values = std::make_unique_for_overwrite<T[]>(values.size());
  const core::Transposition turned(lines,
                                   [&](Index from, Index to) { turned_values[to] = values[from]; });
  const Plan plan(lines, tuning);
  const Plan turned_plan(turned.lines(), tuning);
  backend_->require_memory(what, plan.bytes(sizeof(T)) + turned_plan.bytes(sizeof(T)));

  by_rows_ = {*backend_, plan, values.data(), tuning};
  by_columns_ = {*backend_, turned_plan, turned_values.get(), tuning};
  if (pattern.layout == Layout::column_major) std::swap(by_rows_, by_columns_);
}

template <class T>
Matrix<T> Prepared<T>::matrix(Context& context, const SparsePattern& pattern,
                              std::span<const T> values, const Tuning& tuning) {
  return Matrix<T>(
      std::make_shared<const Prepared>(core::Backend::of(context), pattern, values, tuning));
}

template <class T>
const Prepared<T>& Prepared<T>::of(const Matrix<T>& matrix) {
  if (!matrix.prepared_) throw UsageError("the sparse matrix was moved from");
  return *matrix.prepared_;
}

template <Real T>
Matrix<T>::Matrix(Context& context, const SparsePattern& pattern, std::span<const T> values)
    : Matrix(Prepared<T>::matrix(context, pattern, values, {})) {}

template <Real T>
Index Matrix<T>::rows() const {
  return Prepared<T>::of(*this).rows();
}

template <Real T>
Index Matrix<T>::columns() const {
  return Prepared<T>::of(*this).columns();
}

template class Prepared<float>;
template class Prepared<double>;
template class Matrix<float>;
template class Matrix<double>;

}  // namespace pivotry::sparse
