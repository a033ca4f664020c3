// A load for data that streams past.
#pragma once

namespace pivotry::cuda {

/// The caches evict what this reads first, so a matrix passes through them and its vector stays.
template <class T>
__device__ T read_once(const T* from) {
#ifdef __CUDA_ARCH__  // clang's host pass has no __ldcs.
  return __ldcs(from);
#else
  return *from;
#endif
}

}  // namespace pivotry::cuda
