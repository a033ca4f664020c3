// Messages between the blocks of a cluster, which came with sm_90. For older targets they compile
// to a trap, which max_cluster_blocks() keeps from ever running.
#pragma once

#include <cstdint>

#if __CUDA_ARCH__ >= 900
#define PIVOTRY_HOPPER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define PIVOTRY_HOPPER_ASM(...) __trap()
#endif

// The linter sees only the trap, so not what the assembly reads and writes.
// NOLINTBEGIN(misc-const-correctness, readability-*, bugprone-infinite-loop)
namespace pivotry::cuda {

/// The two halves of a barrier over every thread of the cluster. What any thread wrote before it
/// arrived, all threads see after they wait.
__device__ inline void cluster_arrive() {
  PIVOTRY_HOPPER_ASM("barrier.cluster.arrive.release;" :: : "memory");
}

__device__ inline void cluster_wait() {
  PIVOTRY_HOPPER_ASM("barrier.cluster.wait.acquire;" :: : "memory");
}

/// Counts the bytes that other blocks of the cluster send to this one. A round of messages costs
/// one trip between multiprocessors, with none of the memory fences of a cluster barrier.
class Doorbell {
 public:
  /// For one thread, and a cluster barrier must follow before anything is sent.
  __device__ void initialize() {
    PIVOTRY_HOPPER_ASM("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(local(this)) : "memory");
  }

  /// For one thread, once in each round, before or after the bytes start to arrive.
  __device__ void expect([[maybe_unused]] unsigned bytes) {
    PIVOTRY_HOPPER_ASM("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(local(this)),
                       "r"(bytes) : "memory");
  }

  /// Writes `packet` to `block`'s copy of the shared variable `place`, and rings its copy of this.
  __device__ void send([[maybe_unused]] uint4 packet, [[maybe_unused]] int block,
                       [[maybe_unused]] uint4* place) {
    PIVOTRY_HOPPER_ASM(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%1, %2, %3, %4}, "
        "[%5];" ::"r"(remote(place, block)),
        "r"(packet.x), "r"(packet.y), "r"(packet.z), "r"(packet.w),
        "r"(remote(this, block)) : "memory");
  }

  /// Waits for all the bytes of a round. Rounds count from 0.
  __device__ void wait([[maybe_unused]] unsigned round) {
    for (unsigned arrived = 0; arrived == 0;) {
      PIVOTRY_HOPPER_ASM(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; "
          "selp.u32 %0, 1, 0, p; }" : "=r"(arrived) : "r"(local(this)),
          "r"(round % 2) : "memory");
    }
  }

 private:
  __device__ static unsigned local(const void* shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
  }

  __device__ static unsigned remote(const void* shared, [[maybe_unused]] int block) {
    unsigned address = local(shared);
#if __CUDA_ARCH__ >= 900
    asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
#endif
    return address;
  }

  [[maybe_unused]] std::uint64_t state_;
};

}  // namespace pivotry::cuda
// NOLINTEND(misc-const-correctness, readability-*, bugprone-infinite-loop)
