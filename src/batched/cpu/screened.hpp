// A checked batch on the CPU, in two passes: the screen settles the ordinary matrices, and the rest
// are gathered for the full check.
#pragma once

#include "batched/task.hpp"
#include "core/backend.hpp"

namespace pivotry::batched::cpu {

/// Returns false, having done nothing, if the task does not suit the screen. A matrix that is ok
/// may get NaN for its rcond, and the task wants no residuals.
template <class T>
[[nodiscard]] bool run_screened(core::Backend& backend, const Task<T>& task);

}  // namespace pivotry::batched::cpu
