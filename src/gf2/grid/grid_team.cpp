#include "gf2/grid/grid_team.hpp"

#include <algorithm>
#include <utility>

#include "gf2/grid/grid_operator.hpp"

namespace pivotry::gf2 {

GridTeam::GridTeam(Group& all, Grid grid)
    : all_(all),
      grid_(std::move(grid)),
      row_(all.split(grid_.cell_of(all.rank()).row)),
      column_(all.split(grid_.cell_of(all.rank()).column)),
      positions_(std::move(positions_by_rank(std::ssize(grid_.holders))[all.rank()])) {}

Index GridTeam::held(Index count) const {
  return std::ranges::lower_bound(positions_, count) - positions_.begin();
}

// One part at a time, so that the leader never has a second copy of the whole.
void GridTeam::gather_into(std::span<const Word> part, Index words, std::span<Word> whole) {
  if (!is_leader()) {
    all_.send(part, 0);
    return;
  }
  const auto positions = positions_by_rank(std::ssize(whole) / words);
  std::vector<Word> received;
  for (int rank = 0; rank < all_.size(); ++rank) {
    if (rank > 0) {
      received.resize(positions[rank].size() * words);
      all_.receive(received, rank);
      part = received;
    }
    for (Index at = 0; at < std::ssize(positions[rank]); ++at) {
      std::copy_n(&part[at * words], words, &whole[positions[rank][at] * words]);
    }
  }
}

std::vector<Word> GridTeam::scatter(std::vector<Word> whole, Index count, Index words) {
  std::vector<Word> part(held(count) * words);
  if (!is_leader()) {
    all_.receive(part, 0);
    return part;
  }
  const auto positions = positions_by_rank(count);
  for (int rank = all_.size() - 1; rank >= 0; --rank) {
    part.resize(positions[rank].size() * words);
    for (Index at = 0; at < std::ssize(positions[rank]); ++at) {
      std::copy_n(&whole[positions[rank][at] * words], words, &part[at * words]);
    }
    if (rank > 0) all_.send(part, rank);
  }
  return part;
}

std::unique_ptr<Operator> GridTeam::prepare(core::Backend& backend, const SparsePattern& pattern,
                                            const Purpose& purpose, const Tuning& tuning) {
  return make_grid_operator(backend, {grid_, *row_, *column_, received_bytes_}, pattern, purpose,
                            tuning);
}

std::vector<std::vector<std::uint32_t>> GridTeam::positions_by_rank(Index count) const {
  std::vector<std::vector<std::uint32_t>> positions(all_.size());
  for (Index position = 0; position < count; ++position) {
    positions[grid_.rank_of(grid_.holders[position])].push_back(
        static_cast<std::uint32_t>(position));
  }
  return positions;
}

}  // namespace pivotry::gf2
