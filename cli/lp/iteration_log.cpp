#include "iteration_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace pivotry::cli {
namespace {

// In the order of lp::Phase.
constexpr std::array<std::string_view, 6> kPhases = {"dual 1", "dual 2",    "primal",
                                                     "pdhg",   "crossover", "barrier"};
constexpr std::string_view kColumns = "{:>10}  {:<12} {:>17}  {:>13}  {:>8}\n";

std::string figure(double value, int decimals) {
  return std::isnan(value) ? "" : fmt::format("{:.{}e}", value + 0.0, decimals);
}

}  // namespace

std::string IterationLog::line_for(const lp::Iterate& iterate, Clock::time_point now) {
  if (now < next_line_) return {};
  // The lines thin out, so that a long run's log stays readable.
  next_line_ = now + std::clamp<Clock::duration>((now - start_) / 10, std::chrono::seconds(1),
                                                 std::chrono::minutes(1));
  return line(iterate.iterations, kPhases.at(static_cast<std::size_t>(iterate.phase)),
              iterate.objective, iterate.infeasibility, now);
}

std::string IterationLog::last_line(const lp::Result& result, Clock::time_point now) {
  const double none = std::nan("");
  return line(result.iterations, to_string(result.status),
              result.status == Status::optimal || result.status == Status::approximate
                  ? result.objective
                  : none,
              none, now);
}

std::string IterationLog::line(Index iterations, std::string_view stage, double objective,
                               double infeasibility, Clock::time_point now) {
  std::string text;
  if (!std::exchange(has_heading_, true)) {
    text = fmt::format(kColumns, "iteration", "phase", "objective", "infeasibility", "seconds");
  }
  const double seconds = std::chrono::duration<double>(now - start_).count();
  return text + fmt::format(kColumns, iterations, stage, figure(objective, 10),
                            figure(infeasibility, 2), fmt::format("{:.2f}", seconds));
}

}  // namespace pivotry::cli
