// What tests need from the machine: a GPU and the real data, either of which may be missing.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "pivotry/context.hpp"
#include "support/data.hpp"

namespace pivotry::test {

/// Where a test runs. `cuda_portable` forces the kernels that GPUs before Hopper take.
enum class Target : std::uint8_t { cpu, cuda, cuda_portable };

std::string to_string(Target target);
Context make_context(Target target, const ContextOptions& options = {});
/// One context for each target and process, since a GPU is slow to start.
Context& shared_context(Target target);

/// For SetUp(). With no GPU it skips the test, or fails it if PIVOTRY_REQUIRE_GPU=1.
void require_gpu();

/// A fixture whose tests run on each target that PIVOTRY_TEST_ON names.
class OnTarget : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;
  static Context& context() { return shared_context(GetParam()); }
};

#define PIVOTRY_TEST_ON(fixture, ...)                                 \
  INSTANTIATE_TEST_SUITE_P(On, fixture, testing::Values(__VA_ARGS__), \
                           [](const auto& test) { return pivotry::test::to_string(test.param); })

#define PIVOTRY_TEST_ON_EVERY_TARGET(fixture)                                       \
  PIVOTRY_TEST_ON(fixture, pivotry::test::Target::cpu, pivotry::test::Target::cuda, \
                  pivotry::test::Target::cuda_portable)

#define PIVOTRY_SKIP_WITHOUT_DATA(relative)                         \
  if (!std::filesystem::exists(pivotry::test::data_path(relative))) \
  GTEST_SKIP() << pivotry::test::data_path(relative) << " is missing; set PIVOTRY_TEST_DATA"

}  // namespace pivotry::test
