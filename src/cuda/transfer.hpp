// Copies between the host and a GPU: straight, or through a ring of pinned buffers.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

#include "core/backend.hpp"
#include "cuda/owned.hpp"

namespace pivotry::cuda {

/// Gives the transfer to the stream as it is, and does not wait for it.
void start_copy(const core::Transfer& transfer, cudaStream_t stream);

/// The driver copies pageable memory on one thread, at 7 to 12 GB/s of a link's 55. Here each of
/// several threads fills or drains one pinned slot while the link moves its other. They never wait
/// for each other, so one that loses its core delays only the chunks that it holds. The device must
/// be current in every call, and in the destructor.
class PinnedRing {
 public:
  /// Makes a large transfer between pageable memory and the device, in the stream's order. The
  /// stream is idle when it returns true or throws. It returns false, and has copied nothing, for
  /// any other transfer, or if no memory can be pinned.
  [[nodiscard]] bool try_copy(const core::Transfer& transfer, int device, cudaStream_t stream,
                              int threads);

 private:
  [[nodiscard]] bool reserve(std::size_t slots);

  Owned<void*, cudaFreeHost> memory_;
  std::size_t slots_ = 0;
  /// Each marks the end of a slot's time on the link.
  std::vector<Owned<cudaEvent_t, cudaEventDestroy>> sent_;
};

}  // namespace pivotry::cuda
