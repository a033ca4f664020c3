// An election whose nominations stand until they are replaced.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "lp/simplex/ratio_test.hpp"

namespace pivotry::lp::sparse {

/// Each district of 64 candidates has a ceiling, which no rank in it is above. So a nomination
/// takes constant time, and finding the winner reads the ceilings and a few districts.
class Election {
 public:
  explicit Election(int candidates)
      : ceilings_(candidates / kDistrict + 1), ranks_(ceilings_.size() * kDistrict) {}

  void nominate(int index, Rank candidate) {
    ranks_[index] = candidate;
    Rank& ceiling = ceilings_[static_cast<unsigned>(index) / kDistrict];
    const bool leads = index_of(ceiling) == index;
    ceiling = leads ? kUnknown : std::max(ceiling, candidate);
  }

  [[nodiscard]] Rank winner() {
    Rank best = kNobody;
    for (std::size_t district = 0; district < ceilings_.size(); ++district) {
      Rank& ceiling = ceilings_[district];
      if (ceiling == kUnknown) {
        ceiling = std::ranges::max(std::span(ranks_).subspan(district * kDistrict, kDistrict));
      }
      best = std::max(best, ceiling);
    }
    return best;
  }

 private:
  static constexpr std::size_t kDistrict = 64;
  static constexpr Rank kUnknown = ~Rank{0} << 32;

  std::vector<Rank> ceilings_;
  std::vector<Rank> ranks_;
};

}  // namespace pivotry::lp::sparse
