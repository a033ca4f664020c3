// Several processes as a Team.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gf2/grid/team.hpp"
#include "pivotry/grid.hpp"

namespace pivotry::gf2 {

/// The leader is the group's member 0. The team must outlive the operators that it prepares.
class GridTeam final : public Team {
 public:
  /// All members give the same grid.
  GridTeam(Group& all, Grid grid);

  [[nodiscard]] bool is_alone() const override { return all_.size() == 1; }
  [[nodiscard]] bool is_leader() const override { return all_.rank() == 0; }
  [[nodiscard]] Index held(Index count) const override;
  [[nodiscard]] Index position(Index at) const override { return positions_[at]; }
  void sum(std::span<Word> words) override { all_.sum(words); }
  [[nodiscard]] bool any(bool holds) override { return all_.any(holds); }
  void gather_into(std::span<const Word> part, Index words, std::span<Word> whole) override;
  [[nodiscard]] std::vector<Word> scatter(std::vector<Word> whole, Index count,
                                          Index words) override;
  [[nodiscard]] std::unique_ptr<Operator> prepare(core::Backend& backend,
                                                  const SparsePattern& pattern,
                                                  const Purpose& purpose,
                                                  const Tuning& tuning) override;

  /// What this process has received for products so far.
  [[nodiscard]] Index received_bytes() const { return received_bytes_; }

 private:
  /// Those among the first `count` that each process holds.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> positions_by_rank(Index count) const;

  Group& all_;
  Grid grid_;
  std::unique_ptr<Group> row_;
  std::unique_ptr<Group> column_;
  std::vector<std::uint32_t> positions_;
  Index received_bytes_ = 0;
};

}  // namespace pivotry::gf2
