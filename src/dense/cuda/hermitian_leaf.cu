// A diagonal block in Cholesky's form, in one block's registers and in double precision.
#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "dense/cuda/leaf.hpp"
#include "dense/cuda/native.cuh"
#include "dense/cuda/team/hermitian_rows.cuh"

namespace pivotry::dense::gpu {
namespace {

template <class T>
__global__ void __launch_bounds__(team::kMostThreads, 1)
    eliminate_hermitian(const Block<T> a, const int first, Pivot<T>* const pivots,
                        T* const reciprocals) {
  using W = core::Wide<T>;
  using Rows = team::HermitianRows<W, kMaxLeafWidth, kMaxLeafWidth>;
  __shared__ typename Rows::Shared shared;
  const int n = static_cast<int>(a.rows);
  Rows rows(shared, n, [&](int j) { return j < n; }, [&](int i, int j) { return &a(i, j); });
  rows.eliminate();
  rows.store([&](int i, int j, W upper, W lower) {
    if (j >= n) return;
    a(i, j) = core::convert<T>(upper);
    if (j > i) {
      a(j, i) = core::convert<T>(lower);
    } else {
      pivots[first + i] = {core::convert<T>(upper), first + i};
      reciprocals[first + i] = core::convert<T>(W(shared.reciprocals[i]));
    }
  });
}

}  // namespace

template <class T>
void eliminate_hermitian_leaf(cuda::Backend& backend, Block<T> a, Range leaf, Pivot<T>* pivots,
                              T* reciprocals) {
  cuda::launch(backend, "eliminate_hermitian", eliminate_hermitian<Native<T>>,
               {1, team::kMostThreads}, native(a(leaf, leaf)), static_cast<int>(leaf.first),
               native(pivots), reinterpret_cast<Native<T>*>(reciprocals));
}

#define PIVOTRY_INSTANTIATE(T) \
  template void eliminate_hermitian_leaf(cuda::Backend&, Block<T>, Range, Pivot<T>*, T*);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
