#include "lp/pdhg/pdhg.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/dispatch.hpp"
#include "core/host_memory.hpp"
#include "core/placement.hpp"

namespace pivotry::lp::pdhg {
namespace {

constexpr double kSecondsOfRun = 0.02;

Problem problem_if_it_fits(Context& context, const Program& program, const Point& start) {
  core::require_host_memory(core::Backend::of(context),
                            fmt::format("the first-order method on {} rows and {} columns",
                                        program.rows(), program.columns()),
                            Problem::bytes(program.shape()));
  return {program, start};
}

}  // namespace

Pdhg::Pdhg(Context& context, const Program& program, const Point& start, const Tuning& tuning)
    : program_(program),
      problem_(problem_if_it_fits(context, program, start)),
      step_seconds_(
          cost::pdhg_step_seconds(program.shape(), core::Placement::processor_of(context))) {
  steps_ = core::dispatch(
      core::Backend::of(context),
      [&] {
        return make_cpu_steps(problem_, cost::pdhg_threads(program.shape(), context.threads()));
      },
      [&](auto& gpu) { return make_cuda_steps(gpu, problem_, tuning); });
  rules_.yardsticks = {.objective_unit = problem_.objective_scale};
  state_.weight = problem_.first_weight;
}

void Pdhg::measure_in_model() {
  rules_.yardsticks = {true, problem_.objective_scale * program_.objective_unit, program_.constant};
}

Ending Pdhg::run(double tolerance, Limits& limits) {
  rules_.tolerance = tolerance;
  state_.stop = Ending::none;
  const auto usual = static_cast<Index>(std::clamp(kSecondsOfRun / step_seconds_, 16.0, 8192.0));
  while (state_.stop == Ending::none && !limits.is_reached()) {
    const Index before = state_.iterations;
    rules_.last_iteration = before + std::min(usual, limits.iterations_left());
    steps_->iterate(state_, rules_);
    const Index count = state_.iterations - before;
    limits.count(count, static_cast<double>(count) * step_seconds_);
    const double objective = state_.objective * problem_.objective_scale;
    limits.report(Phase::pdhg, objective * program_.objective_unit + program_.constant,
                  state_.errors.worst());
  }
  return state_.stop;
}

// A value at a bound stays exactly there.
Point Pdhg::fetch(double* Vectors::* array) {
  Point point{std::vector<double>(program_.columns()), std::vector<double>(program_.rows())};
  for (const Side side : {kColumns, kRows}) {
    Lines& lines = problem_.sides[side];
    const Vectors v = Vectors::in(lines.block.data(), lines.count());
    const std::vector<double> unknowns = steps_->fetch(side, array);
    for (int line = 0; line < lines.count(); ++line) {
      const int j = lines.variables[line];
      const double unknown = unknowns[line];
      const double value = unknown * lines.scales[line];
      if (side == kRows) {
        point.duals[j - program_.columns()] = value;
      } else {
        point.x[j] = unknown == v.lower[line]   ? program_.lower[j]
                     : unknown == v.upper[line] ? program_.upper[j]
                                                : value;
      }
    }
  }
  return point;
}

}  // namespace pivotry::lp::pdhg
