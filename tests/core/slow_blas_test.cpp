// A user's program, with a main() of its own, on a processor that OpenBLAS does not recognise.
// CTest has OpenBLAS load its fallback kernel, and the program hides that this was asked for.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "core/blas_runtime.hpp"
#include "pivotry/pivotry.hpp"

namespace pivotry::test {
namespace {

// After OpenBLAS has loaded, and before the library's own initializers.
[[gnu::constructor(101)]] void hide_the_request() {
  unsetenv("OPENBLAS_CORETYPE");
}

TEST(SlowBlas, IsCuredBeforeMain) {
  const BlasInfo blas = core::blas_info();
  EXPECT_EQ(blas.better_kernel, "") << blas.kernel;
  EXPECT_EQ(std::getenv("OPENBLAS_CORETYPE"), nullptr);

  constexpr Index kOrder = 700;  // Several of the BLAS's blocks, whose sizes came with the kernel.
  std::vector<double> a(kOrder * kOrder);
  std::mt19937 random(1);
  for (double& entry : a) entry = std::normal_distribution<double>()(random);
  Context context(Device::cpu());
  EXPECT_EQ(invert(context, MatrixView(a.data(), kOrder, kOrder)).status, Status::ok);
}

}  // namespace
}  // namespace pivotry::test
