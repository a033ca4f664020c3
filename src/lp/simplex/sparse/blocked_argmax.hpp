// The largest of an array of ranks, of which each iteration changes only a few.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "lp/simplex/ratio_test.hpp"

namespace pivotry::lp::sparse {

/// Each block of 64 ranks caches its maximum, until the rank that holds it changes, and so does
/// each group of 64 blocks until any does. So a change takes constant time, and finding the best
/// reads the groups and a few blocks.
class BlockedArgmax {
 public:
  explicit BlockedArgmax(int candidates)
      : maxima_(candidates / kBlock + 1),
        ranks_(maxima_.size() * kBlock),
        group_maxima_(candidates / kGroup + 1) {}

  void offer_candidate(int index, Rank candidate) {
    ranks_[index] = candidate;
    Rank& maximum = maxima_[static_cast<unsigned>(index) / kBlock];
    const bool was_maximum = index_of(maximum) == index;
    maximum = was_maximum ? kUnknown : std::max(maximum, candidate);
    group_maxima_[static_cast<unsigned>(index) / kGroup] = kUnknown;
  }

  [[nodiscard]] Rank best_candidate() {
    Rank best = kNoCandidate;
    for (std::size_t group = 0; group < group_maxima_.size(); ++group) {
      Rank& maximum = group_maxima_[group];
      if (maximum == kUnknown) maximum = best_from(group * kBlock);
      best = std::max(best, maximum);
    }
    return best;
  }

 private:
  static constexpr std::size_t kBlock = 64;
  static constexpr std::size_t kGroup = kBlock * kBlock;
  static constexpr Rank kUnknown = ~Rank{0} << 32;

  // Of the group that starts with this block.
  Rank best_from(std::size_t first) {
    Rank best = kNoCandidate;
    for (std::size_t block = first; block < std::min(first + kBlock, maxima_.size()); ++block) {
      Rank& maximum = maxima_[block];
      if (maximum == kUnknown) {
        maximum = std::ranges::max(std::span(ranks_).subspan(block * kBlock, kBlock));
      }
      best = std::max(best, maximum);
    }
    return best;
  }

  std::vector<Rank> maxima_;
  std::vector<Rank> ranks_;
  std::vector<Rank> group_maxima_;
};

}  // namespace pivotry::lp::sparse
