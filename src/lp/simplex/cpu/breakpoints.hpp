// The list of breakpoints that an executor of lp/simplex/pivoting.hpp keeps on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "lp/simplex/ratio_test.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp::cpu {

class Breakpoints {
 public:
  /// The tolerance is that of the ratio test.
  explicit Breakpoints(double tolerance) : tolerance_(tolerance) {}

  /// Harris's bound: a longer step breaks the tolerance of a breakpoint that cannot be passed.
  [[nodiscard]] const double& max_step() const { return max_step_; }

  void add_breakpoint(const Breakpoint& point, std::uint32_t drop) {
    points_.push_back(point);
    slope_drops_.push_back(drop);
    if (drop < kWholeSlope) {
      can_pass_ = true;
      if (points_.size() >= prune_at_) prune();
    } else {
      stop_at(point);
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
    Rank best = kNoCandidate;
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
    const auto [lowest, last] = buckets_reached();
    return last == lowest ? 0 : last;
  }

 protected:
  [[nodiscard]] std::span<const Breakpoint> breakpoints() const { return points_; }

  void clear_breakpoints() {
    points_.clear();
    slope_drops_.clear();
    max_step_ = kInfinity;
    can_pass_ = false;
    prune_at_ = kFirstPruning;
    last_bucket_ = kBuckets;
  }

 private:
  static constexpr std::size_t kFirstPruning = 32;

  // The first bucket that has a breakpoint, and the one that uses up the slope, or kBuckets.
  std::pair<int, int> buckets_reached() {
    int lowest = kBuckets;
    for (std::size_t at = 0; at < points_.size(); ++at) {
      const int bucket = bucket_of(points_[at]);
      bucket_drops_[bucket] += slope_drops_[at];
      lowest = std::min(lowest, bucket);
    }
    int bucket = lowest;
    for (std::uint64_t total_drop = 0; bucket < last_bucket_; ++bucket) {
      total_drop += bucket_drops_[bucket];
      if (total_drop >= kWholeSlope) break;
    }
    for (const Breakpoint& point : points_) bucket_drops_[bucket_of(point)] = 0;
    return {lowest, bucket};
  }

  // Twice the tolerance covers the rounding in Harris's test.
  void stop_at(const Breakpoint& point) {
    max_step_ = std::min(max_step_, point.step() + 2 * tolerance_ / point.size);
  }

  // More breakpoints only use up the slope sooner, so what is not passed now never will be.
  void prune() {
    last_bucket_ = buckets_reached().second;
    for (const Breakpoint& point : points_) {
      if (bucket_of(point) >= last_bucket_) stop_at(point);
    }
    std::size_t kept = 0;
    for (std::size_t at = 0; at < points_.size(); ++at) {
      points_[kept] = points_[at];
      slope_drops_[kept] = slope_drops_[at];
      kept += std::size_t{points_[at].ratio <= max_step_};
    }
    points_.resize(kept);
    slope_drops_.resize(kept);
    prune_at_ = 2 * kept + kFirstPruning;
  }

  double tolerance_;
  std::vector<Breakpoint> points_;
  std::vector<std::uint32_t> slope_drops_;
  double max_step_ = kInfinity;
  bool can_pass_ = false;
  std::size_t prune_at_ = kFirstPruning;
  int last_bucket_ = kBuckets;  // It is not passed, though pruning has taken some of its drops.
  std::array<std::uint64_t, kBuckets> bucket_drops_{};  // Zero between calls.
};

}  // namespace pivotry::lp::cpu
