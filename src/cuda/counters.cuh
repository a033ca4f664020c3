// Counters in global memory, by which blocks that run at once hand each other their results.
#pragma once

namespace pivotry::cuda {

/// Publishes what the thread has written, or seen at a barrier. Returns the count before.
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes there.
__device__ inline unsigned add_and_release(unsigned* counter, unsigned amount) {
  unsigned before = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
  asm volatile("atom.add.release.gpu.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(amount)
               : "memory");
  return before;
}

__device__ inline unsigned read_and_acquire(const unsigned* counter) {
  unsigned count = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(count) : "l"(counter) : "memory");
  return count;
}

}  // namespace pivotry::cuda
