// The door for a batch's arrays. The numbers in them are tested as each item is solved.
#pragma once

#include "core/backend.hpp"
#include "lp/batch/task.hpp"
#include "pivotry/lp/batch.hpp"

namespace pivotry::lp::batch {

/// Call it inside backend.run(). For a sparse matrix, the task's own is null and shared.
[[nodiscard]] Task task_of(core::Backend& backend, const BatchModel& models,
                           const BatchSolutions& solutions, const Tolerances& tolerances);

}  // namespace pivotry::lp::batch
