// The passes over a batch on the CPU, with the matrices shared among the threads.
#include "batched/steps.hpp"

#include <algorithm>

#include "batched/any_order.hpp"
#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "core/scalar_types.hpp"

namespace pivotry::batched {
namespace {

template <class T>
class CpuSteps final : public Steps<T> {
  using V = arithmetic::Number<T>;

 public:
  explicit CpuSteps(core::Backend& backend) : backend_(backend) {}

  // The twin of a slice stays in the threads' caches from one pass to the next.
  [[nodiscard]] std::size_t slice_bytes() const override {
    return backend_.threads() * (std::size_t{1} << 20);
  }

  [[nodiscard]] std::size_t workspace_bytes(int order) const override {
    return workspace_entries(order) * sizeof(V);
  }

  void eliminate(const Task<T>& task) override {
    const Index workers = std::min<Index>(task.count, backend_.threads());
    const Index entries = workspace_entries(task.order());
    const core::Buffer<V> workspace(backend_, workers * entries);
    const Index share = core::divide_up(task.count, workers);
    core::for_each_part(task.count, share, task.count * task.a.size(), [&](core::Range part) {
      const Eliminator<T, Solo> eliminator({}, task.order(),
                                           workspace.data() + part.first / share * entries);
      for (Index item = part.first; item < part.last; ++item) eliminator.run(task, item);
    });
  }

  void equilibrate(const Task<T>& task, const Twin<T>& twin) override {
    for_each_checker(task, twin, [](const auto& checker) { checker.equilibrate(); });
  }

  void judge(const Task<T>& task, const Twin<T>& twin) override {
    for_each_checker(task, twin, [](const auto& checker) { checker.judge(); });
  }

 private:
  template <class Body>
  void for_each_checker(const Task<T>& task, const Twin<T>& twin, Body body) const {
    const Index share = core::divide_up(task.count, backend_.threads());
    core::for_each_part(task.count, share, task.count * task.a.size(), [&](core::Range part) {
      for (Index item = part.first; item < part.last; ++item) {
        body(Checker<T, Solo>({}, task, twin, item));
      }
    });
  }

  core::Backend& backend_;
};

}  // namespace

template <class T>
std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend& backend) {
  return std::make_unique<CpuSteps<T>>(backend);
}

#define PIVOTRY_INSTANTIATE(T) template std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched
