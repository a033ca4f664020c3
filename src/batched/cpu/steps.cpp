// The passes over a batch on the CPU, with the matrices shared among the threads.
#include "batched/steps.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "batched/any_order.hpp"
#include "batched/careful/solver.hpp"
#include "batched/cpu/kernels.hpp"
#include "batched/equilibrate.hpp"
#include "batched/verify.hpp"
#include "core/buffer.hpp"
#include "core/cache_line.hpp"
#include "core/parallel.hpp"
#include "core/scalar_types.hpp"

namespace pivotry::batched {
namespace {

using core::CacheLine;

template <class T>
class CpuSteps final : public Steps<T> {
  using V = arithmetic::Number<T>;

 public:
  explicit CpuSteps(core::Backend& backend) : backend_(backend) {}

  // The equilibrated copy of a slice stays in the threads' caches from one pass to the next.
  [[nodiscard]] std::size_t slice_bytes() const override {
    return backend_.threads() * (std::size_t{1} << 20);
  }

  [[nodiscard]] std::size_t workspace_bytes(int order) const override {
    return workspace_entries(order) * sizeof(V);
  }

  // The vector kernel goes first, and the plain code takes whatever it leaves.
  void eliminate(const Task<T>& task) override {
    const Index workers = std::min<Index>(task.count, backend_.threads());
    const Index entries = workspace_entries(task.order());
    const core::Buffer<V> workspace(backend_, workers * entries);
    const Index lines = core::divide_up(kernel_.workspace_bytes(task), sizeof(CacheLine));
    if (std::ssize(groups_) < workers * lines) groups_.resize(workers * lines);

    for_each_share(task, task.count, [&](core::Range share, Index worker) {
      if (lines > 0) kernel_.run(task, share, groups_[worker * lines].bytes);
      const Eliminator<T, Solo> plain({}, task.order(), workspace.data() + worker * entries);
      for (Index item = share.first; item < share.last; ++item) {
        if (lines == 0 || task.status[item] == cpu::kUnfinished) plain.run(task, item);
      }
    });
  }

  void equilibrate(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) override {
    for_each_item(task, [&](Index item) {
      Equilibrator(Solo(), task, places_of(task, equilibrated, item)).run();
    });
  }

  void verify(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) override {
    for_each_item(task, [&](Index item) {
      Verifier(Solo(), task, item, places_of(task, equilibrated, item)).run();
    });
  }

  [[nodiscard]] Workers careful_workers(int order) const override {
    return {backend_.threads(), CarefulSolver<T, Solo>::workspace_bytes(order)};
  }

  void decide(const Task<T>& task, std::byte* workspaces) override {
    constexpr Index kSlowdown = 64;
    const Index count = std::count_if(task.status, task.status + task.count,
                                      [](Status status) { return is_undecided(status); });
    if (count == 0) return;
    const std::size_t bytes = careful_workers(task.order()).bytes;
    for_each_share(task, kSlowdown * count, [&](core::Range share, Index worker) {
      for (Index item = share.first; item < share.last; ++item) {
        if (is_undecided(task.status[item]))
          CarefulSolver(Solo(), task, item, workspaces + worker * bytes).run();
      }
    });
  }

 private:
  // Calls body(items, worker) with an equal share for each thread, if the work of so many
  // `eliminations` repays them.
  template <class Body>
  void for_each_share(const Task<T>& task, Index eliminations, Body body) const {
    const Index size = core::divide_up(task.count, backend_.threads());
    core::for_each_part(task.count, size, eliminations * task.a.size(),
                        [&](core::Range share) { body(share, share.first / size); });
  }

  template <class Body>
  void for_each_item(const Task<T>& task, Body body) const {
    for_each_share(task, task.count, [&](core::Range share, Index /*worker*/) {
      for (Index item = share.first; item < share.last; ++item) body(item);
    });
  }

  core::Backend& backend_;
  cpu::Kernel<T> kernel_ = cpu::best_kernel<T>();
  // The kernel's workspaces are bounded, like the threads' stacks, and do not count against the
  // memory limit. If they did, the limit would choose the code, and so the bits of the answers.
  std::vector<CacheLine> groups_;
};

}  // namespace

template <class T>
std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend& backend) {
  return std::make_unique<CpuSteps<T>>(backend);
}

#define PIVOTRY_INSTANTIATE(T) template std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched
