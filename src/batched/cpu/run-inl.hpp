// One thread's way through a task, a group at a time: load, eliminate, store.
#if defined(PIVOTRY_BATCHED_CPU_RUN) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_BATCHED_CPU_RUN
#undef PIVOTRY_BATCHED_CPU_RUN
#else
#define PIVOTRY_BATCHED_CPU_RUN
#endif

#include <algorithm>
#include <cstddef>

#include "batched/cpu/eliminate-inl.hpp"
#include "batched/cpu/kernels.hpp"
#include "batched/determinant.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::batched::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE void write_statuses(LaneSet finished, int count, Status* status) {
  if (finished == first_lanes(kLanes<T>)) {
    std::fill_n(status, kLanes<T>, Status::ok);
    return;
  }
  for (int lane = 0; lane < count; ++lane) {
    status[lane] = contains(finished, lane) ? Status::ok : kUnfinished;
  }
}

/// Writes the first `count` determinants, and returns the lanes where they are safely in range.
template <class T>
HWY_INLINE LaneSet write_values(const Determinants<T>& found, int count, T* values) {
  const Numbers<T> value = times(found.mantissa, power_of_two<T>(found.exponent));
  if (count == kLanes<T>) {
    store(value, values);
  } else {
    T all[kLanes<T>];
    store(value, all);
    std::copy_n(all, count, values);
  }
  const Ints<T> limit = broadcast_int<T>(core::FloatFormat<core::Real<T>>::kBias - 1);
  return to_lane_set<T>(hn::RebindMask(Tag<T>(), hn::Lt(hn::Abs(found.exponent), limit)));
}

/// Hands the determinants one by one to the code that knows their every form.
template <class T>
HWY_INLINE void deliver_each(const Determinants<T>& found, LaneSet lanes, const Task<T>& task,
                             Index first) {
  T mantissas[kLanes<T>];
  hn::TFromD<IntTag<T>> exponents[kLanes<T>];
  store(found.mantissa, mantissas);
  hn::StoreU(found.exponent, IntTag<T>(), exponents);
  for (int lane = 0; lane < kLanes<T>; ++lane) {
    if (!contains(lanes, lane)) continue;
    deliver_determinant(
        task, first + lane,
        {arithmetic::to_number(mantissas[lane]), static_cast<int>(exponents[lane])});
  }
}

template <class T>
HWY_INLINE void write_determinants(const Determinants<T>& found, const Task<T>& task, Index first,
                                   int count) {
  const LaneSet ordinary = to_lane_set<T>(found.ordinary) & first_lanes(count);
  if (task.log_abs == nullptr && task.exponents == nullptr) {
    const LaneSet in_range = write_values(found, count, task.values + first);
    write_statuses<T>(ordinary & in_range, count, task.status + first);
  } else {
    write_statuses<T>(ordinary, count, task.status + first);
    deliver_each(found, ordinary, task, first);
  }
}

template <class T>
Group<T> group_for(const Task<T>& task, std::byte* workspace) {
  const Index sides = task.operation == Operation::solve ? task.x.columns : 0;
  return {reinterpret_cast<Numbers<T>*>(workspace), task.order(), task.order() + sides};
}

/// A group, and then the slots of the two transposers.
template <class T>
std::size_t workspace_bytes(const Task<T>& task) {
  const std::size_t slots = (Index{task.a.size()} + task.x.size()) * kParts<T>;
  const std::size_t bytes =
      group_for(task, nullptr).size() * sizeof(Numbers<T>) + slots * sizeof(int);
  return task.order() <= kMaxOrder && bytes <= kMaxWorkspaceBytes ? bytes : 0;
}

template <class T>
void run(const Task<T>& task, core::Range items, std::byte* workspace) {
  const Group<T> group = group_for(task, workspace);
  int* const slots = reinterpret_cast<int*>(group.entries + group.size());
  const Transposer<T> a(task.a, group, 0, slots);
  const Transposer<T> x(task.x.read_only(), group, group.columns - task.x.columns,
                        slots + task.a.size() * kParts<T>);

  for (Index first = items.first; first < items.last; first += kLanes<T>) {
    const int count = static_cast<int>(std::min<Index>(kLanes<T>, items.last - first));
    const Index ahead = first + kLanes<T>;
    const auto next =
        ahead + kLanes<T> <= items.last ? Prefetcher<T>(task, ahead) : Prefetcher<T>();
    a.load(task.a[first].data, count);
    if (task.operation == Operation::determinant) {
      write_determinants(determinants(group, next), task, first, count);
      continue;
    }
    if (task.operation == Operation::solve) x.load(task.x[first].data, count);
    const LaneSet ordinary = task.operation == Operation::solve     ? solve(group, next)
                             : task.operation == Operation::inverse ? invert(group, next)
                                                                    : cholesky(group, next);
    const LaneSet finished = ordinary & first_lanes(count);
    x.store(finished, task.x[first].data);
    write_statuses<T>(finished, count, task.status + first);
  }
}

}  // namespace pivotry::batched::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
