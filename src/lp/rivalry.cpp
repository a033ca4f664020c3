#include "lp/rivalry.hpp"

#include <algorithm>

#include "core/placement.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {

// A GPU's steps hide the analysis. A CPU's threads would only be held up by it, so they wait.
Rivalry::Rivalry(Context& context, Approach& approach, Interior& interior)
    : context_(context),
      approach_(approach),
      interior_(interior),
      processor_(core::Placement::processor_of(context)),
      analysis_seconds_(barrier::Analysis::first_seconds(approach.program.shape())),
      next_look_(std::max(analysis_seconds_ / 4, 0.01)) {
  if (!interior.has_started()) return;
  analysed_at_ = processor_.is_gpu ? analysis_seconds_ / 2 : 0;
  if (!processor_.is_gpu) std::ignore = interior.seconds(processor_);
}

// The guess is a hopeful one, and steps that have outlasted it often take as long again.
std::optional<Result> Rivalry::against_steps(double spent, double needed) {
  next_look_ = std::max(next_look_, spent) * 1.5;
  const double worth = std::max(spent, 1.5 * needed);
  if (spent < analysed_at_) {
    if (worth < analysis_seconds_ || (processor_.is_gpu && interior_.has_started()))
      return std::nullopt;
    analysed_at_ = spent + (processor_.is_gpu ? analysis_seconds_ : 0);
    interior_.start_analysis();
    if (processor_.is_gpu) return std::nullopt;
  }
  return take_over_within(worth);
}

// The barrier method spares crossover its primal pushes, but by a second run.
std::optional<Result> Rivalry::against_crossover(double spent, const Point& point) {
  constexpr double kBothRuns = 1.6;
  constexpr double kMostForFill = 5;
  constexpr double kCloseCall = 4;  // The price of a push is no better known.
  const Program& program = approach_.program;
  std::vector<bool> is_inside(program.variables());
  for (int j = 0; j < program.columns(); ++j)
    is_inside[j] = program.lower[j] < point.x[j] && point.x[j] < program.upper[j];
  for (int j = program.columns(); j < program.variables(); ++j)
    is_inside[j] = point.duals[j - program.columns()] == 0 && program.lower[j] < program.upper[j];
  const Index pushes = crossover::count_pushes(program.matrix.view(), is_inside);
  const double least = cost::Barrier{program.shape()}.push_seconds(pushes);
  if (kMostForFill * least < (spent < analysed_at_ ? analysis_seconds_ : 0.01)) return std::nullopt;
  const double by_pushes = interior_.push_seconds(pushes);
  const double hoped = interior_.seconds(processor_);
  if (kBothRuns * hoped < by_pushes && by_pushes < kCloseCall * hoped) {
    Result result = try_crossover(point, pushes, hoped);
    if (result.status != Status::limit) return result;
  }
  return take_over_within(by_pushes / kBothRuns);
}

// Pushes grow dearer as the basis fills in, so a turn is extended only if most are made.
Result Rivalry::try_crossover(const Point& point, Index pushes, double hoped) {
  const Index before = approach_.limits.iterations();
  return approach_.cross_over(context_, {point}, hoped / 3, [&] {
    return 4 * (approach_.limits.iterations() - before) >= 3 * pushes ? 2 * hoped : 0;
  });
}

// A run that a time limit cuts short is lost, where the steps could have gone on from their point.
std::optional<Result> Rivalry::take_over_within(double seconds) {
  if (next_look_ == kInfinity || approach_.limits.ends_solve()) return std::nullopt;
  const double hoped = interior_.seconds(processor_);
  if (!(hoped < std::min(seconds, approach_.options.time_limit_seconds))) return std::nullopt;
  next_look_ = kInfinity;
  try {
    return interior_.run(context_, std::max(seconds, 2 * hoped));
  } catch (const MemoryError&) {
    approach_.limits.allow(kInfinity);
    return std::nullopt;
  }
}

}  // namespace pivotry::lp
