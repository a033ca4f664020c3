// A batch is worked through in slices, so that its scratch memory does not grow with it.
#include "batched/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "core/buffer.hpp"
#include "core/host_memory.hpp"
#include "core/scalar_types.hpp"
#include "pivotry/error.hpp"

namespace pivotry::batched {
namespace {

// Cuts arrays from one allocation. With none, it only adds up their sizes.
class Cutter {
 public:
  Cutter(std::byte* memory, Index count) : memory_(memory), count_(count) {}

  // `each` elements for each matrix.
  template <class U>
  U* cut(Index each = 1) {
    return take<U>(count_ * each * sizeof(U));
  }

  std::byte* cut_for(Workers workers) {
    return take<std::byte>(std::min(count_, workers.count) * workers.bytes);
  }

  template <class U>
  Stack<U> cut_stack(int rows, int columns, bool column_major = false) {
    return {cut<U>(Index{rows} * columns), rows, columns, column_major};
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  // The next array starts aligned for 16-byte loads.
  template <class U>
  U* take(std::size_t bytes) {
    constexpr std::size_t kAlignment = 16;
    U* const array = memory_ == nullptr ? nullptr : reinterpret_cast<U*>(memory_ + bytes_);
    bytes_ += (bytes + kAlignment - 1) / kAlignment * kAlignment;
    return array;
  }

  std::byte* memory_;
  Index count_;
  std::size_t bytes_ = 0;
};

// What a slice needs beside the caller's arrays.
template <class T>
struct Scratch {
  std::optional<Task<T>> copy;  // Of the caller's arrays, if they are in another memory.
  std::optional<EquilibratedCopy<T>> equilibrated;
  std::byte* workspaces;

