// The header takes the types that users of CUDA hold, with no casts, on the host and the device.
#include <cuComplex.h>
#include <thrust/complex.h>

#include <cuda/std/complex>

#include "support/environment.hpp"
#include "tiny/holders.hpp"
#include "tiny/managed.cuh"

namespace pivotry::test {
namespace {

class TinyCudaHolders : public OnTarget {};
PIVOTRY_TEST_ON(TinyCudaHolders, Target::cpu, Target::cuda);

template <class T>
__global__ void use_on_device(Holders<T>* holders) {
  use_holders(*holders);
}

template <class T, class Std>
void expect_holders_work(Target target) {
  Holders<T> holders;
  HolderJudge<Std>::fill(holders);
  if (target == Target::cpu) {
    use_holders(holders);
  } else {
    const auto managed = make_managed<Holders<T>>(1);
    managed[0] = holders;
    use_on_device<<<1, 1>>>(managed.get());
    finish_kernel();
    holders = managed[0];
  }
  HolderJudge<Std>::judge(holders);
}

template <class R, class CuComplex>
void expect_each_type_works(Target target) {
  expect_holders_work<R, R>(target);
  expect_holders_work<CuComplex, std::complex<R>>(target);
  expect_holders_work<::cuda::std::complex<R>, std::complex<R>>(target);
  expect_holders_work<thrust::complex<R>, std::complex<R>>(target);
  expect_holders_work<std::complex<R>, std::complex<R>>(target);
}

TEST_P(TinyCudaHolders, SinglePrecision) {
  expect_each_type_works<float, cuFloatComplex>(GetParam());
}

TEST_P(TinyCudaHolders, DoublePrecision) {
  expect_each_type_works<double, cuDoubleComplex>(GetParam());
}

}  // namespace
}  // namespace pivotry::test
