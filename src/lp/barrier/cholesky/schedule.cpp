// Tasks go by levels, each as late as its parent allows. So the longest chain starts first, and an
// update is read soon after it is made.
#include "lp/barrier/cholesky/schedule.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/host_memory.hpp"

namespace pivotry::lp::barrier {
namespace {

// The rows of an update that fall in one row of the parent's tiles.
struct Segment {
  int tile;
  int first;
  std::int16_t count;
};

// Among the lower triangle's, by columns.
Index number_of(Index row, Index column, Index tiles) {
  return column * (2 * tiles - column - 1) / 2 + row;
}

}  // namespace

Schedule::Schedule(const Fronts& given, int tile_width)
    : width(tile_width), fronts(given.list), places(given.rows.size()) {
  for (Front& front : fronts) {
    const int tiles = tiles_of(front.size);
    front.tiles_at = std::exchange(tile_rows, tile_rows + tiles);
    front.tasks = tiles * (tiles + 1) / 2;
    if (front.parent < 0) continue;
    fronts[front.parent].childrens_tasks += front.tasks;
    fronts[front.parent].childrens_diagonals += tiles;
  }
  find_levels();
  place_updates();
  list_tasks(given);
  std::ranges::stable_sort(factoring.tasks, {}, [&](const Task& task) { return level_of(task); });
  std::ranges::copy_if(factoring.tasks, std::back_inserter(forward.tasks),
                       [](const Task& task) { return task.row == task.column; });
  std::ranges::copy_if(
      std::views::reverse(forward.tasks), std::back_inserter(backward.tasks),
      [&](const Task& task) { return task.column * width < fronts[task.front].pivots; });
  batch(factoring, true);
  batch(forward, false);
  batch(backward, false);
}

// Each column of tiles with pivots takes a level, and the rest of the update one more.
void Schedule::find_levels() {
  levels_.resize(fronts.size());
  for (Index number = std::ssize(fronts) - 1; number >= 0; --number) {
    const Front& front = fronts[number];
    levels_[number] = (front.parent < 0 ? 1 : levels_[front.parent]) -
                      std::min(tiles_of(front.size), tiles_of(front.pivots) + 1);
  }
}

int Schedule::level_of(const Task& task) const {
  return levels_[task.front] + std::min(task.column, tiles_of(fronts[task.front].pivots));
}

// An update takes over the slot of one of like size, whose reader has ended at an earlier level.
void Schedule::place_updates() {
  struct Slot {
    Index size = 0;
    int reader = -1;
    Index start = 0;
  };
  const auto last_level = [&](int number) {
    return level_of({number, 0, tiles_of(fronts[number].size) - 1});
  };
  // A level, whether the update is written or else freed at its start, and the front.
  std::vector<std::tuple<int, bool, int>> events;
  for (int number = 0; number < std::ssize(fronts); ++number) {
    const Front& front = fronts[number];
    if (front.updated() == 0) continue;
    events.emplace_back(level_of({number, 0, front.pivots / width}), true, number);
    events.emplace_back(last_level(front.parent) + 1, false, number);
  }
  std::ranges::sort(events);

  std::vector<Slot> slots;
  std::vector<Index> slot_of(fronts.size(), -1);
  std::array<std::deque<Index>, 64> free_by_size;
  for (const auto& [level, is_written, number] : events) {
    Front& front = fronts[number];
    const Index size = Index{front.updated()} * front.updated();
    std::deque<Index>& free = free_by_size[std::bit_width(static_cast<std::size_t>(size)) / 2];
    if (!is_written) {
      free.push_back(slot_of[number]);
      continue;
    }
    if (free.empty()) {
      free.push_back(std::ssize(slots));
      slots.emplace_back();
    }
    Slot& slot = slots[slot_of[number] = free.front()];
    free.pop_front();
    front.after = std::exchange(slot.reader, front.parent);
    slot.size = std::max(slot.size, core::round_up(size, 8));
  }
  for (Slot& slot : slots) slot.start = std::exchange(update_size, update_size + slot.size);
  for (std::size_t number = 0; number < fronts.size(); ++number) {
    if (slot_of[number] >= 0) fronts[number].update_at = slots[slot_of[number]].start;
  }
}

void Schedule::list_tasks(const Fronts& given) {
  std::vector<Task>& tasks = factoring.tasks;
  std::vector<Index> first_tasks;
  std::vector<Segment> segments;
  std::vector<Index> first_segments = {0};
  for (int number = 0; const Front& front : fronts) {
    first_tasks.push_back(std::ssize(tasks));
    const int tiles = tiles_of(front.size);
    for (int column = 0; column < tiles; ++column) {
      for (int row = column; row < tiles; ++row) tasks.push_back({number, row, column});
    }
    for (int i = 0; i < front.updated(); ++i) {
      const int row = given.row_in(fronts[front.parent], given.rows[front.rows_at + i]);
      places[front.rows_at + i] = static_cast<std::uint8_t>(row % width);
      if (i == 0 || segments.back().tile != row / width) segments.push_back({row / width, i, 0});
      ++segments.back().count;
    }
    first_segments.push_back(std::ssize(segments));
    ++number;
  }

  const auto for_each_piece = [&](auto visit) {
    for (std::size_t number = 0; number < fronts.size(); ++number) {
      const Front& child = fronts[number];
      for (Index b = first_segments[number]; b < first_segments[number + 1]; ++b) {
        const int tiles = tiles_of(fronts[child.parent].size);
        for (Index a = b; a < first_segments[number + 1]; ++a) {
          const Index task = number_of(segments[a].tile, segments[b].tile, tiles);
          visit(tasks[first_tasks[child.parent] + task], child, segments[a], segments[b]);
        }
      }
    }
  };
  for_each_piece([](Task& task, auto&&...) { ++task.pieces; });
  Index count = 0;
  for (Task& task : tasks)
    task.pieces_at = std::exchange(count, count + std::exchange(task.pieces, 0));
  core::require_host_memory("planning a Cholesky factor",
                            static_cast<double>(count) * sizeof(Piece));
  pieces.resize(count);
  for_each_piece([&](Task& task, const Front& child, const Segment& rows, const Segment& columns) {
    pieces[task.pieces_at + task.pieces++] = {
        child.update_at + Index{columns.first} * child.updated() + rows.first,
        child.updated(),
        child.rows_at + rows.first,
        child.rows_at + columns.first,
        rows.count,
        columns.count};
  });
}

// A batch stays within a level, and ends once it has some microseconds of work.
void Schedule::batch(Tasks& list, bool is_factoring) const {
  constexpr int kEntries = 4000;
  constexpr int kEntriesOfTask = 100;
  Index entries = kEntries;
  for (int at = 0; at < std::ssize(list.tasks); ++at) {
    const Task& task = list.tasks[at];
    if (entries >= kEntries || level_of(task) != level_of(list.tasks[at - 1])) {
      list.batches.push_back(at);
      entries = 0;
    }
    const Front& front = fronts[task.front];
    entries += kEntriesOfTask + Index{front.size} * (is_factoring ? front.size : front.pivots);
  }
  list.batches.push_back(static_cast<int>(list.tasks.size()));
}

}  // namespace pivotry::lp::barrier
