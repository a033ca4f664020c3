// The double-precision tensor-core product, and what stands in for it on older GPUs.
#pragma once

#include "cuda/warp.cuh"

// The linter sees only the last branch.
// NOLINTBEGIN(readability-non-const-parameter)
namespace pivotry::cuda {

/// C (16 × 8) += A (16 × 4) · B (4 × 8), for a whole warp. With g = lane / 4 and t = lane % 4, a
/// lane holds A(g, t) and A(g + 8, t); B(t, g); and C(g, 2t), C(g, 2t + 1), C(g + 8, 2t), C(g + 8,
/// 2t + 1).
__device__ inline void tensor_multiply_add(double a_upper, double a_lower, double b,
                                           double (&c)[4]) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
      "{%0, %1, %2, %3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a_upper), "d"(a_lower), "d"(b));
#elif __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a_upper), "d"(a_lower), "d"(b));
#else
#pragma unroll 1
  for (int k = 0; k < 4; ++k) {
    const int of_row = lane_id() / 4 * 4 + k;
    const int of_column = lane_id() % 4 * 8 + k;
    const double left[] = {shuffle(a_upper, of_row), shuffle(a_lower, of_row)};
    const double right[] = {shuffle(b, of_column), shuffle(b, of_column + 4)};
#pragma unroll
    for (int e = 0; e < 4; ++e) c[e] = fma(left[e / 2], right[e % 2], c[e]);
  }
#endif
}

}  // namespace pivotry::cuda
// NOLINTEND(readability-non-const-parameter)
