// What --device auto does.
#include "cli/workspace.hpp"
#include "core/dispatch.hpp"
#include "pivotry/error.hpp"
#include "run_job.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

const cli::Workload kLargeJob{.activity = "working", .repays_gpu = cli::repays_gpu_by_cost(1e18)};

using DeviceChoice = CommandTest;

TEST_F(DeviceChoice, MoreThreadsKeepLargerJobsOnTheCpu) {
  EXPECT_FALSE(cli::repays_gpu_by_cost(1e8)(1));
  EXPECT_TRUE(cli::repays_gpu_by_cost(1e12)(1));
  EXPECT_FALSE(cli::repays_gpu_by_cost(1e12)(1024));
}

TEST_F(DeviceChoice, ALongCopyKeepsAJobOnTheCpu) {
  EXPECT_TRUE(cli::repays_gpu_by_cost(1e11, 1e9)(1));
  EXPECT_FALSE(cli::repays_gpu_by_cost(1e11, 1e11)(1));
}

TEST_F(DeviceChoice, ASmallJobNeverLooksForTheDriver) {
  write("a.txt", "2\n");
  const auto looks_for_driver = [&](const Words& call) {
    Launch traced = launch(call);
    traced.environment = {"LD_DEBUG=libs"};
    return Process(traced).wait().errors.find("libcuda.so") != std::string::npos;
  };
  EXPECT_FALSE(looks_for_driver({"inv", "a.txt"}));
  EXPECT_EQ(looks_for_driver({"info"}), core::kCudaBuilt);
  EXPECT_EQ(run_json({"inv", "a.txt"}).text("/device"), "cpu");
}

TEST_F(DeviceChoice, ALargeJobTakesTheGpuIfThereIsOne) {
  const Device best = cuda_device_count() > 0 ? Device::cuda() : Device::cpu();
  cli::Report report;
  std::vector<Device> used;
  cli::run_job({}, kLargeJob, report,
               [&](Context& context, const Progress&) { used.push_back(context.device()); });
  EXPECT_EQ(used, std::vector{best});
  EXPECT_EQ(report.device, best);
  EXPECT_EQ(report.warnings, Words{});
}

TEST_F(DeviceChoice, TheOptionsOverrideTheSizeOfTheJob) {
  cli::Report report;
  int threads = 0;
  cli::run_job({.device = Device::cpu(), .threads = 3}, kLargeJob, report,
               [&](Context& context, const Progress&) { threads = context.threads(); });
  EXPECT_EQ(report.device, Device::cpu());
  EXPECT_EQ(threads, 3);
}

class GpuChoice : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }

  template <class Exception>
  static void fail_on_gpu(Context& context, const Progress& /*progress*/) {
    if (context.device().is_cuda()) throw Exception("the cause");
  }

  cli::Report report;
};

TEST_F(GpuChoice, AJobThatDoesNotFitMovesToTheCpuWithAWarning) {
  cli::run_job({}, kLargeJob, report, fail_on_gpu<MemoryError>);
  EXPECT_EQ(report.device, Device::cpu());
  EXPECT_THAT(report.warnings, testing::ElementsAre(HasSubstr("the cause")));
}

TEST_F(GpuChoice, AJobNeverMovesFromAChosenGpu) {
  EXPECT_THROW(
      cli::run_job({.device = Device::cuda()}, kLargeJob, report, fail_on_gpu<MemoryError>),
      MemoryError);
}

TEST_F(GpuChoice, AJobThatFailedMidwayIsNotRunAgain) {
  EXPECT_THROW(cli::run_job({}, kLargeJob, report, fail_on_gpu<DeviceError>), DeviceError);
}

}  // namespace
}  // namespace pivotry::test
