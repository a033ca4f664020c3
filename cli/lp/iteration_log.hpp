// The simplex method's progress. It has no known end, so it gets a log instead of a bar.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "pivotry/lp.hpp"

namespace pivotry::cli {

/// Gives the lines to print: the first iterate, then one now and then, and the result.
class IterationLog {
 public:
  using Clock = std::chrono::steady_clock;

  explicit IterationLog(Clock::time_point start = Clock::now()) : start_(start) {}

  /// Empty if it is too soon for another.
  [[nodiscard]] std::string line_for(const lp::Iterate& iterate,
                                     Clock::time_point now = Clock::now());
  [[nodiscard]] std::string last_line(const lp::Result& result,
                                      Clock::time_point now = Clock::now());

 private:
  std::string line(Index iterations, std::string_view stage, double objective, double infeasibility,
                   Clock::time_point now);

  Clock::time_point start_;
  Clock::time_point next_line_ = start_;
  bool has_heading_ = false;
};

}  // namespace pivotry::cli
