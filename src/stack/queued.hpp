// A job in a GPU's memory that needs no word from the host: a first pass, and then a kernel that
// settles what that leaves. Both go to the caller's stream, where a graph can capture them.
#pragma once

#include "stack/screened.hpp"

namespace pivotry::stack {

/// A larger matrix needs the dense steps, which the host steers.
template <class T>
bool can_queue(const Job<T>& job) {
  constexpr Index kMostAnswerEntries = Index{1} << 26;
  return job.a.memory() == Memory::device && job.a.rows() <= gpu::kMostTeamOrder &&
         job.answer_entries() <= kMostAnswerEntries;
}

/// Whether the batched calls make the first pass, instead of the screen.
template <class T>
bool queues_batches(Context& context, const Job<T>& job) {
  constexpr Index kMostOrder = 32;
  constexpr Index kMostJointOrder = 5;
  const Index n = job.a.rows();
  if (job.solves() || job.operation == Operation::cholesky || job.operation == Operation::lu)
    return false;
  if (n == 0) return !job.has_matrices();
  if (job.is_joint() &&
      (n > kMostJointOrder || job.options.side != InverseSide::right || !job.options.check))
    return false;
  return job.has_batches() && n <= kMostOrder &&
         !job.work().suits_screen(core::Placement::processor_of(context));
}

template <class T>
void queue(Context& context, const Job<T>& job, std::span<Status> statuses) {
  if (statuses.empty()) return;
  core::Backend& backend = core::Backend::of(context);
  const bool has_first_pass = queues_batches(context, job);
  if (has_first_pass) job.run_batched(context, Arrays(backend, Memory::device), 0, {statuses});
  gpu::Task task = task_of(job);
  task.status = statuses.data();
  core::dispatch(backend, [] {}, [&](auto& card) { gpu::queue(card, task, has_first_pass); });
}

}  // namespace pivotry::stack
