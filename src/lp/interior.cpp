#include "lp/interior.hpp"

#include <cmath>

#include "core/placement.hpp"
#include "lp/barrier/barrier.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

using barrier::Analysis;

// A point this near leaves crossover few pivots, and one that far is no start for it.
constexpr double kFar = 1e-5;
constexpr double kRounding = 1e-13;
constexpr double kLeastForRay = 0.2;
constexpr double kWorthAThread = 0.01;  // Both in seconds.

// Postsolve knows what is at a bound by an exact value or a dual that is not zero. So unless the
// point passes as it is, the smaller of each distance and its multiplier becomes zero.
Check record_point(const Approach& approach, Point point) {
  const Check as_it_is = approach.record_point(point);
  if (as_it_is.passed) return as_it_is;
  const Program& program = approach.program;
  const std::vector<double> activities = program.matrix.times(point.x);
  for (int i = 0; i < program.rows(); ++i) {
    double& dual = point.duals[i];
    const double bound = (dual > 0 ? program.lower : program.upper)[program.columns() + i];
    const bool is_equation =
        program.lower[program.columns() + i] == program.upper[program.columns() + i];
    if (!is_equation && std::abs(dual) < std::abs(activities[i] - bound)) dual = 0;
  }
  program.matrix.for_each_column([&](Index j) {
    const double reduced = program.cost[j] - program.matrix.dot(j, point.duals);
    const double bound = reduced > 0 ? program.lower[j] : program.upper[j];
    if (std::abs(point.x[j] - bound) < std::abs(reduced)) point.x[j] = bound;
  });
  const Check check = approach.record_point(point);
  return approach.record.point ? approach.record.point->check : check;
}

// Runs it to the point that the options ask for, or as near as it gets.
Ending converge(barrier::Barrier& method, const Approach& approach) {
  constexpr double kTolerance = 1e-10;
  if (approach.options.tolerance == 0) return method.run(kTolerance);
  for (double tolerance = approach.options.tolerance;;) {
    const Ending ending = method.run(tolerance);
    if (ending != Ending::converged && ending != Ending::stalled) return ending;
    const Check check = record_point(approach, method.best());
    if (check.passed) return Ending::converged;
    tolerance =
        method.best_error() * approach.tighten(std::max(tolerance, method.best_error()), check);
    if (ending == Ending::stalled || method.best_error() < kRounding / 100) return Ending::stalled;
  }
}

void take_vertex(const std::vector<double>& values, crossover::Start& start) {
  if (values.empty()) return;
  const auto rows = values.begin() + std::ssize(start.point.x);
  start.point.x.assign(values.begin(), rows);
  start.activities.assign(rows, values.end());
}

}  // namespace

Interior::Interior(Approach& approach, const cost::Processor& processor, int threads)
    : approach_(approach), processor_(processor), threads_(threads) {}

template <class Work>
void Interior::keep_failure(Work work) {
  try {
    work();
  } catch (const MemoryError&) {
    failure_ = std::current_exception();
    pending_.reset();
  }
}

template <class Analyse>
void Interior::begin(bool is_short, Analyse analyse) {
  analysis_.reset();
  if (is_short) {
    keep_failure([&] { analysis_ = analyse(false); });
  } else {
    pending_.emplace(std::move(analyse));
  }
}

void Interior::start_analysis() {
  if (has_started()) return;
  const Shape shape = approach_.program.shape();
  const ColumnsView& a = approach_.program.matrix.view();
  if (a.dense()) {
    analysis_ = Analysis::of_dense(shape);
    return;
  }
  const bool is_short = Analysis::first_seconds(shape) < kWorthAThread;
  begin(is_short, [copy = a, offsets = std::vector(a.offsets, a.offsets + a.columns + 1),
                   indices = std::vector(a.indices, a.indices + a.entries()),
                   values = std::vector(a.values, a.values + a.entries()), processor = processor_,
                   threads = is_short ? 1 : threads_](const std::atomic<bool>& is_unwanted) {
    const auto couplings = std::make_shared<const barrier::Couplings>(
        ColumnsView{copy.rows, copy.columns, values.data(), offsets.data(), indices.data()});
    return Analysis::of_sparse(couplings, processor, threads, is_unwanted);
  });
}

Analysis* Interior::await_analysis() {
  start_analysis();
  const auto gives_up = [&] { return approach_.limits.ends_wait(Phase::barrier); };
  if (pending_) keep_failure([&] { analysis_ = pending_->take(gives_up); });
  if (analysis_) pending_.reset();
  return analysis_ ? &*analysis_ : nullptr;
}

Analysis* Interior::improve_analysis(const cost::Processor& processor) {
  Analysis* const first = await_analysis();
  if (first == nullptr) return nullptr;
  const bool is_short = first->work.seconds(processor) < 10 * kWorthAThread;
  begin(is_short, [analysis = std::move(*first), processor](const std::atomic<bool>& flag) {
    return analysis.improved(processor, flag);
  });
  return await_analysis();
}

double Interior::seconds(const cost::Processor& processor) {
  const Analysis* const analysis = await_analysis();
  return analysis != nullptr ? analysis->hoped_seconds(processor) : kInfinity;
}

double Interior::push_seconds(Index pushes) {
  const Analysis* const analysis = await_analysis();
  return analysis != nullptr ? analysis->work.push_seconds(pushes) : 0;
}

std::optional<Result> Interior::run(Context& context, double most_seconds) {
  const cost::Processor processor = core::Placement::processor_of(context);
  Limits& limits = approach_.limits;
  const Analysis* const analysis = limits.ends_solve() ? nullptr : improve_analysis(processor);
  if (failure_) std::rethrow_exception(failure_);
  if (analysis == nullptr || analysis->work.seconds(processor) > most_seconds) return std::nullopt;
  std::optional<barrier::Barrier> method;
  try {
    method.emplace(context, approach_.program, *analysis, limits);
  } catch (const Cancelled&) {
    if (!limits.ends_solve()) throw;
    return std::nullopt;
  }

  approach_.record.method = Method::barrier;
  const Ending ending = converge(*method, approach_);
  const Point best = method->best();
  const bool wants_basis = approach_.options.tolerance == 0;
  const bool crosses_over =
      wants_basis && ending != Ending::none && !is_ray(ending) && method->best_error() <= kFar;
  // No other method gets below the rounding.
  const bool is_final =
      !wants_basis &&
      (ending == Ending::converged ||
       (!is_ray(ending) && method->best_error() < kRounding && !approach_.record.is_spoiled));
  crossover::Start start{is_ray(ending) ? method->latest() : best};
  if (crosses_over) take_vertex(method->find_vertex(approach_.tuning.vertex_eagerness), start);
  approach_.record.barrier_iterations += method->iterations();
  method.reset();  // Its memory goes back before crossover.

  Result result;
  if (is_ray(ending)) {
    result = approach_.prove_ray(context, std::move(start.point), ending,
                                 kLeastForRay + analysis->work.seconds(processor));
  } else if (crosses_over) {
    result = approach_.cross_over(context, std::move(start));
  }
  if (result.status != Status::limit || (is_final && ending != Ending::none)) return result;
  record_point(approach_, best);
  return limits.ends_solve() ? std::optional(result) : std::nullopt;
}

}  // namespace pivotry::lp
