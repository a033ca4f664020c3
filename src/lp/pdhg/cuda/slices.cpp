#include "lp/pdhg/cuda/slices.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/parallel.hpp"

namespace pivotry::lp::pdhg::gpu {
namespace {

// A lane waits for memory once in this many steps.
constexpr Index kLeastSteps = 4;
// A longer line gets more lanes even in a large model, since its own entries may be neighbours.
constexpr Index kMostUsualSteps = 16;

// Lines get enough lanes that no warp has much more than its share of the steps.
void cut(const Lines& lines, int blocks, int warps, Slices& into) {
  const Index share =
      std::max(lines.offsets.back() / (Index{kLanes} * blocks * warps), kLeastSteps);
  Index step = 0;
  const auto add = [&](Index steps, int line, int count, int log_lanes, Index pieces) {
    into.slices.push_back({static_cast<std::uint32_t>(step), static_cast<int>(steps), line,
                           static_cast<std::uint8_t>(count), static_cast<std::uint8_t>(log_lanes),
                           static_cast<std::uint16_t>(pieces)});
    step += steps;
  };
  for (int line = 0; line < lines.count();) {
    const Index size = lines.size(line);
    const Index wanted = core::divide_up(size, std::min(share, kMostUsualSteps));
    const int lanes = static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::clamp<Index>(wanted, 1, kLanes))));
    const int log_lanes = std::countr_zero<unsigned>(lanes);
    const Index steps = core::divide_up(size, lanes);
    if (steps > 2 * share) {
      const Index pieces = std::min<Index>(core::divide_up(steps, share), warps);
      for (Index piece = 0; piece < pieces; ++piece) {
        add((piece + 1) * steps / pieces - piece * steps / pieces, line, 0, log_lanes,
            piece == 0 ? pieces : 0);
      }
      into.pieces += static_cast<int>(pieces);
      ++line;
      continue;
    }
    const int count = std::min(kLanes / lanes, lines.count() - line);
    add(steps, line, count, log_lanes, 0);
    line += count;
  }
  into.entries = step * kLanes;
}

// Returns the slice's time, as the sectors that it reads.
Index fill(const Lines& lines, int number, Slices& into) {
  const Slice& slice = into.slices[number];
  int head = number;
  while (slice.lines == 0 && into.slices[head].pieces == 0) --head;
  const Index skipped = slice.first_step - into.slices[head].first_step;
  Index sectors = 32 + 2 * slice.lines;
  Index to = Index{slice.first_step} * kLanes;
  for (Index step = skipped; step < skipped + slice.steps; ++step) {
    std::uint32_t index = 0;
    for (int lane = 0; lane < kLanes; ++lane, ++to) {
      const int line = slice.first_line + (lane >> slice.log_lanes);
      const Index at = (step << slice.log_lanes) + lane % (1 << slice.log_lanes);
      const bool exists =
          line < slice.first_line + std::max<int>(slice.lines, 1) && at < lines.size(line);
      const std::uint32_t before = index;
      if (exists) index = lines.indices[lines.offsets[line] + at];
      into.indices[to] = index;
      into.values[to] = exists ? lines.values[lines.offsets[line] + at] : 0;
      sectors += Index{index / 4 != before / 4};
    }
    sectors += 12;
  }
  return sectors;
}

}  // namespace

Slices::Slices(const Lines& lines, int blocks, int warps) {
  cut(lines, blocks, warps, *this);
  indices = std::make_unique_for_overwrite<std::uint32_t[]>(entries);
  values = std::make_unique_for_overwrite<double[]>(entries);
  const int count = static_cast<int>(slices.size());
  std::vector<Index> times(count + 1);
  core::for_each_part(count, 64, entries / 8, [&](core::Range part) {
    for (auto number = static_cast<int>(part.first); number < part.last; ++number)
      times[number + 1] = fill(lines, number, *this);
  });
  std::partial_sum(times.begin(), times.end(), times.begin());

  // Each block gets an even share of what the earlier ones have left.
  int first = 0;
  for (int left = blocks; left > 0 && first < count; --left) {
    shares.push_back({first, slices[first].first_line, slices[first].first_step});
    const Index due = times[first] + core::divide_up(times.back() - times[first], left);
    first = static_cast<int>(std::ranges::lower_bound(times, due) - times.begin());
    while (first < pieces && slices[first].pieces == 0) ++first;
  }
  shares.resize(blocks + 1, {count, lines.count(), static_cast<std::uint32_t>(entries / kLanes)});
}

}  // namespace pivotry::lp::pdhg::gpu
