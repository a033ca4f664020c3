// Words on the GPU.
#pragma once

#include "gf2/words.hpp"

namespace pivotry::gf2::gpu {

/// The order of sums over GF(2) changes no bit, so atomics keep the results repeatable.
__device__ inline void add_atomically(Word& sum, Word term) {
  atomicXor(reinterpret_cast<unsigned long long*>(&sum), term);
}

}  // namespace pivotry::gf2::gpu
