// Elimination of a group of matrices at once, with a vector lane for each.
//
// A kernel finishes only ordinary matrices: those whose pivots are normal numbers and whose answer
// is in range. It leaves the others as they were, for the plain code to tell what is wrong. Which
// code takes a matrix never depends on its neighbours, and so neither do its bits.
#pragma once

#include <cstddef>

#include "batched/task.hpp"
#include "core/block.hpp"

namespace pivotry::batched::cpu {

/// The status of a matrix that a kernel has left. No unchecked call ends with it.
inline constexpr Status kUnfinished = Status::check_failed;

/// Blends cost as much as the arithmetic, and a large group leaves the first-level cache. At this
/// order the kernels are about twice as fast as the plain code with AVX2, and level with SSE4.
inline constexpr int kMaxOrder = 48;
/// Bounds the right-hand sides, so that a group stays in the second-level cache.
inline constexpr std::size_t kMaxWorkspaceBytes = std::size_t{512} << 10;

template <class T>
struct Kernel {
  /// What run() needs for the task, whatever its count, or 0 if the plain code should take it.
  std::size_t (*workspace_bytes)(const Task<T>& task);
  /// One thread's work. The workspace must be aligned for vectors.
  void (*run)(const Task<T>& task, core::Range items, std::byte* workspace);
};

/// For the best instruction set that this CPU has.
template <class T>
Kernel<T> best_kernel();
/// The same for a task that checks. It takes only double precision.
template <class T>
Kernel<T> best_screen();

}  // namespace pivotry::batched::cpu
