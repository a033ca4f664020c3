// What the driver for null spaces does when it chooses the device.
#include <gmock/gmock.h>

#include "gf2/matrices.hpp"
#include "pivotry/error.hpp"
#include "pivotry/gf2.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using NullspaceDriver = OnTarget;
PIVOTRY_TEST_ON(NullspaceDriver, Target::cuda);

TEST_P(NullspaceDriver, TheCpuGoesOnFromTheLatestCheckpointOfAGpuThatRanOutOfMemory) {
  const BitMatrix a = sieve_matrix(80'000, 50, 1);
  Context automatic = Context::automatic({.threads = 1});
  std::vector<double> on_gpu;
  std::vector<double> on_cpu;
  bool has_saved = false;
  const auto progress = [&](double fraction) {
    const bool is_gpu = automatic.last_device().is_cuda();
    if (is_gpu && has_saved && on_gpu.back() > 0.2) throw MemoryError("the cause");
    (is_gpu ? on_gpu : on_cpu).push_back(fraction);
    return true;
  };
  const gf2::NullspaceResult result =
      gf2::nullspace(automatic, a.pattern(),
                     {.progress = progress,
                      .save = [&](auto /*checkpoint*/) { has_saved = true; },
                      .save_seconds = 0});
  ASSERT_FALSE(on_cpu.empty());
  EXPECT_GT(on_cpu.front(), 0.2);
  EXPECT_EQ(result.notes.device, Device::cpu());
  EXPECT_THAT(result.notes.warnings, testing::ElementsAre(testing::Field(
                                         &Warning::message, testing::HasSubstr("the cause"))));
  EXPECT_EQ(result.vectors, gf2::nullspace(context(), a.pattern()).vectors);
}

}  // namespace
}  // namespace pivotry::test
