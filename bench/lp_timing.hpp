// Times whole calls of lp::solve(), with their check, on models whose optimum is known.
#pragma once

#include <benchmark/benchmark.h>

#include <string_view>

#include "pivotry/lp.hpp"

namespace pivotry::bench {

/// A time is the median of this many runs after a warm-up, or that of the first if it is long.
inline constexpr int kLpRuns = 3;
inline constexpr double kLongLpMilliseconds = 2000;

struct LpTiming {
  double milliseconds = 0;
  Index iterations = 0;
  bool reached_limit = false;
};

/// Throws unless the objective is within tolerance·(1 + |optimum|).
void require_optimum(double objective, double optimum, std::string_view solver,
                     double tolerance = 1e-8);

/// Throws unless each run proves the optimum, or reaches the options' time limit.
LpTiming time_lp(Context& context, const lp::Model& model, double optimum,
                 const lp::Options& options = {});

/// The same, as the benchmark's own time and counters.
LpTiming report_lp(benchmark::State& state, Context& context, const lp::Model& model,
                   double optimum, const lp::Options& options = {});

}  // namespace pivotry::bench
