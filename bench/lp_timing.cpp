#include "lp_timing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "duel.hpp"
#include "lp/known.hpp"

namespace pivotry::bench {
namespace {

LpTiming solve_once(Context& context, const lp::Model& model, double optimum,
                    const lp::Options& options) {
  lp::Result result;
  const double time = milliseconds([&] { result = lp::solve(context, model, options); });
  if (result.status == Status::limit && std::isfinite(options.time_limit_seconds)) {
    return {time, result.iterations, true};
  }
  if (result.status != Status::optimal || !result.check.passed) {
    throw std::runtime_error(fmt::format("the answer's status is {}", to_string(result.status)));
  }
  require_optimum(result.objective, optimum, "Pivotry");
  return {time, result.iterations};
}

// Starts the threads and libraries, even for a long run.
void start_up(Context& context) {
  const test::Known small = test::known_dense(64, 128);
  solve_once(context, small.program.model(), small.answer.objective,
             {.basis_form = lp::BasisForm::dense});
}

}  // namespace

void require_optimum(double objective, double optimum, std::string_view solver, double tolerance) {
  if (std::abs(objective - optimum) <= tolerance * (1 + std::abs(optimum))) return;
  throw std::runtime_error(fmt::format("{} found {}, not {}", solver, objective, optimum));
}

LpTiming time_lp(Context& context, const lp::Model& model, double optimum,
                 const lp::Options& options) {
  start_up(context);
  const LpTiming first = solve_once(context, model, optimum, options);
  if (first.milliseconds > kLongLpMilliseconds) return first;
  std::vector<LpTiming> runs(kLpRuns);
  for (LpTiming& run : runs) run = solve_once(context, model, optimum, options);
  std::ranges::sort(runs, {}, &LpTiming::milliseconds);
  return runs[kLpRuns / 2];
}

LpTiming report_lp(benchmark::State& state, Context& context, const lp::Model& model,
                   double optimum, const lp::Options& options) {
  LpTiming ours;
  while (state.KeepRunning()) {
    ours = time_lp(context, model, optimum, options);
    state.SetIterationTime(ours.milliseconds / 1000);
  }
  const auto iterations = static_cast<double>(ours.iterations);
  state.counters["ours_ms"] = ours.milliseconds;
  state.counters["pivots"] = iterations;  // Google Benchmark has its own "iterations".
  state.counters["us_per_pivot"] = 1000 * ours.milliseconds / std::max(iterations, 1.0);
  return ours;
}

}  // namespace pivotry::bench
