#include "lp/solve.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "core/placement.hpp"
#include "lp/check/check.hpp"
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
  const auto& [columns, rows] = options.start;
  if (columns.empty() && rows.empty()) return;
  if (std::ssize(columns) != validated.columns() || std::ssize(rows) != validated.rows()) {
    throw UsageError(
        fmt::format("the starting basis has {} rows and {} columns, but the model has {} and {}",
                    rows.size(), columns.size(), validated.rows(), validated.columns()));
  }
}

// Runs of the simplex method that share the caller's limits, and one count of iterations.
class Runs {
 public:
  Runs(Context& context, const Options& options, const Tuning& tuning, Clock::time_point start)
      : context_(context), options_(options), tuning_(tuning), start_(start) {}

  Result run(const ValidatedModel& validated, BasisForm form, Basis basis = {}) {
    Options options = options_;
    options.iteration_limit -= iterations_;
    options.start = std::move(basis);
    options.basis_form = form;
    if (options_.progress) {
      options.progress = [this](Iterate iterate) {
        iterate.iterations += iterations_;
        is_interrupted_ = is_interrupted_ || !options_.progress(iterate);
        return !is_interrupted_;
      };
    }
    Result result = run_simplex(context_, validated, options, tuning_, start_);
    iterations_ = result.iterations += iterations_;
    return result;
  }

  [[nodiscard]] bool is_interrupted() const { return is_interrupted_; }

 private:
  Context& context_;
  const Options& options_;
  const Tuning& tuning_;
  Clock::time_point start_;
  Index iterations_ = 0;
  bool is_interrupted_ = false;
};

// The reduced model's answer, restored but not checked. There is none if too little is removed.
std::optional<Result> solve_reduced(core::Backend& backend, const ValidatedModel& validated,
                                    BasisForm form, Runs& runs) {
  const presolve::Presolved presolved(validated);
  if (!presolved.is_worthwhile()) return std::nullopt;
  const Result reduced = runs.run(ValidatedModel(backend, presolved.model()), form);
  return Result{presolved.restore(reduced), reduced.iterations, {}, reduced.basis_form};
}

Result solve_with_presolve(Context& context, const ValidatedModel& validated, BasisForm form,
                           Runs& runs) {
  std::optional<Result> restored = solve_reduced(core::Backend::of(context), validated, form, runs);
  if (!restored) return runs.run(validated, form);
  if (restored->status == Status::infeasible || restored->status == Status::unbounded) {
    restored->check = check(validated, *restored);
    if (restored->check.passed) return std::move(*restored);
  }
  // The caller is waiting, and the restored basis is all that it needs to go on.
  if (runs.is_interrupted() && restored->status == Status::limit) return std::move(*restored);
  // A run from the restored basis refines the values and proves them. It seldom has to pivot, so
  // it is not worth an inverse or a visit to the GPU.
  Result result = runs.run(validated, BasisForm::sparse, std::move(restored->basis));
  if (result.status == Status::check_failed) return runs.run(validated, form);
  if (form != BasisForm::automatic || restored->iterations > 0)
    result.basis_form = restored->basis_form;
  return result;
}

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
  const auto start = Clock::now();
  core::Backend& backend = core::Backend::of(context);
  Result result;
  backend.run([&] {
    const ValidatedModel validated(backend, model);
    require_valid(validated, options);
    const bool is_cold = options.start.columns.empty() && options.start.rows.empty();
    // A context's limit is on its own device.
    const std::size_t room = context.device().is_cuda() ? SIZE_MAX : backend.allowed_bytes();
    Runs runs(context, options, tuning, start);
    result = options.presolve && is_cold && presolve::suits(validated, room)
                 ? solve_with_presolve(context, validated, options.basis_form, runs)
                 : runs.run(validated, options.basis_form, options.start);
    if (runs.is_interrupted()) throw Interrupted(std::move(result));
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
