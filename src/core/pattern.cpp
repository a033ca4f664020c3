#include "core/pattern.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <numeric>
#include <utility>

#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {
namespace {

constexpr Index kEntriesWorthAThread = Index{1} << 16;

void require_valid_offsets(const SparsePattern& pattern, const char* line_name) {
  const Index count = Lines::of(pattern).count;
  const std::span<const Index> offsets = pattern.offsets;
  if (std::ssize(offsets) != count + 1) {
    throw UsageError(fmt::format("a pattern of {} {}s needs {} offsets, but has {}", count,
                                 line_name, count + 1, offsets.size()));
  }
  if (offsets.front() != 0 || offsets.back() != std::ssize(pattern.indices)) {
    throw UsageError(fmt::format("the offsets run from {} to {}, but must run from 0 to {}",
                                 offsets.front(), offsets.back(), pattern.indices.size()));
  }
  if (const auto fall = std::ranges::is_sorted_until(offsets); fall != offsets.end()) {
    throw UsageError(
        fmt::format("{} {} ends before it starts", line_name, fall - offsets.begin() - 1));
  }
}

}  // namespace

void require_valid(const SparsePattern& pattern) {
  if (std::min(pattern.rows, pattern.columns) < 0 ||
      std::max(pattern.rows, pattern.columns) >= kNoIndex) {
    throw UsageError(fmt::format("the matrix is {} by {}, but each must be from 0 to {}",
                                 pattern.rows, pattern.columns, kNoIndex - 1));
  }
  const char* const line_name = pattern.layout == Layout::row_major ? "row" : "column";
  require_valid_offsets(pattern, line_name);

  const Lines lines = Lines::of(pattern);
  const Index entries = lines.entries();
  std::uint32_t largest = 0;
#pragma omp parallel for reduction(max : largest) if (entries > 16 * kEntriesWorthAThread)
  for (Index at = 0; at < entries; ++at) largest = std::max(largest, lines.indices[at]);
  if (entries == 0 || largest < lines.bound) return;

  const auto wrong = std::ranges::find_if(
      pattern.indices, [&](std::uint32_t index) { return index >= lines.bound; });
  const auto next = std::ranges::upper_bound(pattern.offsets, wrong - pattern.indices.begin());
  throw UsageError(fmt::format("{} {} holds the index {}, but the matrix is {} by {}", line_name,
                               next - pattern.offsets.begin() - 1, *wrong, pattern.rows,
                               pattern.columns));
}

void Transposition::for_each_share(Index parts, const std::function<void(Index part)>& body) {
#pragma omp parallel for schedule(static, 1) if (parts > 1)
  for (Index part = 0; part < parts; ++part) body(part);
}

std::vector<std::vector<Index>> Transposition::plan(const Lines& from) {
  // Each share has a cursor for every list, and together they may be as large as the indices.
  const Index parts = std::clamp<Index>(
      from.entries() / std::max(2 * from.bound, kEntriesWorthAThread), 1, omp_get_max_threads());
  const double bytes = 4 * static_cast<double>(from.entries()) +
                       8 * static_cast<double>(from.bound) * static_cast<double>(parts + 1);
  if (bytes > 16 << 20) require_memory("transposing the matrix", bytes, available_host_memory());

  std::vector<std::vector<Index>> cursors(parts);
  for (std::vector<Index>& counts : cursors) counts.reserve(from.bound);
  for_each_share(parts, [&](Index part) {
    cursors[part].resize(from.bound);
    const Range share = from.share(part, parts);
    for (Index at = from.offsets[share.first]; at < from.offsets[share.last]; ++at) {
      ++cursors[part][from.indices[at]];
    }
  });

  offsets_.assign(from.bound + 1, 0);
  const auto for_each_list = [&](auto body) {
    for_each_part(from.bound, 4096, parts > 1 ? from.bound : 0, [&](Range lists) {
      for (Index list = lists.first; list < lists.last; ++list) body(list);
    });
  };
  for_each_list([&](Index list) {
    for (const std::vector<Index>& counts : cursors) offsets_[list + 1] += counts[list];
  });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  for_each_list([&](Index list) {
    Index next = offsets_[list];
    for (std::vector<Index>& counts : cursors) next += std::exchange(counts[list], next);
  });
  indices_ = std::make_unique_for_overwrite<std::uint32_t[]>(from.entries());
  return cursors;
}

}  // namespace pivotry::core
