// Ownership of the CUDA runtime's handles.
#pragma once

#include <memory>
#include <type_traits>

#include "cuda/check.hpp"

namespace pivotry::cuda {

template <auto kDestroy>
struct Destroy {
  void operator()(auto* handle) const noexcept { discard(kDestroy(handle)); }
};

template <class Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<kDestroy>>;

/// For ordering only: it keeps no time.
inline Owned<cudaEvent_t, cudaEventDestroy> create_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return Owned<cudaEvent_t, cudaEventDestroy>(event);
}

}  // namespace pivotry::cuda
