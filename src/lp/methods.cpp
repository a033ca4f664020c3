// The simplex method is best where it needs few pivots or cheap ones, and no shape foretells that.
// So it gets a head start of a tenth of what the first-order method usually takes, or all of that
// from a given basis.
#include "lp/methods.hpp"

#include <algorithm>

#include "core/placement.hpp"
#include "lp/check/approximate.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

// Below this the simplex method takes seconds at worst, and is not worth interrupting.
constexpr Index kLeastNonzeros = 80'000;

// The caller is inside its own context's run() already.
template <class Work>
Result run_on(Context& home, Context& context, Work work) {
  if (&context == &home) return work();
  Result result;
  core::Backend::of(context).run([&] { result = work(); });
  return result;
}

}  // namespace

double first_order_seconds(const Shape& shape, const cost::Processor& processor) {
  constexpr double kUsualSteps = 40'000;
  return kUsualSteps * cost::pdhg_step_seconds(shape, processor);
}

Result Methods::solve(const ValidatedModel& model, Goal goal, const Restore& restore) {
  const auto by_pivots = [&](Basis start) {
    return pivot(model,
                 {options_.basis_form, goal, options_.tolerances, {.basis = std::move(start)}});
  };
  const bool has_basis = starts_from_basis();
  if (has_basis && !suits_first_order(shape_of(model.model()))) return by_pivots(options_.start);
  Result result = by_any_method(model, goal, restore, has_basis);
  const bool has_crossed_over = record_.has_run || (!has_basis && !is_empty(options_.start_point));
  // Its basis can be an ill-conditioned one, which pivots from the logicals would have avoided.
  if (result.status == Status::check_failed && has_crossed_over) return by_pivots({});
  return result;
}

Result Methods::by_any_method(const ValidatedModel& model, Goal goal, const Restore& restore,
                              bool has_basis) {
  const Shape shape = shape_of(model.model());
  const bool has_point = !is_empty(options_.start_point);
  if (asks_for_pdhg(options_)) return first_order(home_, model, goal, restore);
  if (!suits_first_order(shape)) {
    return has_point ? cross_over(model, goal)
                     : pivot(model, {options_.basis_form, goal, options_.tolerances});
  }

  Result begun;
  if (has_basis || !has_point) {
    begun = take_head_start(model, goal, has_basis ? options_.start : Basis());
    if (begun.status != Status::limit || limits_.ends_solve()) return begun;
  }
  Context* const gpu = repays_gpu(shape) ? tuning_.start_gpu() : nullptr;
  try {
    return first_order(gpu != nullptr ? *gpu : home_, model, goal, restore);
  } catch (const MemoryError&) {
    gpu_ = nullptr;
    limits_.allow(kInfinity);
    return pivot(model, {options_.basis_form, goal, options_.tolerances, std::move(begun)});
  }
}

Result Methods::pivot(const ValidatedModel& model, const Request& request) {
  Context& context = gpu_ != nullptr ? *gpu_ : home_;
  return run_on(home_, context,
                [&] { return run_simplex(context, model, request, tuning_, limits_); });
}

// A basis that a limit left before crossover is only a guess, which the point beside it is not.
bool Methods::starts_from_basis() const {
  const Basis& start = options_.start;
  if (is_empty(start) || options_.tolerance > 0) return false;
  if (is_empty(options_.start_point)) return true;
  const auto basic = std::ranges::count(start.columns, Place::basic) +
                     std::ranges::count(start.rows, Place::basic);
  return options_.method != Method::pdhg &&
         (basic == given_.rows() || shape_of(given_.model()).nonzeros < kLeastNonzeros);
}

bool Methods::suits_first_order(const Shape& shape) const {
  const Shape given = shape_of(given_.model());
  return options_.method == Method::automatic && options_.basis_form == BasisForm::automatic &&
         first_form(shape, home_.device()) == BasisForm::sparse &&
         given.nonzeros >= kLeastNonzeros && shape.nonzeros >= kLeastNonzeros / 4;
}

bool Methods::repays_gpu(const Shape& shape) const {
  if (!tuning_.start_gpu || home_.device().is_cuda()) return false;
  const std::optional<cost::Processor> card = tuning_.find_gpu();
  return card &&
         cost::repays_starting(first_order_seconds(shape, *card),
                               first_order_seconds(shape, core::Placement::processor_of(home_)));
}

// Asking about a GPU takes time too, so that waits until one could have finished.
Result Methods::take_head_start(const ValidatedModel& model, Goal goal, Basis start) {
  const Shape shape = shape_of(model.model());
  const double share = is_empty(start) ? 0.1 : 1;
  const double at_home = share * first_order_seconds(shape, core::Placement::processor_of(home_));
  const double on_gpu = share * (cost::kSecondsToStartGpu +
                                 first_order_seconds(shape, cost::Processor::fastest_gpu()));
  const double first = tuning_.start_gpu ? std::min(at_home, on_gpu) : at_home;
  limits_.allow(first, [&] { return repays_gpu(shape) ? 0 : at_home - first; });
  Result result =
      pivot(model, {options_.basis_form, goal, options_.tolerances, {.basis = std::move(start)}});
  limits_.allow(kInfinity);
  return result;
}

Result Methods::cross_over(const ValidatedModel& model, Goal goal) {
  const crossover::Start start{.point = Program(model.model()).scaled(options_.start_point),
                               .gpu = gpu_of(home_)};
  Result result = pivot(model, {options_.basis_form, goal, options_.tolerances, {}, start});
  if (result.status == Status::limit) {
    Point point = options_.start_point;
    point.x.resize(model.columns());
    point.duals.resize(model.rows());
    record_.point = checking::measured(given_, std::move(point), 0);
  }
  return result;
}

Result Methods::first_order(Context& context, const ValidatedModel& model, Goal goal,
                            const Restore& restore) {
  return run_on(home_, context, [&] {
    FirstOrder run(context, {given_, model, restore, goal}, options_, tuning_, limits_, record_);
    if (context.device().is_cuda()) gpu_ = &context;
    return options_.tolerance > 0 ? run.approximate() : run.find_basis();
  });
}

}  // namespace pivotry::lp
