// A GPU that cannot run a job is refused before the job starts, and an automatic context then takes
// the CPU and says why.
#include "faults/unfit_gpu.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "core/cards.hpp"
#include "core/placement.hpp"
#include "pivotry/pivotry.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using core::Placement;

Notes run_long_job(Context& context, bool needs_cublas = false) {
  Placement placement(context);
  if (needs_cublas) placement.expect_cublas();
  placement.run([](const cost::Processor& on) { return on.is_gpu ? 1.0 : 100.0; }, [](Context&) {});
  return placement.finish();
}

class UnfitGpu : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }
  void TearDown() override { machine_lacks = {}; }

  static void expect_refusal(const Lacks& lacks, const std::vector<std::string>& phrases) {
    const GpuInfo card = system_info().gpus.at(0);
    const std::string name = fmt::format("cuda:0 ({}, sm_{})", card.name, card.compute_capability);
    machine_lacks = lacks;
    expect_error<DeviceError>(name, [] { return Context(Device::cuda()); });
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);

    Context automatic = Context::automatic();
    Context first_usable;
    for (Context* const context : {&automatic, &first_usable}) {
      const Notes notes = run_long_job(*context);
      EXPECT_EQ(notes.device, Device::cpu());
      ASSERT_EQ(notes.warnings.size(), 1U);
      EXPECT_THAT(notes.warnings[0].message, testing::HasSubstr(name));
      for (const std::string& phrase : phrases) {
        EXPECT_THAT(notes.warnings[0].message, testing::HasSubstr(phrase));
      }
    }

    machine_lacks = {};
    EXPECT_EQ(run_long_job(automatic).device, Device::cuda());
  }

  static std::string rebuild() {
    return fmt::format("rebuild with {} in CMAKE_CUDA_ARCHITECTURES",
                       system_info().gpus.at(0).compute_capability);
  }
};

TEST_F(UnfitGpu, TheBuildHasNoCodeForIt) {
  for (const cudaError_t error :
       {cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction}) {
    expect_refusal({.code = error}, {"for the architectures", "has no code for it", rebuild()});
  }
}

TEST_F(UnfitGpu, ItsDriverIsTooOldForThePtx) {
  expect_refusal({.code = cudaErrorUnsupportedPtxVersion},
                 {"only PTX", "update the driver", rebuild()});
}

TEST_F(UnfitGpu, ItsDriverCompilesNoPtx) {
  for (const cudaError_t error : {cudaErrorJitCompilerNotFound, cudaErrorJitCompilationDisabled}) {
    expect_refusal({.code = error}, {"only PTX", rebuild()});
  }
}

TEST_F(UnfitGpu, ItHasNoMemoryPools) {
  expect_refusal({.memory_pools = true}, {"memory pools"});
}

[[noreturn]] void report_job_without_cublas() {
  machine_lacks.cublas = true;
  Context context = Context::automatic();
  Placement::state_of(context).card = cost::Processor::gpu(kH100);
  const Notes notes = run_long_job(context, true);
  fmt::print(stderr, "{}: {}\n", to_string(notes.device), notes.warnings.at(0).message);
  // Other jobs do without it.
  std::_Exit(run_long_job(context).device.is_cuda() == (cuda_device_count() > 0) ? 0 : 1);
}

// In a new process, since cuBLAS stays open once any test has used it.
TEST(MissingCublas, LeavesAJobThatNeedsItToTheCpu) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(report_job_without_cublas(), testing::ExitedWithCode(0),
              "cpu: using the CPU.*could not load libcublas");
}

}  // namespace
}  // namespace pivotry::test
