// Each GPU takes the kernels that cost it the fewest instructions.
#include "cuda/architecture.hpp"

#include "core/dispatch.hpp"
#include "gf2/matrix/cuda/bit_product.hpp"
#include "paths/floyd/cuda/code_width.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using cuda::Architecture;
using gf2::gpu::BitProduct;
using paths::Arithmetic;

struct Choice {
  Architecture architecture;
  Arithmetic for_short_paths;
  BitProduct product;
};

constexpr Choice kChoices[] = {
    {{75, 75}, Arithmetic::code32, BitProduct::masking},
    {{80, 80}, Arithmetic::code32, BitProduct::counting},
    {{86, 86}, Arithmetic::code32, BitProduct::counting},
    {{89, 89}, Arithmetic::code32, BitProduct::counting},
    {{90, 90}, Arithmetic::code16, BitProduct::counting},
    {{100, 100}, Arithmetic::code16, BitProduct::masking},
    {{120, 120}, Arithmetic::code16, BitProduct::masking},
    // A build for an earlier card, which runs by its PTX.
    {{75, 90}, Arithmetic::code32, BitProduct::masking},
    {{80, 90}, Arithmetic::code32, BitProduct::counting},
    {{80, 120}, Arithmetic::code32, BitProduct::masking},
    {{90, 120}, Arithmetic::code16, BitProduct::masking},
};

TEST(Architecture, ChoosesTheKernels) {
  for (const auto& [architecture, for_short_paths, product] : kChoices) {
    SCOPED_TRACE(testing::Message() << architecture.ptx << " on " << architecture.card);
    EXPECT_EQ(gf2::gpu::cheapest_bit_product(architecture), product);
    EXPECT_EQ(paths::gpu::cheapest_arithmetic(Arithmetic::code16, architecture), for_short_paths);
    for (const Arithmetic other :
         {Arithmetic::code32, Arithmetic::positive, Arithmetic::plain, Arithmetic::careful}) {
      EXPECT_EQ(paths::gpu::cheapest_arithmetic(other, architecture), other);
    }
  }
}

using RunningArchitecture = OnTarget;
PIVOTRY_TEST_ON(RunningArchitecture, Target::cuda, Target::cuda_portable);

TEST_P(RunningArchitecture, IsTheCardsUnlessATestForcesTheOldest) {
  core::Backend& backend = core::Backend::of(context());
  Architecture found{};
  backend.run([&] {
    found = core::dispatch(
        backend, [] { return Architecture{}; }, [](auto& gpu) { return architecture_of(gpu); });
  });
  const int card = GetParam() == Target::cuda ? system_info().gpus.at(0).compute_capability : 75;
  EXPECT_EQ(found.card, card);
  EXPECT_GE(found.ptx, 75);
  EXPECT_LE(found.ptx, card);
}

}  // namespace
}  // namespace pivotry::test
