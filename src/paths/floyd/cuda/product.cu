// The product kernels, for each algebra that a plan can ask for.
#include "paths/floyd/cuda/product.cuh"

namespace pivotry::paths::gpu {

template <class T>
void pack(cuda::Backend& backend, const Tables<T>& tables, const Snapshots<T>& snapshots,
          const Plan<T>& plan, const Packed& packed, bool skip) {
  // The words do not depend on whether the product records.
  with_algebra<false>(plan, [&]<class Algebra>(const Algebra& algebra) {
    cuda::launch(backend, "pack_snapshots", pack_snapshots<Algebra>,
                 {2 * packed.groups * kChunks, kProductThreads}, algebra, snapshots, packed,
                 tables.distances.transposed, skip);
  });
}

template <class T>
void update(cuda::Backend& backend, const Tables<T>& tables, const Snapshots<T>& snapshots,
            const Plan<T>& plan, const Packed& packed, Range next, Part part) {
  const auto launch = [&](const auto& algebra) {
    launch_product(backend, algebra, tables, snapshots, packed, next, part);
  };
  if (tables.record == Record::nothing) {
    with_algebra<false>(plan, launch);
  } else {
    with_algebra<true>(plan, launch);
  }
}

#define PIVOTRY_INSTANTIATE(T)                                                                \
  template void pack(cuda::Backend&, const Tables<T>&, const Snapshots<T>&, const Plan<T>&,   \
                     const Packed&, bool);                                                    \
  template void update(cuda::Backend&, const Tables<T>&, const Snapshots<T>&, const Plan<T>&, \
                       const Packed&, Range, Part);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::gpu
