// The entry-by-entry passes on the GPU.
#include <bit>

#include "core/scalar_types.hpp"
#include "cuda/complex.cuh"
#include "cuda/launch.cuh"
#include "dense/cuda/passes.hpp"

namespace pivotry::dense::gpu {
namespace {

constexpr int kThreads = 256;

template <class Pass>
__global__ void __launch_bounds__(kThreads) visit_entries(const Pass pass) {
  const Index e = Index{blockIdx.x} * kThreads + threadIdx.x;
  if (e < pass.to.rows * pass.to.columns) pass(e / pass.to.columns, e % pass.to.columns);
}

}  // namespace

template <template <class> class Pass, class T>
void for_each_entry(cuda::Backend& backend, Pass<T> pass) {
  using Native = Pass<cuda::Native<T>>;
  cuda::launch(backend, "visit_entries", visit_entries<Native>,
               {core::divide_up(pass.to.rows * pass.to.columns, kThreads), kThreads},
               std::bit_cast<Native>(pass));
}

#define PIVOTRY_INSTANTIATE(T)                                         \
  template void for_each_entry(cuda::Backend&, SetIdentity<T>);        \
  template void for_each_entry(cuda::Backend&, TakeMagnitudes<T>);     \
  template void for_each_entry(cuda::Backend&, TakePart<T>);           \
  template void for_each_entry(cuda::Backend&, FindRounding<T>);       \
  template void for_each_entry(cuda::Backend&, JudgeResiduals<T>);     \
  template void for_each_entry(cuda::Backend&, MirrorMultipliers<T>);  \
  template void for_each_entry(cuda::Backend&, MakeHermitian<T>);      \
  template void for_each_entry(cuda::Backend&, FindAsymmetry<T>);      \
  template void for_each_entry(cuda::Backend&, TakeCholeskyFactor<T>); \
  template void for_each_entry(cuda::Backend&, TakeLuFactors<T>);      \
  template void for_each_entry(cuda::Backend&, SetDiagonal<T>);        \
  template void for_each_entry(cuda::Backend&, Conjugate<T>);          \
  template void for_each_entry(cuda::Backend&, Correct<T>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
