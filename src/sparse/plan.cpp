#include "sparse/plan.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"

namespace pivotry::sparse {
namespace {

using core::Range;

static_assert(kNone == core::kNoIndex);

// The rows of each chunk, longest first. Ties keep their order, and so their locality.
std::vector<std::uint32_t> sort_chunks(const core::Lines& lines, Index chunk_rows) {
  std::vector<std::uint32_t> order(lines.count);
  core::for_each_part(lines.count, chunk_rows, lines.count, [&](Range chunk) {
    const auto rows = std::span(order).subspan(chunk.first, chunk.size());
    std::iota(rows.begin(), rows.end(), static_cast<std::uint32_t>(chunk.first));
    std::ranges::sort(rows, {},
                      [&](std::uint32_t row) { return std::pair(-lines.size(row), row); });
  });
  return order;
}

template <class Item>
double bytes_of(const std::vector<Item>& items) {
  return static_cast<double>(items.size() * sizeof(Item));
}

}  // namespace

Plan::Plan(const core::Lines& lines, const Tuning& tuning) : lines_(lines) {
  const Index piece_size = Index{kLanes} * tuning.most_steps;
  const auto is_split = [&](Index row) { return lines.size(row) > piece_size; };
  for (Index row = 0; row < lines.count; ++row) {
    if (is_split(row)) add_pieces(row, piece_size);
  }

  const std::vector<std::uint32_t> order = sort_chunks(lines, tuning.chunk_rows);
  for (Index first = 0; first < lines.count; first += tuning.chunk_rows) {
    const auto chunk =
        std::span(order).subspan(first, std::min(tuning.chunk_rows, lines.count - first));
    add_whole_rows({std::ranges::find_if_not(chunk, is_split), chunk.end()}, tuning.most_steps);
  }
}

void Plan::add_slice(Index longest, int lanes_per_row) {
  const Index steps = core::divide_up(longest, lanes_per_row);
  slices_.push_back({slot_count_, static_cast<int>(steps), lanes_per_row});
  rows_.resize(rows_.size() + kLanes, kNone);
  slot_count_ += steps * kLanes;
}

void Plan::add_pieces(Index row, Index piece_size) {
  const Index first_piece = piece_count();
  for (Range rest{lines_.offsets[row], lines_.offsets[row + 1]}; !rest.empty();
       rest.first += piece_size) {
    pieces_.push_back(rest.head(piece_size));
    add_slice(pieces_.back().size(), kLanes);
  }
  split_rows_.push_back({row, {first_piece, piece_count()}});
}

// The longest row left takes the fewest lanes that hold it, and the next rows take as many each.
void Plan::add_whole_rows(std::span<const std::uint32_t> longest_first, Index most_steps) {
  auto next = longest_first.begin();
  while (next != longest_first.end()) {
    const Index longest = lines_.size(*next);
    const auto lanes_needed = static_cast<unsigned>(core::divide_up(longest, most_steps));
    const auto lanes_per_row = static_cast<int>(std::bit_ceil(lanes_needed));
    add_slice(longest, lanes_per_row);
    const auto rows = std::span(rows_).last(kLanes);
    for (int lane = 0; lane < kLanes && next != longest_first.end(); lane += lanes_per_row) {
      rows[lane] = *next++;
    }
  }
}

Range Plan::slots_of(Range slices) const {
  return {slices_[slices.first].first_slot,
          slices.last < std::ssize(slices_) ? slices_[slices.last].first_slot : slot_count_};
}

double Plan::bytes(std::size_t value_bytes) const {
  return bytes_of(slices_) + bytes_of(split_rows_) + bytes_of(rows_) +
         static_cast<double>(slot_count_ * (sizeof(std::uint32_t) + value_bytes));
}

template <class T>
void Plan::fill(Index slice, const T* entries, std::uint32_t* indices, T* values) const {
  const int steps = slices_[slice].steps;
  const int lanes_per_row = slices_[slice].lanes_per_row;
  const auto entries_from = [&](int first_lane) {
    if (slice < piece_count()) return pieces_[slice];
    const Index row = rows_[slice * kLanes + first_lane];
    return row == kNone ? Range{} : Range{lines_.offsets[row], lines_.offsets[row + 1]};
  };
  for (int first_lane = 0; first_lane < kLanes; first_lane += lanes_per_row) {
    const Range dealt = entries_from(first_lane);
    for (int lane = 0; lane < lanes_per_row; ++lane) {
      Index at = dealt.first + lane;
      for (int step = 0; step < steps; ++step, at += lanes_per_row) {
        const int slot = step * kLanes + first_lane + lane;
        indices[slot] = at < dealt.last ? lines_.indices[at] : kNone;
        values[slot] = at < dealt.last ? entries[at] : 0;
      }
    }
  }
}

template void Plan::fill(Index, const float*, std::uint32_t*, float*) const;
template void Plan::fill(Index, const double*, std::uint32_t*, double*) const;

}  // namespace pivotry::sparse
