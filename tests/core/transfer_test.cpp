// Copies between pageable memory and the GPU, on both sides of the size that takes the pinned ring.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/buffer.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t kMegabyte = 1 << 20;
constexpr std::size_t kGuardBytes = 61;
constexpr std::uint8_t kGuard = 0xff;

struct Lines {
  std::size_t bytes;
  std::size_t count;

  // Lines with `gap` guard bytes between them, and more at both ends. No other byte is kGuard.
  [[nodiscard]] Bytes blank(std::size_t gap) const {
    Bytes all(2 * kGuardBytes + count * (bytes + gap), kGuard);
    return all;
  }
  [[nodiscard]] Bytes filled(std::size_t gap) const {
    Bytes result = blank(gap);
    std::uint64_t state = bytes;
    for (std::size_t line = 0; line < count; ++line) {
      std::generate_n(&result[kGuardBytes + line * (bytes + gap)], bytes, [&] {
        state = state * 6364136223846793005U + 1;
        return static_cast<std::uint8_t>(state >> 57);
      });
    }
    return result;
  }
};

// In pieces too small for the ring, so that it is not its own judge.
Bytes read_plainly(core::Backend& backend, const std::uint8_t* data, std::size_t size) {
  Bytes result(size);
  for (std::size_t first = 0; first < size; first += kMegabyte) {
    const std::size_t bytes = std::min(kMegabyte, size - first);
    backend.copy({&result[first], bytes, data + first, bytes, bytes, 1});
  }
  return result;
}

void expect_round_trip(Context& context, Lines lines, std::size_t host_gap,
                       std::size_t device_gap) {
  SCOPED_TRACE(testing::Message() << lines.count << " lines of " << lines.bytes << ", gaps "
                                  << host_gap << " and " << device_gap);
  core::Backend& backend = core::Backend::of(context);
  const std::size_t host_pitch = lines.bytes + host_gap;
  const std::size_t device_pitch = lines.bytes + device_gap;
  const Bytes original = lines.filled(host_gap);
  const Bytes expected = lines.filled(device_gap);
  backend.run([&] {
    const core::Buffer<std::uint8_t> device(backend, lines.blank(device_gap));
    Bytes host = original;
    backend.copy({device.data() + kGuardBytes, device_pitch, &host[kGuardBytes], host_pitch,
                  lines.bytes, lines.count});
    std::ranges::fill(host, kGuard);
    EXPECT_TRUE(read_plainly(backend, device.data(), expected.size()) == expected);
    backend.copy({&host[kGuardBytes], host_pitch, device.data() + kGuardBytes, device_pitch,
                  lines.bytes, lines.count});
    EXPECT_TRUE(host == original);
  });
}

using Transfers = OnTarget;
PIVOTRY_TEST_ON(Transfers, Target::cuda);

// The ring grows with the transfers, and then serves a smaller one.
TEST_P(Transfers, PackedBytesComeBack) {
  Context fresh = make_context(GetParam());
  for (const std::size_t bytes : {4 * kMegabyte - 1, 4 * kMegabyte, 4 * kMegabyte + 1,
                                  37 * kMegabyte + 5, 130 * kMegabyte + 3, 5 * kMegabyte}) {
    expect_round_trip(fresh, {bytes, 1}, 0, 0);
  }
}

TEST_P(Transfers, PitchedLinesLeaveTheirGaps) {
  for (const Lines lines : {Lines{24, 200'001}, Lines{4099, 2503}, Lines{kMegabyte - 1, 5},
                            Lines{kMegabyte, 5}, Lines{3 * kMegabyte + 7, 3}}) {
    for (const std::size_t host_gap : {0, 13}) {
      for (const std::size_t device_gap : {0, 40})
        expect_round_trip(context(), lines, host_gap, device_gap);
    }
  }
}

TEST_P(Transfers, AnyNumberOfThreadsWillDo) {
  for (const int threads : {1, 3}) {
    Context fresh = make_context(GetParam(), {.threads = threads});
    expect_round_trip(fresh, {70'001, 131}, 3, 0);
  }
}

}  // namespace
}  // namespace pivotry::test
