#include <algorithm>

#include "core/block.hpp"
#include "core/buffer.hpp"
#include "cuda/launch.cuh"
#include "stack/items.hpp"

namespace pivotry::stack::gpu {
namespace {

constexpr int kThreads = 256;

// Entry 0 of the list counts the troubles, also those that it has no room for.
__global__ void list_troubles(const Status* statuses, const double* rcond, Index count,
                              Finding* list, Index room) {
  const Index stride = Index{gridDim.x} * blockDim.x;
#pragma unroll 8
  for (Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    const auto status =
        static_cast<Status>(__ldg(reinterpret_cast<const unsigned char*>(statuses + i)));
    if (status == Status::ok) continue;
    const auto at =
        static_cast<Index>(atomicAdd(reinterpret_cast<unsigned long long*>(&list->item), 1));
    if (at < room) list[1 + at] = {i, status, rcond == nullptr ? NAN : rcond[i], NAN};
  }
}

__global__ void move_words(const Index* items, Index count, Index words, unsigned* all,
                           unsigned* some, bool is_back) {
  const Index e = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (e >= count * words) return;
  unsigned& place = all[items[e / words] * words + e % words];
  (is_back ? place : some[e]) = is_back ? some[e] : place;
}

template <class T>
std::vector<T> to_host(cuda::Backend& backend, std::span<T> from) {
  std::vector<T> to(from.size());
  const std::size_t bytes = from.size_bytes();
  backend.copy({to.data(), bytes, from.data(), bytes, bytes, 1});
  return to;
}

}  // namespace

// The usual few troubles spare the statuses their way to the host.
std::vector<Finding> list_findings(cuda::Backend& backend, const batched::Findings& findings,
                                   std::span<double> rconds) {
  if (rconds.empty()) {
    const Index count = std::ssize(findings.status);
    const Index room = count / 64;
    const core::Buffer<Finding> list(backend, 1 + room);
    cuda::check(cudaMemsetAsync(list.data(), 0, sizeof(Finding), backend.stream()),
                "clearing a list");
    cuda::launch(
        backend, "list_troubles", list_troubles,
        {std::min<Index>(core::divide_up(count, kThreads), 8 * backend.limits().multiprocessors),
         kThreads},
        findings.status.data(), findings.rcond.empty() ? nullptr : findings.rcond.data(), count,
        list.data(), room);
    const Index troubles = to_host<Finding>(backend, {list.data(), 1}).front().item;
    if (troubles <= room) {
      std::vector<Finding> found = to_host(backend, std::span(list.data() + 1, troubles));
      std::ranges::sort(found, {}, &Finding::item);
      return found;
    }
  }
  std::vector<Status> status = to_host(backend, findings.status);
  std::vector<double> rcond = to_host(backend, findings.rcond);
  std::vector<double> residual = to_host(backend, findings.residual);
  return stack::list_findings({status, rcond, residual}, rconds);
}

void move_items(cuda::Backend& backend, std::span<const Index> items, std::size_t bytes, void* all,
                void* some, bool is_back) {
  const core::Buffer<Index> there(backend, items);
  const auto words = static_cast<Index>(bytes / sizeof(unsigned));
  cuda::launch(backend, "move_words", move_words,
               {core::divide_up(std::ssize(items) * words, kThreads), kThreads}, there.data(),
               std::ssize(items), words, static_cast<unsigned*>(all), static_cast<unsigned*>(some),
               is_back);
}

}  // namespace pivotry::stack::gpu
