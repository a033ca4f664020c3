// Where a driver's job runs, and what it says of that.
#include "core/placement.hpp"

#include <gmock/gmock.h>

#include "core/backend.hpp"
#include "core/cards.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using core::Placement;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

double long_on_cpu(const cost::Processor& processor) {
  return processor.is_gpu ? 1 : 100;
}

auto says(const std::string& text) {
  return ElementsAre(Field(&Warning::message, HasSubstr(text)));
}

Notes run(Context& context, const Placement::Job& job = [](Context&) {}) {
  Placement placement(context);
  placement.run(long_on_cpu, job);
  return placement.finish();
}

template <class Exception>
void fail_on_gpu(Context& context) {
  if (context.device().is_cuda()) throw Exception("the cause");
}

TEST(Placement, ALongJobTakesTheGpuIfThereIsOne) {
  const Device best = cuda_device_count() > 0 ? Device::cuda() : Device::cpu();
  Context context = Context::automatic();
  std::vector<Device> used;
  const Notes notes = run(context, [&](Context& chosen) { used.push_back(chosen.device()); });
  EXPECT_EQ(used, std::vector{best});
  EXPECT_EQ(notes.device, best);
  EXPECT_EQ(context.last_device(), best);
  EXPECT_EQ(context.device(), Device::cpu());
  EXPECT_TRUE(notes.warnings.empty());
}

TEST(Placement, ANamedDeviceOverridesTheSizeOfTheJob) {
  Context context(Device::cpu(), {.threads = 3});
  int threads = 0;
  EXPECT_EQ(run(context, [&](Context& chosen) { threads = chosen.threads(); }).device,
            Device::cpu());
  EXPECT_EQ(threads, 3);
}

TEST(Placement, TheRealCardDecides) {
  Context context = Context::automatic({.threads = 16});
  Placement::state_of(context).card = cost::Processor::gpu(kRtx3060);
  Placement placement(context);
  placement.run([](const cost::Processor& on) { return cost::Stack{.order = 20'000}.seconds(on); },
                [](Context&) {});
  const Notes notes = placement.finish();
  EXPECT_EQ(notes.device, Device::cpu());
  EXPECT_TRUE(notes.warnings.empty());
}

TEST(Placement, AGpuThatDoesNotStartLeavesTheJobToTheCpuAndSaysWhy) {
  if (cuda_device_count() > 0) GTEST_SKIP() << "this machine's GPU starts";
  Context context = Context::automatic();
  Placement::state_of(context).card = cost::Processor::gpu(kH100);
  std::vector<Warning> heard;
  context.on_warning([&](const Warning& warning) { heard.push_back(warning); });
  const Notes notes = run(context);
  EXPECT_EQ(notes.device, Device::cpu());
  EXPECT_THAT(notes.warnings, says("cannot use cuda:0"));
  EXPECT_THAT(heard, says("cannot use cuda:0"));
}

TEST(Placement, WhatADriverHoldsTheCpuCannotHave) {
  Context context(Device::cpu(), {.host_budget = {.limit = 1000, .held = 100}});
  Placement placement(context);
  placement.budget().take("the answer", 300);
  EXPECT_THROW(placement.budget().require("more", 601), MemoryError);
  std::size_t allowed = 0;
  placement.run_at_home([&](Context& cpu) { allowed = core::Backend::of(cpu).allowed_bytes(); });
  EXPECT_EQ(allowed, 600U);
}

class GpuPlacement : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }
};

TEST_F(GpuPlacement, AJobThatDoesNotFitMovesToTheCpuWithAWarning) {
  Context context = Context::automatic();
  const Notes notes = run(context, fail_on_gpu<MemoryError>);
  EXPECT_EQ(notes.device, Device::cpu());
  EXPECT_THAT(notes.warnings, says("the cause"));
}

TEST_F(GpuPlacement, AJobNeverMovesFromANamedGpu) {
  Context context(Device::cuda());
  EXPECT_THROW(run(context, fail_on_gpu<MemoryError>), MemoryError);
}

TEST_F(GpuPlacement, AJobThatFailedMidwayIsNotRunAgain) {
  Context context = Context::automatic();
  EXPECT_THROW(run(context, fail_on_gpu<DeviceError>), DeviceError);
}

}  // namespace
}  // namespace pivotry::test
