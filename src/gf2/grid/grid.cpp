#include "pivotry/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

std::vector<std::uint32_t> heaviest_first(std::span<const std::uint32_t> weights,
                                          std::size_t positions) {
  std::vector<std::uint32_t> order(positions);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(std::span(order).first(weights.size()), std::greater(),
                           [&](std::uint32_t position) { return weights[position]; });
  return order;
}

// Deals to and fro, so that whoever gets the heaviest of one round gets the lightest of the next.
std::uint16_t player_at(Index turn, int players) {
  const Index seat = turn % players;
  return static_cast<std::uint16_t>(turn / players % 2 == 0 ? seat : players - 1 - seat);
}

}  // namespace

Grid::Grid(int processes) {
  constexpr int kMost = std::numeric_limits<std::uint16_t>::max();
  if (processes > kMost) {
    throw UsageError(fmt::format("{} processes are more than the {} allowed", processes, kMost));
  }
  for (int width = 1; width * width <= processes; ++width) {
    if (processes % width == 0) columns = width;
  }
  rows = processes / columns;
}

void Grid::deal(std::span<const std::uint32_t> row_weights,
                std::span<const std::uint32_t> column_weights) {
  holders.resize(std::max(row_weights.size(), column_weights.size()));
  Index turn = 0;
  for (const std::uint32_t position : heaviest_first(row_weights, holders.size())) {
    holders[position].row = player_at(turn++, rows);
  }
  std::vector<Index> turns(rows);
  for (const std::uint32_t position : heaviest_first(column_weights, holders.size())) {
    Cell& holder = holders[position];
    holder.column = player_at(turns[holder.row]++, columns);
  }
}

}  // namespace pivotry::gf2
