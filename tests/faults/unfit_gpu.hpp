// What the stand-ins of failing_gpu.cpp pretend that this machine lacks.
#pragma once

#include <cuda_runtime_api.h>

namespace pivotry::test {

struct Lacks {
  cudaError_t code = cudaSuccess;  ///< What loading any kernel returns.
  bool memory_pools = false;
  bool cublas = false;
};

/// Change it only while no job runs.
inline Lacks machine_lacks;

}  // namespace pivotry::test