  Scratch(Cutter& cutter, const Task<T>& task, bool staged, bool needs_copy, Workers workers)
      : workspaces(cutter.cut_for(workers)) {
    if (staged) {
      const auto mirror = [&]<class U>(U*& array, Index each = 1) {
        if (array != nullptr) array = cutter.cut<U>(each);
      };
      copy = task;
      mirror(copy->a.data, task.a.size());
      mirror(copy->x.data, task.x.size());
      mirror(copy->values);
      mirror(copy->log_abs);
      mirror(copy->status);
      mirror(copy->rcond);
      mirror(copy->residual);
    }
    if (needs_copy) {
      const int n = task.order();
      const int sides = task.operation == Operation::solve ? task.x.columns : 0;
      equilibrated = {.a = cutter.cut_stack<T>(n, n, task.a.column_major),
                      .inverse = cutter.cut_stack<T>(n, n, task.x.column_major),
                      .sides = cutter.cut_stack<T>(n, sides),
                      .scales = cutter.cut_stack<int>(1, 2 * n),
                      .side_scales = cutter.cut_stack<int>(1, sides),
                      .determinant_exponents = cutter.cut<int>(),
                      .inverse_status = cutter.cut<Status>()};
    }
  }
};

// Every checked call inverts Â, which gives the condition number exactly.
template <class T>
void eliminate_and_check(Steps<T>& steps, const Task<T>& task,
                         const EquilibratedCopy<T>& equilibrated) {
  steps.equilibrate(task, equilibrated);
  // Substitution on the columns of the identity keeps Â·X − I small, as Gauss-Jordan does X·Â − I.
  const bool substitutes = task.side == InverseSide::right;
  steps.eliminate({.operation = substitutes ? Operation::solve : Operation::inverse,
                   .count = task.count,
                   .a = equilibrated.a.read_only(),
                   .x = equilibrated.inverse,
                   .status = equilibrated.inverse_status,
                   .side = task.side});
  if (task.operation != Operation::inverse) {
    Task<T> scaled = task;
    scaled.a = equilibrated.a.read_only();
    scaled.x = equilibrated.sides;
    scaled.exponents = equilibrated.determinant_exponents;
    steps.eliminate(scaled);
  }
  steps.verify(task, equilibrated);
}

template <class T>
void run_slice(Steps<T>& steps, Task<T> task,
               const std::optional<EquilibratedCopy<T>>& equilibrated, bool check) {
  if (!check) {
    if (task.side == InverseSide::right) {  // The left inverse of the transpose.
      task.a.column_major = !task.a.column_major;
      task.x.column_major = !task.x.column_major;
    }
    steps.eliminate(task);
  } else if (equilibrated) {
    eliminate_and_check(steps, task, *equilibrated);
  } else {
    steps.run_checked_pass(task);
  }
}

template <class U>
void copy_array(core::Backend& backend, const U* from, const U* to, Index size) {
  if (from == nullptr) return;
  const std::size_t bytes = size * sizeof(U);
  backend.copy({const_cast<U*>(to), bytes, from, bytes, bytes, 1});
}

template <class T>
void copy_inputs(core::Backend& backend, const Task<T>& from, const Task<T>& to) {
  copy_array(backend, from.a.data, to.a.data, from.count * from.a.size());
  if (from.operation != Operation::solve) return;
  copy_array(backend, from.x.data, to.x.data, from.count * from.x.size());
}

template <class T>
void copy_outputs(core::Backend& backend, const Task<T>& from, const Task<T>& to) {
  copy_array(backend, from.x.data, to.x.data, from.count * from.x.size());
  copy_array(backend, from.values, to.values, from.count);
  copy_array(backend, from.log_abs, to.log_abs, from.count);
  copy_array(backend, from.status, to.status, from.count);
  copy_array(backend, from.rcond, to.rcond, from.count);
  copy_array(backend, from.residual, to.residual, from.count);
}

}  // namespace

template <class T>
void run(core::Backend& backend, Steps<T>& steps, const Task<T>& task, Memory memory, bool check) {
  const bool staged = memory != backend.memory();
  const bool needs_copy = check && !steps.has_checked_pass(task);
  const Workers workers = check ? steps.careful_workers(task.order()) : Workers{};
  const auto scratch_bytes = [&](Index count) {
    Cutter cutter(nullptr, count);
    [[maybe_unused]] const Scratch<T> sizes(cutter, task, staged, needs_copy, workers);
    return cutter.bytes();
  };

  // Without scratch a slice is limited only by the memory allowed. With it, a slice still has a
  // matrix for each thread.
  const std::size_t bytes_each = scratch_bytes(1) + steps.workspace_bytes(task.order());
  Index slice = task.count;
  if (staged || needs_copy) {
    const auto fitting = static_cast<Index>(steps.slice_bytes() / (bytes_each - workers.bytes));
    slice = std::min(slice, std::max<Index>(fitting, backend.threads()));
  }
  // The free memory is not asked for, which a stream that is being captured would not allow.
  if (bytes_each > backend.allowed_bytes()) {
    core::require_memory(
        fmt::format("a batch of order {} on {}", task.order(), to_string(backend.device())),
        static_cast<double>(bytes_each), backend.allowed_bytes());
  }
  if (bytes_each != 0) {
    slice = static_cast<Index>(std::min<std::size_t>(slice, backend.allowed_bytes() / bytes_each));
  }

  const core::Buffer<std::byte> buffer(backend, static_cast<Index>(scratch_bytes(slice)));
  Cutter cutter(buffer.data(), slice);
  const Scratch<T> scratch(cutter, task, staged, needs_copy, workers);
  // A second try takes the same time for one matrix as for thousands, so it is best made once.
  const bool decides_last = check && !staged && workers.bytes == 0;
  for (Index first = 0; first < task.count; first += slice) {
    const Task<T> callers = task.slice(first, std::min(slice, task.count - first));
    const Task<T> part = scratch.copy ? scratch.copy->slice(0, callers.count) : callers;
    if (staged) copy_inputs(backend, callers, part);
    try {
      run_slice(steps, part, scratch.equilibrated, check);
      if (check && !decides_last) steps.decide(part, scratch.workspaces);
    } catch (const MemoryError& error) {
      // Callers take a MemoryError from the GPU to mean that the CPU can start again.
      if (staged && first > 0) throw DeviceError(error.what());
      throw;
    }
    if (staged) copy_outputs(backend, part, callers);
  }
  if (decides_last) steps.decide(task, nullptr);
}

#define PIVOTRY_INSTANTIATE(T) \
  template void run(core::Backend&, Steps<T>&, const Task<T>&, Memory, bool);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched
