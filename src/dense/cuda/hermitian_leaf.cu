// A diagonal block in Cholesky's form, by one block in its shared memory, in double precision.
#include <utility>

#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "dense/cuda/leaf.hpp"
#include "dense/cuda/native.cuh"
#include "dense/cuda/team/elimination.cuh"

namespace pivotry::dense::gpu {
namespace {

constexpr int kThreads = 512;

template <class T>
std::size_t shared_bytes(Index order) {
  using W = core::Wide<Native<T>>;
  return team::kFixedBytes<W> + sizeof(W) * order * team::shared_stride<W>(static_cast<int>(order));
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    eliminate_hermitian(const Block<T> a, const int first, Pivot<T>* const pivots,
                        T* const reciprocals) {
  using W = core::Wide<T>;
  const int n = static_cast<int>(a.rows);
  const auto m = team::Augmented<W>::of(team::shared_rest<W, W>(), team::shared_stride<W>(n), n);
  auto& shared = team::shared_state<team::Augmented<W>, W>();
  if (threadIdx.x == 0) shared = m;
  team::for_each_entry(
      {}, n, team::padded(n), [&](int i, int j) { return i <= j && j < n ? a(i, j) : T(0); },
      [&](int i, int j, T entry) { m[i][j] = core::convert<W>(entry); });
  __syncthreads();
  team::eliminate_hermitian_panel(shared, {0, n}, team::padded(n));
  team::for_each_entry(
      {}, n, n, [&](int i, int j) { return core::convert<T>(m[i][j]); },
      [&](int i, int j, T entry) {
        a(i, j) = entry;
        if (i != j) return;
        pivots[first + i] = {entry, first + i};
        reciprocals[first + i] = T(1 / core::real_part(entry));
      });
}

}  // namespace

template <class T>
Index max_hermitian_leaf_width(const cuda::Backend& backend) {
  Index width = kMaxLeafWidth;
  while (std::cmp_greater(shared_bytes<T>(width), backend.limits().shared_bytes_per_block))
    width /= 2;
  return width;
}

template <class T>
void eliminate_hermitian_leaf(cuda::Backend& backend, Block<T> a, Range leaf, Pivot<T>* pivots,
                              T* reciprocals) {
  cuda::launch(backend, "eliminate_hermitian", eliminate_hermitian<Native<T>>,
               {1, kThreads, shared_bytes<T>(leaf.size())}, native(a(leaf, leaf)),
               static_cast<int>(leaf.first), native(pivots),
               reinterpret_cast<Native<T>*>(reciprocals));
}

#define PIVOTRY_INSTANTIATE(T)                                      \
  template Index max_hermitian_leaf_width<T>(const cuda::Backend&); \
  template void eliminate_hermitian_leaf(cuda::Backend&, Block<T>, Range, Pivot<T>*, T*);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
