// Runs a valid task on a back end.
#pragma once

#include "batched/steps.hpp"
#include "batched/task.hpp"
#include "core/backend.hpp"

namespace pivotry::batched {

/// The task's pointers are to `memory`. It must be called inside the back end's run() or, if that
/// is the back end's own memory, enqueue().
template <class T>
void run(core::Backend& backend, Steps<T>& steps, const Task<T>& task, Memory memory, bool check);

}  // namespace pivotry::batched
