// The list of breakpoints that a machine of lp/iterations.hpp keeps on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "lp/ratio_test.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp::cpu {

class Breakpoints {
 public:
  /// The tolerance is that of the ratio test.
  explicit Breakpoints(double tolerance) : tolerance_(tolerance) {}

  /// No step goes beyond this, since it breaks the tolerance of a breakpoint that cannot be passed.
  [[nodiscard]] double horizon() const { return horizon_; }

  void post(const Breakpoint& point, std::uint32_t share) {
    points_.push_back(point);
    shares_.push_back(share);
    if (share < kWholeSlope) {
      can_pass_ = true;
    } else {
      horizon_ = std::min(horizon_, point.step() + 2 * tolerance_ / point.size);
    }
  }

  [[nodiscard]] const Breakpoint& breakpoint(int at) const { return points_[at]; }

  template <class Key>
  [[nodiscard]] std::uint64_t largest(Key key) const {
    std::uint64_t most = 0;
    for (const Breakpoint& point : points_) most = std::max(most, key(point));
    return most;
  }

  template <class Key>
  [[nodiscard]] int find_best(Key key) const {
    Rank best = kNobody;
    int found = -1;
    for (int at = 0; at < std::ssize(points_); ++at) {
      if (const Rank candidate = key(points_[at]); candidate > best) {
        best = candidate;
        found = at;
      }
    }
    return found;
  }

  [[nodiscard]] int first_bucket_not_passed() {
    if (!can_pass_) return 0;
    int lowest = kBuckets;
    for (std::size_t at = 0; at < points_.size(); ++at) {
      const int bucket = bucket_of(points_[at]);
      falls_[bucket] += shares_[at];
      lowest = std::min(lowest, bucket);
    }
    int bucket = lowest;
    for (std::uint64_t fall = 0; bucket < kBuckets; ++bucket) {
      fall += falls_[bucket];
      if (fall >= kWholeSlope) break;
    }
    for (const Breakpoint& point : points_) falls_[bucket_of(point)] = 0;
    return bucket == lowest ? 0 : bucket;
  }

 protected:
  [[nodiscard]] std::span<const Breakpoint> breakpoints() const { return points_; }

  void clear_breakpoints() {
    points_.clear();
    shares_.clear();
    horizon_ = kInfinity;
    can_pass_ = false;
  }

 private:
  double tolerance_;
  std::vector<Breakpoint> points_;
  std::vector<std::uint32_t> shares_;
  double horizon_ = kInfinity;
  bool can_pass_ = false;
  std::array<std::uint64_t, kBuckets> falls_{};  // Zero between calls.
};

}  // namespace pivotry::lp::cpu
