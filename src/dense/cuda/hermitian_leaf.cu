// A diagonal block in Cholesky's form, by one block with a thread for each entry.
#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "dense/cuda/leaf.hpp"
#include "dense/cuda/native.cuh"

namespace pivotry::dense::gpu {
namespace {

constexpr int kWidth = kMaxHermitianLeafWidth;

template <class T>
__global__ void __launch_bounds__(kWidth* kWidth)
    eliminate_hermitian(const Block<T> a, const int first, Pivot<T>* const pivots,
                        T* const reciprocals) {
  __shared__ T finished[kWidth][kWidth];  // Row k is written once, so a step needs one barrier.
  const int i = static_cast<int>(threadIdx.x) / kWidth;
  const int j = static_cast<int>(threadIdx.x) % kWidth;
  const bool is_inside = i < a.rows && j < a.rows;
  T entry = is_inside && i <= j ? a(i, j) : T(0);
  for (int k = 0; k < a.rows; ++k) {
    if (i == k) finished[k][j] = entry;
    __syncthreads();
    if (i <= k) continue;
    const T multiplier =
        core::times_real(core::conjugate(finished[k][i]), 1 / core::real_part(finished[k][k]));
    if (j == k) entry = multiplier;
    if (j >= i) entry = core::multiply_add(core::negate(multiplier), finished[k][j], entry);
  }
  if (!is_inside) return;
  if (i == j) {
    entry = T(core::real_part(entry));
    pivots[first + i] = {entry, first + i};
    reciprocals[first + i] = T(1 / core::real_part(entry));
  }
  a(i, j) = entry;
}

}  // namespace

template <class T>
void eliminate_hermitian_leaf(cuda::Backend& backend, Block<T> a, Range leaf, Pivot<T>* pivots,
                              T* reciprocals) {
  cuda::launch(backend, "eliminate_hermitian", eliminate_hermitian<Native<T>>, {1, kWidth * kWidth},
               native(a(leaf, leaf)), static_cast<int>(leaf.first), native(pivots),
               reinterpret_cast<Native<T>*>(reciprocals));
}

#define PIVOTRY_INSTANTIATE(T) \
  template void eliminate_hermitian_leaf(cuda::Backend&, Block<T>, Range, Pivot<T>*, T*);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
