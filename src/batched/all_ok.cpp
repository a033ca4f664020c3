#include "batched/all_ok.hpp"

#include <algorithm>

namespace pivotry::batched {

bool all_ok(core::Backend& backend, std::span<const Status> statuses) {
  return core::dispatch(
      backend,
      [&] { return std::ranges::all_of(statuses, [](Status s) { return s == Status::ok; }); },
      [&](auto& cuda_backend) { return gpu::all_ok(cuda_backend, statuses); });
}

}  // namespace pivotry::batched
