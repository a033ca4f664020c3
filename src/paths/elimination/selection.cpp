#include "paths/elimination/selection.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

namespace pivotry::paths::elimination {
namespace {

bool is_before_core(const Order& order, Vertex step) {
  return step != kNoVertex && step < order.first_core();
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
                     std::span<const Vertex> ends)
    : slots(order.size(), 0), descent(steps_above(order, ends)), levels{0, std::ssize(descent)} {
  // Until they are numbered, the slots mark what is needed.
  for (const Vertex step : steps_above(order, lanes)) slots[step] = 1;
  for (const Vertex vertex : ends) slots[order.steps[vertex]] = 1;
  for (const Vertex step : descent) {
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
  for (const Vertex step : descent) {
    const Vertex parent = order.parents[step];
    const Vertex depth = is_before_core(order, parent) ? depths[slots[parent]] + 1 : 0;
    depths[slots[step]] = depth;
    if (depth + 1 == std::ssize(levels)) levels.push_back(0);
    ++levels[depth];
  }
  std::partial_sum(levels.begin(), levels.end(), levels.begin());
  std::vector<Vertex> sorted(descent.size());
  for (const Vertex step : descent) sorted[--levels[depths[slots[step]]]] = step;
  descent = std::move(sorted);
}

}  // namespace pivotry::paths::elimination
