#include "paths/elimination/selection.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

namespace pivotry::paths::elimination {
namespace {

bool is_before_core(const Order& order, Vertex step) {
  return step != kNoVertex && step < order.first_core();
}

// The steps are from the last, and with each comes the rest of its supernode.
std::vector<Run> runs_of(std::span<const Vertex> steps, const Structure& structure, int longest) {
  std::vector<Run> runs;
  for (std::size_t next = 0; next < steps.size(); next += runs.back().size) {
    const Vertex last = steps[next];
    const auto continues = [&](Vertex size) {
      return next + size < steps.size() && steps[next + size] == last - size &&
             structure.members[last - size] > 1;
    };
    Vertex size = 1;
    while (size < longest && continues(size)) ++size;
    size = static_cast<Vertex>(std::bit_floor(static_cast<unsigned>(size)));
    runs.push_back({last - size + 1, size});
  }
  return runs;
}

}  // namespace

std::vector<Vertex> steps_above(const Order& order, std::span<const Vertex> vertices) {
  std::vector<std::uint8_t> is_above(order.first_core(), 0);
  for (const Vertex vertex : vertices) {
    for (Vertex step = order.steps[vertex]; is_before_core(order, step) && is_above[step] == 0;
         step = order.parents[step])
      is_above[step] = 1;
  }
  std::vector<Vertex> steps;
  for (Vertex step = order.first_core() - 1; step >= 0; --step) {
    if (is_above[step] != 0) steps.push_back(step);
  }
  return steps;
}

Selection::Selection(const Order& order, const Structure& structure, std::span<const Vertex> lanes,
                     std::span<const Vertex> ends, int longest_run)
    : slots(order.size(), 0) {
  const std::vector<Vertex> above_ends = steps_above(order, ends);
  descent = runs_of(above_ends, structure, longest_run);
  levels = {0, std::ssize(descent)};
  // Until they are numbered, the slots mark what is needed.
  for (const Vertex step : steps_above(order, lanes)) slots[step] = 1;
  for (const Vertex vertex : ends) slots[order.steps[vertex]] = 1;
  for (const Vertex step : above_ends) {
    slots[step] = 1;
    // The root of a tree has every head in the core that its descendants have.
    if (is_before_core(order, order.parents[step])) continue;
    for (const Vertex head : structure.heads_of(step)) slots[head] = 1;
  }
  for (Vertex place = 0; place < order.core_size(); ++place) {
    if (std::exchange(slots[order.first_core() + place], 1) != 0) wanted_core.push_back(place);
  }
  for (Vertex& slot : slots) slot_count += std::exchange(slot, slot_count);
  end_slots.reserve(ends.size());
  for (const Vertex vertex : ends) end_slots.push_back(slots[order.steps[vertex]]);
}

void Selection::divide_into_levels(const Order& order) {
  std::vector<Vertex> depths(slot_count, 0);
  levels.assign(1, 0);
  for (const Run run : descent) {
    const Vertex parent = order.parents[run.first + run.size - 1];
    const Vertex depth = is_before_core(order, parent) ? depths[slots[parent]] + 1 : 0;
    std::fill_n(&depths[slots[run.first]], run.size, depth);
    if (depth + 1 == std::ssize(levels)) levels.push_back(0);
    ++levels[depth];
  }
  std::partial_sum(levels.begin(), levels.end(), levels.begin());
  std::vector<Run> sorted(descent.size());
  for (const Run run : descent) sorted[--levels[depths[slots[run.first]]]] = run;
  descent = std::move(sorted);
}

}  // namespace pivotry::paths::elimination
