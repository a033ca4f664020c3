// The simplex method is best where it needs few pivots or cheap ones, and no shape foretells that.
// So it gets a head start of a twentieth of what the first-order method usually takes, or all of
// that from a given basis. Nor does a shape foretell the first-order method's steps, which come
// next. Meanwhile other threads analyse the barrier method's equations. That gives its time, and it
// takes over once the steps have taken as long, or look set to.
#include "lp/methods.hpp"

#include <algorithm>

#include "lp/check/approximate.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

// Below this the simplex method takes seconds at worst, and is not worth interrupting.
constexpr Index kLeastNonzeros = 80'000;

// The caller is inside its own context's run() already.
template <class Work>
auto run_on(Context& home, Context& context, Work work) {
  if (&context == &home) return work();
  decltype(work()) result;
  core::Backend::of(context).run([&] { result = work(); });
  return result;
}

// For a whole run, whose count of steps is a guess.
double first_order_seconds(const Shape& shape, const cost::Processor& processor) {
  constexpr double kUsualSteps = 40'000;
  return kUsualSteps * cost::pdhg_step_seconds(shape, processor);
}

// Crossover is counted as half as much again.
double dense_barrier_seconds(const Shape& shape, const cost::Processor& processor) {
  return 1.5 * cost::Barrier::of_dense(shape).seconds(processor);
}

bool is_free_choice(const Options& options) {
  return options.method == Method::automatic && options.basis_form == BasisForm::automatic;
}

bool may_take_dense_barrier(const Shape& shape, const Options& options) {
  return is_free_choice(options) && is_empty(options.start) && is_empty(options.start_point) &&
         shape.nonzeros >= kLeastNonzeros;
}

}  // namespace

double seconds_from_start(const Shape& shape, const Options& options,
                          const cost::Processor& processor) {
  if (options.method == Method::barrier) return 0;
  if (asks_for_point(options)) return first_order_seconds(shape, processor);
  BasisForm form = options.basis_form;
  if (form == BasisForm::automatic) form = first_form(shape, Device::cuda());
  if (form == BasisForm::sparse) return 0;
  const double by_pivots = cost::DenseSimplex(shape, processor).seconds();
  return may_take_dense_barrier(shape, options)
             ? std::min(by_pivots, dense_barrier_seconds(shape, processor))
             : by_pivots;
}

double seconds_for_pivots(const Shape& shape, const Options& options,
                          const cost::Processor& processor) {
  const bool has_rival = is_free_choice(options) && shape.nonzeros >= kLeastNonzeros &&
                         first_form(shape, Device::cpu()) == BasisForm::sparse;
  return has_rival ? first_order_seconds(shape, processor) : kInfinity;
}

Result Methods::solve(const ValidatedModel& model, Goal goal, const Restore& restore) {
  const auto by_pivots = [&](Basis start) {
    return pivot(model,
                 {options_.basis_form, goal, options_.tolerances, {.basis = std::move(start)}});
  };
  const bool has_basis = starts_from_basis();
  if (has_basis && !suits_first_order(shape_of(model.model()))) return by_pivots(options_.start);
  Result result = by_any_method(model, goal, restore, has_basis);
  const bool has_crossed_over =
      record_.has_run() || (!has_basis && !is_empty(options_.start_point));
  // Its basis can be an ill-conditioned one, which pivots from the logicals would have avoided.
  if (result.status == Status::check_failed && has_crossed_over) return by_pivots({});
  return result;
}

Result Methods::by_any_method(const ValidatedModel& model, Goal goal, const Restore& restore,
                              bool has_basis) {
  const Shape shape = shape_of(model.model());
  if (!asks_for_point(options_) && !suits_first_order(shape) && !suits_dense_barrier(shape)) {
    return is_empty(options_.start_point)
               ? pivot(model, {options_.basis_form, goal, options_.tolerances})
               : cross_over(model, goal);
  }
  record_.is_spoiled = false;
  Approach approach{given_, model, restore, goal, options_, tuning_, limits_, record_};
  if (options_.method == Method::pdhg) return first_order(home_, approach, nullptr);
  if (options_.method == Method::automatic) return by_fastest(approach, has_basis);

  const bool ends_in_pivots = options_.tolerance == 0 && shape.nonzeros < kLeastNonzeros;
  if (ends_in_pivots && !expects_optimum_) return approach.pivot(home_, {});
  Interior interior(approach, core::Placement::processor_of(home_), home_.threads());
  Context& context = place_for([&](const cost::Processor& on) { return interior.seconds(on); });
  std::optional<Result> result;
  try {
    result = by_barrier(context, interior, kInfinity);
  } catch (const MemoryError&) {
    if (&context == &home_) throw;
    result = by_barrier(home_, interior, kInfinity);
  }
  if (result) return std::move(*result);
  if (record_.is_spoiled) return {};
  // At a limit the simplex method leaves a basis.
  if (limits_.ends_solve() || ends_in_pivots) return approach.pivot(home_, {});
  return first_order(gpu_ != nullptr ? *gpu_ : home_, approach, nullptr);
}

