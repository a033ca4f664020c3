// The largest of an array of ranks, of which each iteration changes only a few.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "lp/simplex/ratio_test.hpp"

namespace pivotry::lp::sparse {

/// Each block of 64 ranks caches its maximum, until the rank that holds it changes. So a change
/// takes constant time, and finding the best reads the maxima and a few blocks.
class BlockedArgmax {
 public:
  explicit BlockedArgmax(int candidates)
      : maxima_(candidates / kBlock + 1), ranks_(maxima_.size() * kBlock) {}

  void offer_candidate(int index, Rank candidate) {
    ranks_[index] = candidate;
    Rank& maximum = maxima_[static_cast<unsigned>(index) / kBlock];
    const bool was_maximum = index_of(maximum) == index;
    maximum = was_maximum ? kUnknown : std::max(maximum, candidate);
  }

  [[nodiscard]] Rank best_candidate() {
    Rank best = kNoCandidate;
    for (std::size_t block = 0; block < maxima_.size(); ++block) {
      Rank& maximum = maxima_[block];
      if (maximum == kUnknown) {
        maximum = std::ranges::max(std::span(ranks_).subspan(block * kBlock, kBlock));
      }
      best = std::max(best, maximum);
    }
    return best;
  }

 private:
  static constexpr std::size_t kBlock = 64;
  static constexpr Rank kUnknown = ~Rank{0} << 32;

  std::vector<Rank> maxima_;
  std::vector<Rank> ranks_;
};

}  // namespace pivotry::lp::sparse
