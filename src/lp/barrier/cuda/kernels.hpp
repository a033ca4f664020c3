// The launches of the sparse Cholesky factor. A block takes one task, and one launch all of them.
#pragma once

#include "cuda/backend.hpp"
#include "lp/barrier/cholesky/view.hpp"

namespace pivotry::lp::barrier::gpu {

inline void fill_bytes(cuda::Backend& backend, void* data, int byte, std::size_t bytes) {
  cuda::check(cudaMemsetAsync(data, byte, bytes, backend.stream()), "filling an array");
}

void factor(cuda::Backend& backend, const FactorView& view);
void solve(cuda::Backend& backend, const FactorView& view, const double* b, double* x);

}  // namespace pivotry::lp::barrier::gpu
