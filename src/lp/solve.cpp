#include "lp/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/placement.hpp"
#include "lp/check/sides.hpp"
#include "lp/methods.hpp"
#include "lp/presolve/presolve.hpp"
#include "lp/simplex/basis_form.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

void require_start(const std::vector<double>& list, Index size, std::string_view name) {
  if (!list.empty() && std::ssize(list) != size) {
    throw UsageError(fmt::format("the starting point needs {} entries in {}, but has {}", size,
                                 name, list.size()));
  }
  if (!std::ranges::all_of(list, [](double entry) { return std::isfinite(entry); }))
    throw InputError(fmt::format("the starting point has a NaN or an infinity in {}", name));
}

// Each variable is at a bound if its multiplier says so, or if it stands there.
Basis guess_basis(const Model& model, const Solution& point) {
  const double sign = model.sense == Sense::minimize ? 1 : -1;
  const auto place = [](double value, double lower, double upper) {
    return value <= lower ? Place::at_lower : value >= upper ? Place::at_upper : Place::basic;
  };
  Basis basis;
  for (std::size_t j = 0; j < point.x.size(); ++j)
    basis.columns.push_back(place(point.x[j], model.column_lower[j], model.column_upper[j]));
  for (std::size_t i = 0; i < point.duals.size(); ++i) {
    const double bound = sign * point.duals[i] > 0 ? model.row_lower[i] : model.row_upper[i];
    const bool binds = point.duals[i] != 0 && std::isfinite(bound);
    basis.rows.push_back(binds ? place(bound, model.row_lower[i], model.row_upper[i])
                               : Place::basic);
  }
  return basis;
}

// Presolve, the methods and the proof.
class Runs {
 public:
  Runs(Context& context, const ValidatedModel& validated, const Options& options,
       const Tuning& tuning, Limits& limits)
      : context_(context),
        validated_(validated),
        options_(options),
        limits_(limits),
        methods_(context, validated, options, tuning, limits) {}

  Result solve() {
    // A context's limit is on its own device.
    const std::size_t room =
        context_.device().is_cuda() ? SIZE_MAX : core::Backend::of(context_).allowed_bytes();
    const bool is_cold = options_.method == Method::barrier ||
                         (is_empty(options_.start) && is_empty(options_.start_point));
    Result result = options_.presolve && is_cold && presolve::suits(validated_, room)
                        ? with_presolve()
                        : without_presolve();
    const Record& record = methods_.record();
    if (result.status == Status::limit && record.point) take_point(*record.point, result);
    if (result.status == Status::limit)
      result.cause = limits_.ends_solve() ? limits_.cause() : Cause::stalled;
    result.iterations = limits_.iterations();
    result.method = record.method;
    result.pdhg_iterations = record.pdhg_iterations;
    result.barrier_iterations = record.barrier_iterations;
    return result;
  }

 private:
  Result without_presolve() {
    if (checking::widest_crossing(validated_.model()) > 0)
      return methods_.pivot(
          validated_,
          {options_.basis_form, Goal::proof, options_.tolerances, {.basis = options_.start}});
    return methods_.solve(validated_, Goal::proof, std::identity());
  }

  // A restored basis seldom has to pivot, and is worth an inverse on a GPU only if its factors
  // would be large.
  Result prove(const Result& restored) {
    constexpr Index kManyRows = 3000;
    const auto in_form = [&](BasisForm form) {
      return methods_.pivot(validated_, {form, Goal::proof, options_.tolerances, restored});
    };
    const bool has_filled = restored.basis_form == BasisForm::dense && methods_.has_used_gpu() &&
                            validated_.rows() >= kManyRows &&
                            validated_.rows() <= 2 * reduced_rows_;
    if (!has_filled) return in_form(BasisForm::sparse);
    try {
      return in_form(BasisForm::dense);
    } catch (const MemoryError&) {
      return in_form(BasisForm::sparse);
    }
  }

  // Presolve works in double, so it only supplies a basis for the model as it was given.
  Result with_presolve() {
    std::optional<Result> restored = solve_reduced();
    if (!restored || methods_.record().is_spoiled) return without_presolve();
    // The caller is waiting, and what is restored is all that it needs to go on.
    if (restored->status == Status::limit && (limits_.is_interrupted() || methods_.record().point))
      return std::move(*restored);
    const bool keeps_form = options_.basis_form != BasisForm::automatic || limits_.iterations() > 0;
    const BasisForm form = restored->basis_form;
    Result result = prove(*restored);
    if (result.status == Status::check_failed) return without_presolve();
    if (keeps_form) result.basis_form = form;
    return result;
  }

