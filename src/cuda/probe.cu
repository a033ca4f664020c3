#include "cuda/probe.hpp"

namespace pivotry::cuda {
namespace {

__global__ void probe() {}

}  // namespace

const void* probe_kernel() {
  return reinterpret_cast<const void*>(probe);
}

}  // namespace pivotry::cuda
