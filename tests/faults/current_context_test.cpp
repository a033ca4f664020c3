// A call leaves its thread with the CUDA context that it had, or with none. Any call to the runtime
// outside a DeviceScope gives a thread that has none GPU 0's, so one GPU is enough to find it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <thread>

#include "core/backend.hpp"
#include "cuda/driver.hpp"
#include "faults/jobs.hpp"
#include "faults/unfit_gpu.hpp"
#include "pivotry/pivotry.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

CUcontext current_context() {
  CUcontext context = nullptr;
  EXPECT_EQ(PIVOTRY_DRIVER_FUNCTION(cuCtxGetCurrent)(&context), CUDA_SUCCESS);
  return context;
}

void run_drivers(Context& context) {
  std::vector<double> a = {2, 1, 1, 3};
  const BatchView one(a.data(), 1, 2, 2);
  EXPECT_EQ(stack::inv<double>(context, one, one).status, Status::ok);
  a = {0, 1, 2, 0};
  const MatrixView weights(a.data(), 2, 2);
  EXPECT_EQ(shortest_paths<double>(context, weights, {weights}).status, Status::ok);
}

// Calls `after` with the name of each step.
void use_gpu(Device device, const std::function<void(const std::string&)>& after) {
  static_cast<void>(system_info());
  after("describing the GPUs");
  machine_lacks.code = cudaErrorNoKernelImageForDevice;
  EXPECT_THROW(Context{device}, DeviceError);
  machine_lacks = {};
  after("a start that fails");

  std::shared_ptr<void> staging;
  {
    Context context(device);
    after("the start");
    for (const Job& job : all_jobs()) {
      Numbers data = job.input;
      EXPECT_EQ(job.run(context, data, {}), job.status) << job.name;
      after(job.name);
    }
    run_drivers(context);
    after("the drivers");
    core::Backend& backend = core::Backend::of(context);
    EXPECT_THROW(backend.run([] { throw Cancelled(); }), Cancelled);
    after("a job that throws");
    backend.run([&] { staging = backend.allocate_staging(64); });
  }
  after("the context's end");
  staging.reset();
  after("freeing page-locked memory");
  synchronize(device);
  after("synchronize");
}

void expect_context_stays(CUcontext expected, Device device = Device::cuda()) {
  ASSERT_EQ(current_context(), expected);
  use_gpu(device, [&](const std::string& step) {
    EXPECT_EQ(current_context(), expected) << "after " << step;
  });
}

class CurrentContext : public testing::Test {
 protected:
  void SetUp() override {
    require_gpu();
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }
};

TEST_F(CurrentContext, AThreadWithNoneIsLeftWithNone) {
  std::thread([] { expect_context_stays(nullptr); }).join();
}

TEST_F(CurrentContext, TheRuntimesStays) {
  std::thread([] {
    ASSERT_EQ(cudaSetDevice(cuda_device_count() - 1), cudaSuccess);
    expect_context_stays(current_context());
  }).join();
}

TEST_F(CurrentContext, OneThatTheCallerCreatedStays) {
  // By its symbol, since cuCtxCreate has another signature in each toolkit.
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto create = reinterpret_cast<CUresult (*)(CUcontext*, unsigned, CUdevice)>(
      dlsym(driver, "cuCtxCreate_v2"));
  ASSERT_NE(create, nullptr);
  std::thread([&] {
    CUcontext own = nullptr;
    ASSERT_EQ(create(&own, 0, 0), CUDA_SUCCESS);
    expect_context_stays(own);
    EXPECT_EQ(PIVOTRY_DRIVER_FUNCTION(cuCtxDestroy)(own), CUDA_SUCCESS);
    EXPECT_EQ(current_context(), nullptr);  // Nothing was left beneath it.
  }).join();
}

// The rest need a process in which no other test has started a GPU, or holds a context.

[[noreturn]] void exit_with_state_of_first_gpu(const std::function<void()>& work) {
  work();
  unsigned flags = 0;
  int is_active = 1;
  PIVOTRY_DRIVER_FUNCTION(cuDevicePrimaryCtxGetState)(0, &flags, &is_active);
  std::_Exit(testing::Test::HasFailure() ? 2 : is_active);
}

TEST_F(CurrentContext, AskingAboutGpusStartsNone) {
  const auto ask = [] { static_cast<void>(system_info()); };
  EXPECT_EXIT(exit_with_state_of_first_gpu(ask), testing::ExitedWithCode(0), "");
}

TEST_F(CurrentContext, TheSecondGpuDoesNotStartTheFirst) {
  if (cuda_device_count() < 2) GTEST_SKIP() << "needs two GPUs";
  const auto use_second = [] { expect_context_stays(nullptr, Device::cuda(1)); };
  EXPECT_EXIT(exit_with_state_of_first_gpu(use_second), testing::ExitedWithCode(0), "");
}

TEST_F(CurrentContext, AGpuStartsAgainAfterTheCallerResetsIt) {
  const auto use_twice = [] {
    for (int time = 0; time < 2; ++time) {
      if (time > 0) {
        ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
      }
      Context context(Device::cuda());
      run_drivers(context);
    }
  };
  EXPECT_EXIT(exit_with_state_of_first_gpu(use_twice), testing::ExitedWithCode(1), "");
}

}  // namespace
}  // namespace pivotry::test