  // The reduced model's answer, restored but not checked. There is none if too little is removed.
  std::optional<Result> solve_reduced() {
    const presolve::Presolved presolved(validated_);
    if (presolved.has_met_dead_end()) methods_.expect_no_optimum();
    if (!presolved.is_worthwhile()) return std::nullopt;
    const ValidatedModel model(core::Backend::of(context_), presolved.model());
    reduced_rows_ = model.rows();
    const Result reduced = methods_.solve(
        model, Goal::guess, [&](const Point& point) { return presolved.restore(point); });
    if (is_empty(reduced.basis) && reduced.status == Status::limit && methods_.record().has_run())
      return Result();
    return Result{presolved.restore(reduced), 0, {}, reduced.basis_form};
  }

  // Such a point is nearer the optimum than an unfinished run's vertex.
  void take_point(Result point, Result& result) const {
    if (options_.tolerance == 0 || !point.check.passed) {
      point.status = Status::limit;
      point.tolerance = 0;
      point.check.passed = false;
      point.basis = is_empty(result.basis) ? guess_basis(validated_.model(), point) : result.basis;
    }
    point.basis_form = is_empty(result.basis) ? BasisForm::automatic : result.basis_form;
    result = std::move(point);
  }

  Context& context_;
  const ValidatedModel& validated_;
  const Options& options_;
  Limits& limits_;
  Methods methods_;
  Index reduced_rows_ = 0;
};

}  // namespace

void require_valid(const ValidatedModel& validated, const Options& options) {
  require_solvable_size(validated.rows(), validated.columns());
  if (!(options.time_limit_seconds >= 0) || options.iteration_limit < 0) {
    throw UsageError("the limits on time and iterations must be 0 or more");
  }
  require_valid(options.tolerances);
  if (!is_empty(options.start)) validated.require_fits(options.start, "the starting basis");
  require_start(options.start_point.x, validated.columns(), "x");
  require_start(options.start_point.duals, validated.rows(), "duals");
  if (!(options.tolerance >= 0) || options.tolerance >= 1)
    throw UsageError(
        fmt::format("the tolerance must be from 0 to below 1, not {}", options.tolerance));
  if (options.tolerance > 0 && options.method == Method::simplex)
    throw UsageError(
        "a tolerance is for the methods pdhg and barrier, since the simplex method is exact");
}

Result solve(Context& context, const Model& model, const Options& options, const Tuning& tuning) {
  Limits limits(options, tuning.boosting_effort);
  core::Backend& backend = core::Backend::of(context);
  Result result;
  backend.run([&] {
    const ValidatedModel validated(backend, model);
    require_valid(validated, options);
    result = Runs(context, validated, options, tuning, limits).solve();
    if (limits.is_interrupted()) throw Interrupted(std::move(result));
  });
  return result;
}

Result solve(Context& context, const Model& model, const Options& options) {
  core::Placement placement(context);
  placement.expect_cublas();
  Result result;
  bool is_interrupted = false;
  Context* started = nullptr;
  const auto job = [&](Context& chosen) {
    Tuning tuning;
    if (placement.is_automatic()) {
      tuning.find_gpu = [&] { return placement.find_gpu(); };
      tuning.start_gpu = [&] { return started = placement.start_gpu(); };
    }
    try {
      result = solve(chosen, model, options, tuning);
    } catch (const Interrupted& stop) {
      result = stop.result();
      is_interrupted = true;
    }
    const Device of_inverse = (started != nullptr ? *started : chosen).device();
    const bool is_dense = result.basis_form == BasisForm::dense;
    placement.note_device(is_dense || result.method != Method::simplex ? of_inverse
                                                                       : Device::cpu());
    if (is_dense && !of_inverse.is_cuda()) placement.warn_if_blas_is_slow();
  };
  if (options.basis_form == BasisForm::sparse && context.device().is_cuda() &&
      !asks_for_point(options)) {
    placement.warn(Warning::Kind::device,
                   fmt::format("the sparse basis runs on the CPU, and not on {}",
                               to_string(context.device())));
  }
  if (options.method == Method::barrier &&
      !(is_empty(options.start) && is_empty(options.start_point)))
    placement.warn(Warning::Kind::speed, "the barrier method takes no start, and begins afresh");
  const Shape shape = shape_of(model);
  placement.run([&](const cost::Processor& on) { return seconds_from_start(shape, options, on); },
                job);
  result.notes = placement.finish();
  if (is_interrupted) throw Interrupted(std::move(result));
  return result;
}

}  // namespace pivotry::lp