Result Methods::by_fastest(Approach& approach, bool has_basis) {
  const Shape shape = shape_of(approach.model.model());
  Interior interior(approach, core::Placement::processor_of(home_), home_.threads());
  if (options_.tolerance > 0) return first_order(home_, approach, &interior);
  Result begun;
  try {
    if (!suits_first_order(shape)) {
      const double by_pivots =
          cost::DenseSimplex(shape, core::Placement::processor_of(home_)).seconds();
      if (std::optional<Result> result = by_barrier(home_, interior, by_pivots))
        return std::move(*result);
    } else {
      if (has_basis || is_empty(options_.start_point)) {
        begun = take_head_start(approach, interior, has_basis ? options_.start : Basis());
        if (begun.status != Status::limit || limits_.ends_solve()) return begun;
      }
      Context& context = place_for([&](const cost::Processor& on) {
        return std::min(first_order_seconds(shape, on), 2 * interior.seconds(on));
      });
      return first_order(context, approach, &interior);
    }
  } catch (const MemoryError&) {
    gpu_ = nullptr;
    limits_.allow(kInfinity);
  }
  return approach.pivot(home_, std::move(begun.basis));
}

Result Methods::pivot(const ValidatedModel& model, const Request& request) {
  Context& context = gpu_ != nullptr ? *gpu_ : home_;
  return run_on(home_, context,
                [&] { return run_simplex(context, model, request, tuning_, limits_); });
}

// A basis that a limit left before crossover is only a guess, which the point beside it is not.
bool Methods::starts_from_basis() const {
  const Basis& start = options_.start;
  if (is_empty(start) || options_.tolerance > 0 || options_.method == Method::barrier) return false;
  if (is_empty(options_.start_point)) return true;
  const auto basic = std::ranges::count(start.columns, Place::basic) +
                     std::ranges::count(start.rows, Place::basic);
  return options_.method != Method::pdhg &&
         (basic == given_.rows() || shape_of(given_.model()).nonzeros < kLeastNonzeros);
}

bool Methods::suits_first_order(const Shape& shape) const {
  const Shape given = shape_of(given_.model());
  return is_free_choice(options_) && first_form(shape, home_.device()) == BasisForm::sparse &&
         given.nonzeros >= kLeastNonzeros && shape.nonzeros >= kLeastNonzeros / 4;
}

bool Methods::suits_dense_barrier(const Shape& shape) const {
  constexpr double kWorthIt = 0.03;
  const cost::Processor processor = core::Placement::processor_of(home_);
  return may_take_dense_barrier(shape, options_) &&
         first_form(shape, home_.device()) == BasisForm::dense &&
         kWorthIt + dense_barrier_seconds(shape, processor) <
             cost::DenseSimplex(shape, processor).seconds();
}

// Asking about a GPU takes time too, so that waits until the fastest could pay.
bool Methods::repays_gpu(const core::Placement::Seconds& seconds) const {
  if (!tuning_.start_gpu || home_.device().is_cuda()) return false;
  const double at_home = seconds(core::Placement::processor_of(home_));
  if (!cost::repays_starting(seconds(cost::Processor::fastest_gpu()), at_home)) return false;
  const std::optional<cost::Processor> card = tuning_.find_gpu();
  return card && cost::repays_starting(seconds(*card), at_home);
}

Context& Methods::place_for(const core::Placement::Seconds& seconds) {
  Context* const gpu = repays_gpu(seconds) ? tuning_.start_gpu() : nullptr;
  return gpu != nullptr ? *gpu : home_;
}

Result Methods::take_head_start(Approach& approach, Interior& interior, Basis start) {
  const Shape shape = approach.program.shape();
  const auto usual = [&](const cost::Processor& on) { return first_order_seconds(shape, on); };
  const double share = is_empty(start) ? 0.05 : 1;
  const double at_home = share * usual(core::Placement::processor_of(home_));
  const double on_gpu = share * (cost::kSecondsToStartGpu + usual(cost::Processor::fastest_gpu()));
  const double first = tuning_.start_gpu ? std::min(at_home, on_gpu) : at_home;
  limits_.allow(first / 4, [&] {
    if (home_.threads() > 1) interior.start_analysis();
    limits_.allow(0, [&] { return repays_gpu(usual) ? 0 : at_home - first; });
    return first * 3 / 4;
  });
  Result result = approach.pivot(home_, std::move(start));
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

Result Methods::first_order(Context& context, Approach& approach, Interior* rival) {
  return run_on(home_, context, [&] {
    std::optional<Rivalry> rivalry;
    if (rival != nullptr) rivalry.emplace(context, approach, *rival);
    FirstOrder run(context, approach, rivalry ? &*rivalry : nullptr);
    if (context.device().is_cuda()) gpu_ = &context;
    return options_.tolerance > 0 ? run.approximate() : run.find_basis();
  });
}

std::optional<Result> Methods::by_barrier(Context& context, Interior& interior,
                                          double most_seconds) {
  std::optional<Result> result =
      run_on(home_, context, [&] { return interior.run(context, most_seconds); });
  if (context.device().is_cuda()) gpu_ = &context;
  return result;
}

}  // namespace pivotry::lp
