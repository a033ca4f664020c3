// The caller's limits and its `progress`, which span every run and every precision of one solve.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <utility>

#include "pivotry/lp.hpp"

namespace pivotry::lp {

class Limits {
 public:
  /// The time limit counts from now. It borrows the options.
  explicit Limits(const Options& options, double boosting_effort = 1)
      : options_(options), boosting_effort_(boosting_effort) {}

  [[nodiscard]] Index iterations() const { return iterations_; }
  [[nodiscard]] Index iterations_left() const { return options_.iteration_limit - iterations_; }
  [[nodiscard]] double seconds_left() const {
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    return std::max(options_.time_limit_seconds - elapsed.count(), 0.0);
  }
  /// The seconds are the cost model's, so what rests on them repeats.
  void count(Index iterations, double seconds = 0) {
    iterations_ += iterations;
    counted_seconds_ += seconds;
    if (counted_seconds_ >= turn_ends_at_ && extension_) {
      const double more = std::exchange(extension_, {})();
      turn_ends_at_ = counted_seconds_ + more;
    }
  }
  /// Ends one method's turn after so many more of those, and as many as `extension` then gives.
  void allow(double seconds, std::function<double()> extension = {}) {
    turn_ends_at_ = counted_seconds_ + seconds;
    extension_ = std::move(extension);
  }

  [[nodiscard]] bool is_interrupted() const { return is_interrupted_; }
  [[nodiscard]] bool is_reached() const {
    return counted_seconds_ >= turn_ends_at_ || ends_solve();
  }
  [[nodiscard]] bool ends_solve() const { return cause() != Cause::none; }
  [[nodiscard]] Cause cause() const {
    if (is_interrupted_) return Cause::interrupted;
    if (iterations_left() <= 0) return Cause::iteration_limit;
    return seconds_left() == 0 ? Cause::time_limit : Cause::none;
  }

  [[nodiscard]] bool wants_reports() const { return options_.progress && !is_interrupted_; }
  void report(Phase phase, double objective, double infeasibility) {
    if (!wants_reports()) return;
    is_interrupted_ = !options_.progress({iterations_, phase, objective, infeasibility});
  }

  /// For a long wait in a phase, with nothing to report.
  [[nodiscard]] bool ends_wait(Phase phase) {
    report(phase, std::nan(""), std::nan(""));
    return ends_solve();
  }

  /// Counts operations on BigFloats. Returns whether all so far are within the effort's share of
  /// `most`.
  [[nodiscard]] bool spend_boosted(double work, Index most) {
    boosted_work_ += work;
    return boosted_work_ <= boosting_effort_ * static_cast<double>(most);
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Options& options_;
  double boosting_effort_;
  Clock::time_point start_ = Clock::now();
  Index iterations_ = 0;
  double counted_seconds_ = 0;
  double turn_ends_at_ = kInfinity;
  std::function<double()> extension_;
  double boosted_work_ = 0;
  bool is_interrupted_ = false;
};

}  // namespace pivotry::lp
