#include "lp/solve.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "core/placement.hpp"
#include "lp/presolve/presolve.hpp"
#include "lp/simplex/basis_form.hpp"
#include "lp/simplex/simplex.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

void require_valid(const ValidatedModel& validated, const Options& options) {
  if (validated.rows() + validated.columns() > std::numeric_limits<int>::max() / 2) {
    throw UsageError("a linear program may have up to 2^30 rows and columns together");
  }
  if (!(options.time_limit_seconds >= 0) || options.iteration_limit < 0) {
    throw UsageError("the limits on time and iterations must be 0 or more");
  }
  require_valid(options.tolerances);
  if (!is_empty(options.start)) validated.require_fits(options.start, "the starting basis");
}

// Runs of the simplex method that share the caller's limits.
class Runs {
 public:
  Runs(Context& context, const ValidatedModel& validated, const Options& options,
       const Tuning& tuning, Limits& limits)
      : context_(context),
        validated_(validated),
        options_(options),
        tuning_(tuning),
        limits_(limits) {}

  Result without_presolve() {
    return run(validated_, options_.basis_form, Goal::proof, {.basis = options_.start});
  }

  // Presolve works in double, so it only supplies a basis for the model as it was given. That
  // seldom has to pivot, and is not worth an inverse or a visit to the GPU.
  Result with_presolve() {
    std::optional<Result> restored = solve_reduced();
    if (!restored) return without_presolve();
    // The caller is waiting, and the restored basis is all that it needs to go on.
    if (limits_.is_interrupted() && restored->status == Status::limit) return std::move(*restored);
    const bool keeps_form = options_.basis_form != BasisForm::automatic || limits_.iterations() > 0;
    const BasisForm form = restored->basis_form;
    Result result = run(validated_, BasisForm::sparse, Goal::proof, std::move(*restored));
    if (result.status == Status::check_failed) return without_presolve();
    if (keeps_form) result.basis_form = form;
    return result;
  }

 private:
  Result run(const ValidatedModel& model, BasisForm form, Goal goal, Solution hint = {}) {
    return run_simplex(context_, model, {form, goal, options_.tolerances, std::move(hint)}, tuning_,
                       limits_);
  }

  // The reduced model's answer, restored but not checked. There is none if too little is removed.
  std::optional<Result> solve_reduced() {
    const presolve::Presolved presolved(validated_);
    if (!presolved.is_worthwhile()) return std::nullopt;
    const ValidatedModel model(core::Backend::of(context_), presolved.model());
    const Result reduced = run(model, options_.basis_form, Goal::guess);
    return Result{presolved.restore(reduced), 0, {}, reduced.basis_form};
  }

  Context& context_;
  const ValidatedModel& validated_;
  const Options& options_;
  const Tuning& tuning_;
  Limits& limits_;
};

// A dense matrix counts as full.
Shape shape_of(const Model& model) {
  if (const auto* const sparse = std::get_if<SparseView>(&model.matrix)) {
    return {sparse->pattern.rows, sparse->pattern.columns, std::ssize(sparse->values)};
  }
  const auto& dense = std::get<MatrixView<const double>>(model.matrix);
  return {dense.rows(), dense.columns(), dense.rows() * dense.columns()};
}

// A run that starts with a sparse basis has no time to foretell, and moves to a GPU by itself.
double seconds_from_start(const Shape& shape, BasisForm form, const cost::Processor& processor) {
  if (form == BasisForm::automatic) form = first_form(shape, Device::cuda());
  return form == BasisForm::dense ? cost::DenseSimplex(shape, processor).seconds() : 0;
}

}  // namespace

Result solve(Context& context, const Model& model, const Options& options, const Tuning& tuning) {
  Limits limits(options, tuning.boosting_effort);
  core::Backend& backend = core::Backend::of(context);
  Result result;
  backend.run([&] {
    const ValidatedModel validated(backend, model);
    require_valid(validated, options);
    // A context's limit is on its own device.
    const std::size_t room = context.device().is_cuda() ? SIZE_MAX : backend.allowed_bytes();
    Runs runs(context, validated, options, tuning, limits);
    result = options.presolve && is_empty(options.start) && presolve::suits(validated, room)
                 ? runs.with_presolve()
                 : runs.without_presolve();
    result.iterations = limits.iterations();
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
    placement.note_device(is_dense ? of_inverse : Device::cpu());
    if (is_dense && !of_inverse.is_cuda()) placement.warn_if_blas_is_slow();
  };
  if (options.basis_form == BasisForm::sparse && context.device().is_cuda()) {
    placement.warn(Warning::Kind::device,
                   fmt::format("the sparse basis runs on the CPU, and not on {}",
                               to_string(context.device())));
  }
  const Shape shape = shape_of(model);
  placement.run(
      [&](const cost::Processor& on) { return seconds_from_start(shape, options.basis_form, on); },
      job);
  result.notes = placement.finish();
  if (is_interrupted) throw Interrupted(std::move(result));
  return result;
}

}  // namespace pivotry::lp
