// The passes over a batch on a GPU. The order alone chooses the kernel.
#include "batched/steps.hpp"

#include <bit>

#include "batched/cuda/kernels.hpp"
#include "core/scalar_types.hpp"

namespace pivotry::batched {
namespace {

template <class T>
class CudaSteps final : public Steps<T> {
  using V = arithmetic::Number<T>;

 public:
  explicit CudaSteps(cuda::Backend& backend) : backend_(backend) {}

  // Large enough that launches and their tails cost little.
  [[nodiscard]] std::size_t slice_bytes() const override { return std::size_t{256} << 20; }

  [[nodiscard]] std::size_t workspace_bytes(int order) const override {
    return gpu::block_workspace_bytes<V>(backend_, order);
  }

  void eliminate(const Task<T>& task) override {
    const auto native = std::bit_cast<Task<V>>(task);
    const int order = task.order();
    if (order == 0 || order > gpu::kWarpOrder) {
      gpu::eliminate_by_blocks(backend_, native);
    } else if (order > gpu::thread_order<V>(task.operation)) {
      gpu::eliminate_by_lanes(backend_, native);
    } else {
      gpu::eliminate_by_threads(backend_, native);
    }
  }

  [[nodiscard]] bool has_checked_pass(const Task<T>& task) const override {
    return task.operation != Operation::solve && task.order() >= 1 &&
           task.order() <= gpu::kCheckedThreadOrder;
  }

  void run_checked_pass(const Task<T>& task) override {
    gpu::eliminate_and_check_by_threads(backend_, task);
  }

  void equilibrate(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) override {
    gpu::check(backend_, gpu::Pass::equilibrate, task, equilibrated);
  }

  void verify(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) override {
    gpu::check(backend_, gpu::Pass::verify, task, equilibrated);
  }

  [[nodiscard]] Workers careful_workers(int order) const override {
    return gpu::careful_workers<T>(backend_, order);
  }

  void decide(const Task<T>& task, std::byte* workspaces) override {
    gpu::decide(backend_, task, workspaces);
  }

 private:
  cuda::Backend& backend_;
};

}  // namespace

template <class T>
std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend& backend) {
  return std::make_unique<CudaSteps<T>>(backend);
}

#define PIVOTRY_INSTANTIATE(T) template std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched
