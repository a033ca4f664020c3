// Copies between the host and a GPU: straight, or through a ring of pinned buffers.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>

#include "core/backend.hpp"
#include "cuda/owned.hpp"

namespace pivotry::cuda {

/// Gives the transfer to the stream as it is, and does not wait for it.
void start_copy(const core::Transfer& transfer, cudaStream_t stream);

/// The driver copies pageable memory on one thread, at 7 to 12 GB/s of a link's 55. Here all
/// threads fill or drain one pinned buffer while the link moves another. The device must be current
/// in every call, and in the destructor.
class PinnedRing {
 public:
  /// Makes a large transfer between pageable memory and the device, in the stream's order. The
  /// stream is idle when it returns true or throws. It returns false, and has copied nothing, for
  /// any other transfer, or if no memory can be pinned.
  [[nodiscard]] bool try_copy(const core::Transfer& transfer, cudaStream_t stream, int threads);

 private:
  static constexpr std::size_t kSlots = 3;
  class Chunks;

  [[nodiscard]] bool reserve(std::size_t slot_bytes);
  void upload(const Chunks& chunks, cudaStream_t stream);
  void download(const Chunks& chunks, cudaStream_t stream);

  // Chunk i passes through slot i mod kSlots, whose event marks the end of its time on the link.
  [[nodiscard]] std::byte* slot(std::size_t chunk) const;
  void send(std::size_t chunk, const core::Transfer& transfer, cudaStream_t stream);
  void await(std::size_t chunk);

  Owned<void*, cudaFreeHost> memory_;
  std::size_t slot_bytes_ = 0;
  std::array<Owned<cudaEvent_t, cudaEventDestroy>, kSlots> sent_;
};

}  // namespace pivotry::cuda
