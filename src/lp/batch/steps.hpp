// The back ends of a batch. Each solves the items that it can prove, and marks the others kLeft.
#pragma once

#include "core/block.hpp"
#include "lp/batch/task.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::lp::batch {

namespace cpu {

[[nodiscard]] std::size_t workspace_bytes(const Task& task);
/// On the calling thread.
void solve(const Task& task, core::Range items);

}  // namespace cpu

namespace gpu {

/// It does not wait. Throws MemoryError if there is no room for even one item's tableau.
void solve(cuda::Backend& backend, const Task& task);

}  // namespace gpu

}  // namespace pivotry::lp::batch
