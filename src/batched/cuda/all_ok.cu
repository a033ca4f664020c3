// Looks through a batch's statuses for one that is not ok.
#include <algorithm>
#include <span>

#include "batched/all_ok.hpp"
#include "core/block.hpp"
#include "core/buffer.hpp"
#include "cuda/launch.cuh"

namespace pivotry::batched::gpu {
namespace {

// Every thread that writes the flag writes the same value.
__global__ void flag_trouble(const Status* statuses, Index count, int* flag) {
  const Index stride = Index{gridDim.x} * blockDim.x;
  bool found = false;
  for (Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    found |= statuses[i] != Status::ok;
  }
  if (found) *flag = 1;
}

}  // namespace

bool all_ok(cuda::Backend& backend, std::span<const Status> statuses) {
  constexpr int kThreads = 256;
  const Index count = std::ssize(statuses);
  const Index blocks =
      std::clamp<Index>(core::divide_up(count, kThreads), 1, 8 * backend.limits().multiprocessors);
  const core::Buffer<int> flag(backend, 1);
  cuda::check(cudaMemsetAsync(flag.data(), 0, sizeof(int), backend.stream()), "clearing a flag");
  cuda::launch(backend, "flag_trouble", flag_trouble, {blocks, kThreads}, statuses.data(), count,
               flag.data());
  return flag.to_host().front() == 0;
}

}  // namespace pivotry::batched::gpu
