// The passes over a batch, which the CPU and the GPU each supply.
#pragma once

#include <cstddef>
#include <memory>

#include "batched/equilibrated_copy.hpp"
#include "batched/task.hpp"
#include "core/backend.hpp"
#include "core/dispatch.hpp"

namespace pivotry::batched {

template <class T>
class Steps {
 public:
  Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  /// The scratch memory that a slice of a batch should stay within.
  [[nodiscard]] virtual std::size_t slice_bytes() const = 0;
  /// The most that eliminate() allocates for each matrix of this order.
  [[nodiscard]] virtual std::size_t workspace_bytes(int order) const = 0;

  /// Does the task with no check.
  virtual void eliminate(const Task<T>& task) = 0;
  /// Whether the task can be done and checked in one pass, with no copy, and the pass that does so.
  [[nodiscard]] virtual bool has_checked_pass(const Task<T>& /*task*/) const { return false; }
  virtual void run_checked_pass(const Task<T>& /*task*/) {}
  /// Equilibrator and Verifier, for every matrix.
  virtual void equilibrate(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) = 0;
  virtual void verify(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) = 0;

  [[nodiscard]] virtual Workers careful_workers(int order) const = 0;
  /// The CarefulSolver, for every undecided matrix. There are `workspaces` for its workers, or for
  /// the task's matrices if those are fewer.
  virtual void decide(const Task<T>& task, std::byte* workspaces) = 0;
};

template <class T>
std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend& backend);
template <class T>
std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend& backend);

template <class T>
std::unique_ptr<Steps<T>> make_steps(core::Backend& backend) {
  return core::dispatch(
      backend, [&] { return make_cpu_steps<T>(backend); },
      [](auto& gpu) { return make_cuda_steps<T>(gpu); });
}

}  // namespace pivotry::batched
