// Contexts, and the memory that their back ends hand out.
#include <memory>
#include <numeric>

#include "core/buffer.hpp"
#include "core/host_memory.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

TEST(Context, TheDefaultIsAGpuWhereThereIsOne) {
  EXPECT_EQ(Context().device(), cuda_device_count() > 0 ? Device::cuda() : Device::cpu());
}

TEST(Context, AMissingGpuIsNamed) {
  expect_error<DeviceError>("cannot use cuda:99: ", [] { return Context(Device::cuda(99)); });
  expect_error<DeviceError>("cannot use cuda:-1: ", [] { return Context(Device::cuda(-1)); });
}

TEST(Context, ThreadsAreCounted) {
  EXPECT_GE(Context(Device::cpu()).threads(), 1);
  EXPECT_EQ(Context(Device::cpu(), {.threads = 3}).threads(), 3);
  expect_error<UsageError>("negative", [] { return Context(Device::cpu(), {.threads = -1}); });
}

TEST(HostMemory, ARefusalGivesBothFigures) {
  EXPECT_NO_THROW(core::require_memory("a job", 512, 512));
  expect_error<MemoryError>("a job needs 1.50 GiB, and 512 B is available",
                            [] { core::require_memory("a job", 0x1.8p30, 512); });
}

class Backend : public OnTarget {};

TEST_P(Backend, BuffersRoundTripAndAreCounted) {
  core::Backend& backend = core::Backend::of(context());
  std::vector<int> values(100'000);
  std::iota(values.begin(), values.end(), -5);
  backend.run([&] {
    const core::Buffer<int> buffer(backend, values);
    EXPECT_EQ(backend.allocated_bytes(), 400'000);
    EXPECT_EQ(buffer.to_host(), values);
  });
  EXPECT_EQ(backend.allocated_bytes(), 0);
}

TEST_P(Backend, LinesMayLieFurtherApartThanCudasLongestPitch) {
  constexpr std::size_t kPitch = (std::size_t{1} << 31) + 64;
  const auto spread = std::make_unique_for_overwrite<char[]>(kPitch + 1);  // Two pages are touched.
  spread[0] = 'a';
  spread[kPitch] = 'b';
  core::Backend& backend = core::Backend::of(context());
  backend.run([&] {
    const core::Buffer<char> packed(backend, 2);
    backend.copy({packed.data(), 1, spread.get(), kPitch, 1, 2});
    EXPECT_EQ(packed.to_host(), (std::vector{'a', 'b'}));
    spread[0] = spread[kPitch] = 0;
    backend.copy({spread.get(), kPitch, packed.data(), 1, 1, 2});
  });
  EXPECT_EQ(spread[0], 'a');
  EXPECT_EQ(spread[kPitch], 'b');
}

TEST_P(Backend, TheMemoryLimitBoundsTheSumOfAllocations) {
  Context limited = make_context(GetParam(), {.memory_limit = 1000});
  core::Backend& backend = core::Backend::of(limited);
  backend.run([&] {
    const core::Buffer<char> first(backend, 600);
    expect_error<MemoryError>("401 B", [&] { return core::Buffer<char>(backend, 401); });
    EXPECT_NE(core::Buffer<char>(backend, 400).data(), nullptr);
  });
}

TEST_P(Backend, AnImpossibleAllocationSpoilsNothing) {
  core::Backend& backend = core::Backend::of(context());
  expect_error<MemoryError>("could not allocate 1.00 PiB", [&] {
    backend.run([&] { const core::Buffer<char> huge(backend, Index{1} << 50); });
  });
  const std::vector<int> values{1, 2, 3};
  backend.run([&] { EXPECT_EQ(core::Buffer<int>(backend, values).to_host(), values); });
}

PIVOTRY_TEST_ON(Backend, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
