// Kernels for stays_in_registers.cmake: every routine in double complex, at each order up to 5.
#include <cuComplex.h>

#include "tiny/routines.hpp"

// NOLINTBEGIN(misc-use-internal-linkage): nothing here uses the kernels, which must still be
// compiled.
namespace pivotry::test {

template <int kN, Routine kRoutine>
__global__ void in_registers(const TinyProblem* problems, TinyAnswer* answers) {
  run_routine<cuDoubleComplex, kN, kRoutine>(problems[threadIdx.x], answers[threadIdx.x]);
}

// Entries that are computed on demand, in a loop.
__global__ void from_accessor(double* sums, int terms) {
  for (int term = 0; term < terms; ++term) {
    const auto entry = [x = sums[threadIdx.x]](int i, int j) {
      return make_cuDoubleComplex(1 / (x + i + j), x * (i - j));
    };
    sums[threadIdx.x] += tiny::determinant<5>(entry).x;
  }
}

template <int... kOrders>
const void* any_kernel(Routine routine, int order) {
  return for_routine(routine, [&](auto known) {
    const void* const kernels[] = {
        reinterpret_cast<const void*>(in_registers<kOrders, decltype(known)::value>)...};
    return kernels[order - 1];
  });
}

template const void* any_kernel<1, 2, 3, 4, 5>(Routine, int);

}  // namespace pivotry::test
// NOLINTEND(misc-use-internal-linkage)
