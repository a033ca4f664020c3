// Every job meets each fault at every point where it can strike. It must throw the right error or
// give the right answer, and leave its context as good as new.
#include <gmock/gmock.h>

#include <algorithm>
#include <new>
#include <tuple>

#include "core/backend.hpp"
#include "faults/fault.hpp"
#include "faults/jobs.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

// A value, so that keeping it allocates nothing.
enum class Ending : std::uint8_t {
  right_answer,
  wrong_answer,
  no_memory,
  no_memory_after_writing,
  device_error,
  cancelled
};

class Faults : public testing::TestWithParam<std::tuple<Target, std::size_t>> {
 protected:
  void SetUp() override {
    if (target() != Target::cpu) require_gpu();
    if (IsSkipped() || HasFatalFailure()) return;
    answer_ = job().input;
    ASSERT_EQ(job().run(context(), answer_, {}), job().status);
  }

  void TearDown() override {
    if (!IsSkipped() && !HasFatalFailure()) {
      EXPECT_EQ(run(job().input), Ending::right_answer);
    }
  }

  static Target target() { return std::get<Target>(GetParam()); }
  static const Job& job() { return all_jobs()[std::get<std::size_t>(GetParam())]; }
  static Context& context() { return shared_context(target()); }
  static std::size_t bytes_held() { return core::Backend::of(context()).allocated_bytes(); }

  Ending run(Numbers data, const Progress& progress = {}) const {
    try {
      const bool is_right = job().run(context(), data, progress) == job().status && data == answer_;
      return is_right ? Ending::right_answer : Ending::wrong_answer;
    } catch (const std::bad_alloc&) {
      return Ending::no_memory;
    } catch (const MemoryError&) {
      return data == job().input ? Ending::no_memory : Ending::no_memory_after_writing;
    } catch (const DeviceError&) {
      return Ending::device_error;
    } catch (const Cancelled&) {
      return Ending::cancelled;
    }
  }

  void strike_everywhere(Fault fault, const testing::Matcher<Ending>& is_allowed) const {
    Index point = 0;
    for (; !HasFailure(); ++point) {
      const Index allocations = live_allocations();
      Numbers data = job().input;
      plan(fault, point);
      const Ending ending = run(std::move(data));
      if (!end_plan()) break;
      // The GPU's libraries allocate as they please.
      const Index leaked = target() == Target::cpu ? live_allocations() - allocations : 0;
      EXPECT_THAT(ending, is_allowed) << to_string(fault) << " at " << point;
      EXPECT_LE(leaked, 0) << to_string(fault) << " at " << point;
      EXPECT_EQ(bytes_held(), 0) << to_string(fault) << " at " << point;
    }
    EXPECT_GT(point, 0) << to_string(fault) << " never struck";
    RecordProperty(std::string(to_string(fault)), static_cast<int>(point));
  }

 private:
  Numbers answer_;
};

using HostFaults = Faults;
using GpuFaults = Faults;

// The right answer is for those who can do without the memory, as a stable sort can.
TEST_P(HostFaults, AFailedAllocationIsThrown) {
  const auto is_allowed =
      testing::AnyOf(Ending::no_memory, Ending::no_memory_after_writing, Ending::right_answer);
  strike_everywhere(Fault::host_memory, is_allowed);
}

// The command and the Python package count on this when they turn to the CPU.
TEST_P(GpuFaults, AFailedAllocationLeavesTheInput) {
  strike_everywhere(Fault::device_memory, testing::AnyOf(Ending::no_memory, Ending::right_answer));
}

TEST_P(GpuFaults, AFailedLaunchOrCopyIsThrown) {
  strike_everywhere(Fault::launch, Ending::device_error);
  strike_everywhere(Fault::device_copy, Ending::device_error);
}

TEST_P(Faults, CancellingWorksAtEveryReport) {
  Index spared = 0;
  for (Index reports = 0;; ++spared, reports = 0) {
    const Ending ending =
        run(job().input, [&](double /*fraction*/) { return reports++ != spared; });
    ASSERT_EQ(ending, reports > spared ? Ending::cancelled : Ending::right_answer) << spared;
    ASSERT_EQ(bytes_held(), 0) << spared;
    if (reports <= spared) break;
  }
  EXPECT_EQ(spared > 0, job().reports_progress);
}

using SlicedBatch = OnTarget;
PIVOTRY_TEST_ON(SlicedBatch, Target::cuda);

TEST_P(SlicedBatch, ThrowsNoMemoryErrorOnceASliceIsWrittenBack) {
  const Job& job = *std::ranges::find(all_jobs(), "batched_inv_180", &Job::name);
  Context tight = make_context(GetParam(), {.memory_limit = 3 << 20});  // For one matrix of two.
  Index late_failures = 0;
  for (Index point = 0;; ++point) {
    Numbers data = job.input;
    plan(Fault::device_memory, point);
    try {
      EXPECT_EQ(job.run(tight, data, {}), Status::ok);
    } catch (const MemoryError&) {
      EXPECT_TRUE(data == job.input) << point;
    } catch (const DeviceError&) {
      ++late_failures;
    }
    if (!end_plan()) break;
  }
  EXPECT_GT(late_failures, 0);
}

auto every_job_on(const std::vector<Target>& targets) {
  std::vector<Faults::ParamType> cases;
  for (const Target target : targets) {
    for (std::size_t job = 0; job < all_jobs().size(); ++job) {
      if (target == Target::cpu || all_jobs()[job].uses_gpu) cases.emplace_back(target, job);
    }
  }
  return testing::ValuesIn(cases);
}

std::string name_of(const testing::TestParamInfo<Faults::ParamType>& test) {
  const auto [target, job] = test.param;
  return all_jobs()[job].name + "_" + to_string(target);
}

INSTANTIATE_TEST_SUITE_P(In, HostFaults, every_job_on({Target::cpu}), name_of);
INSTANTIATE_TEST_SUITE_P(In, GpuFaults, every_job_on({Target::cuda, Target::cuda_portable}),
                         name_of);
INSTANTIATE_TEST_SUITE_P(In, Faults, every_job_on({Target::cpu, Target::cuda}), name_of);

}  // namespace
}  // namespace pivotry::test
