// The driver of repeated solves. The simplex method goes on with the kept factors, on the CPU. The
// first solve, and any that pivots do not suit, is lp::solve()'s.
#include "pivotry/lp/solver.hpp"

#include <utility>

#include "core/placement.hpp"
#include "lp/methods.hpp"
#include "lp/resolve/editable_model.hpp"
#include "lp/resolve/kept_basis.hpp"
#include "lp/solve.hpp"

namespace pivotry::lp {

class Solver::State {
 public:
  State(Context& context, const ValidatedModel& validated)
      : cpu_(core::Placement::cpu_beside(context, context.threads())), edited_(validated) {}

  [[nodiscard]] const EditableModel& edited() const { return edited_; }

  // Each of these three gives the model to one kind of change.
  EditableModel& for_costs() {
    has_changed_ = true;
    return edited_;
  }
  EditableModel& for_bounds() {
    has_new_bounds_ = true;
    return for_costs();
  }
  EditableModel& for_matrix() {
    kept_.reset();
    return edited_;
  }

  void add_columns(const NewColumns& added) {
    const ValidatedModel part(core::Backend::of(cpu_), {.matrix = added.matrix,
                                                        .costs = added.costs,
                                                        .column_lower = added.lower,
                                                        .column_upper = added.upper});
    for_matrix().add_columns(part);
  }

  void add_rows(const NewRows& added) {
    const std::vector<double> costs(shape_of({added.matrix}).columns);
    const ValidatedModel part(core::Backend::of(cpu_),
                              {added.matrix, costs, added.lower, added.upper});
    for_matrix().add_rows(part);
  }

  void remove_columns(std::span<const Index> columns) {
    const std::vector<bool> is_removed = marks_of(columns, edited_.columns(), "column");
    for_matrix().remove_columns(is_removed);
    erase_marked(last_.basis.columns, is_removed);
    erase_marked(last_.x, is_removed);
  }

  void remove_rows(std::span<const Index> rows) {
    const std::vector<bool> is_removed = marks_of(rows, edited_.rows(), "row");
    for_matrix().remove_rows(is_removed);
    erase_marked(last_.basis.rows, is_removed);
    erase_marked(last_.duals, is_removed);
  }

  Result solve(Context& context, const Options& options) {
    if (cpu_.threads() != context.threads()) {
      kept_.reset();
      cpu_ = core::Placement::cpu_beside(context, context.threads());
    }
    try {
      return remembered(by_best_way(context, options));
    } catch (const Interrupted& stop) {
      std::ignore = remembered(stop.result());
      throw;
    } catch (...) {
      kept_.reset();
      throw;
    }
  }

 private:
  // Where the last solve ended. Rows and columns that came later are missing from its lists.
  struct Ending {
    Basis basis;
    /// Only if the basis is missing, or a guess.
    std::vector<double> x;
    std::vector<double> duals;
    bool is_inverse_on_gpu = false;
  };

  Result remembered(Result result) {
    const bool is_point = result.status == Status::approximate ||
                          (result.status == Status::limit && result.method != Method::simplex);
    last_ = {result.basis, is_point ? result.x : std::vector<double>(),
             is_point ? result.duals : std::vector<double>(),
             result.basis_form == BasisForm::dense && result.notes.device.is_cuda()};
    return result;
  }

  // A new row's logical is basic, and a new column is not, so the basis matrix stays regular.
  void extend_last() {
    if (!is_empty(last_.basis)) {
      last_.basis.columns.resize(edited_.columns(), Place::at_zero);
      last_.basis.rows.resize(edited_.rows(), Place::basic);
    }
    if (!last_.x.empty()) last_.x.resize(edited_.columns());
    if (!last_.duals.empty()) last_.duals.resize(edited_.rows());
  }

  Result by_best_way(Context& context, Options options) {
    extend_last();
    if (!is_empty(options.start) || !is_empty(options.start_point) ||
        options.method == Method::barrier)
      return lp::solve(context, edited_.model(), options);
    options.start = last_.basis;
    options.start_point = {last_.x, last_.duals};
    const bool wants_gpu = last_.is_inverse_on_gpu || options.basis_form == BasisForm::dense;
    const bool may_use_gpu =
        context.device().is_cuda() || core::Placement::state_of(context).is_automatic;
    if (is_empty(options.start) || !is_empty(options.start_point) || asks_for_point(options) ||
        (wants_gpu && may_use_gpu))
      return lp::solve(context, edited_.model(), options);

    Limits limits(options);
    Result result = by_kept_basis(context, options, limits);
    if (limits.is_interrupted()) throw Interrupted(std::move(result));
    const bool is_unproved =
        result.status == Status::limit || result.status == Status::check_failed;
    if (!is_unproved || limits.ends_solve()) return result;

    // The change was a large one, or the basis has grown ill-conditioned.
    kept_.reset();
    Options afresh = options;
    afresh.start = {};
    afresh.iteration_limit = limits.iterations_left();
    afresh.time_limit_seconds = limits.seconds_left();
    result = lp::solve(context, edited_.model(), afresh);
    result.iterations += limits.iterations();
    return result;
  }

  Result by_kept_basis(Context& context, const Options& options, Limits& limits) {
    core::Placement placement(context);
    placement.note_device(Device::cpu());
    const Model& model = edited_.model();
    Result result;
    core::Backend::of(cpu_).run([&] {
      if (!kept_ || kept_form_ != options.basis_form) {
        kept_.emplace(cpu_, model, kept_form_ = options.basis_form);
      } else if (has_changed_) {
        kept_->follow(model, has_new_bounds_);
      }
      has_changed_ = has_new_bounds_ = false;
      require_valid(kept_->validated(), options);
      limits.allow(
          seconds_for_pivots(shape_of(model), options, core::Placement::processor_of(context)));
      result = kept_->solve({.tolerances = options.tolerances, .hint = {.basis = options.start}},
                            limits);
    });
    result.iterations = limits.iterations();
    if (result.status == Status::limit) result.cause = limits.cause();
    result.notes = placement.finish();
    return result;
  }

  Context cpu_;
  EditableModel edited_;
  Ending last_;
  std::optional<KeptBasis> kept_;
  BasisForm kept_form_ = BasisForm::automatic;
  bool has_changed_ = false;
  bool has_new_bounds_ = false;
};

Solver::Solver(Context& context, const Model& model) {
  core::Backend& backend = core::Backend::of(context);
  backend.run([&] { state_ = std::make_unique<State>(context, ValidatedModel(backend, model)); });
}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Solver::State& Solver::state() const {
  if (!state_) throw UsageError("the solver was moved from");
  return *state_;
}

const Model& Solver::model() const {
  return state().edited().model();
}
Index Solver::rows() const {
  return state().edited().rows();
}
Index Solver::columns() const {
  return state().edited().columns();
}

void Solver::set_sense(Sense sense) {
  state().for_costs().set_scalars(sense, model().constant, model().epsilons);
}

void Solver::set_constant(double constant) {
  state().for_costs().set_scalars(model().sense, constant, model().epsilons);
}

void Solver::set_epsilons(const Epsilons& epsilons) {
  state().for_costs().set_scalars(model().sense, model().constant, epsilons);
}

void Solver::set_costs(std::span<const double> costs, Selection columns) {
  state().for_costs().set_costs(costs, columns);
}

void Solver::set_column_bounds(std::span<const double> lower, std::span<const double> upper,
                               Selection columns) {
  state().for_bounds().set_column_bounds(lower, upper, columns);
}

void Solver::set_row_bounds(std::span<const double> lower, std::span<const double> upper,
                            Selection rows) {
  state().for_bounds().set_row_bounds(lower, upper, rows);
}

void Solver::set_coefficients(std::span<const Index> rows, std::span<const Index> columns,
                              std::span<const double> values) {
  state().for_matrix().set_coefficients(rows, columns, values);
}

void Solver::add_columns(const NewColumns& added) {
  state().add_columns(added);
}
void Solver::add_rows(const NewRows& added) {
  state().add_rows(added);
}
void Solver::remove_columns(std::span<const Index> columns) {
  state().remove_columns(columns);
}
void Solver::remove_rows(std::span<const Index> rows) {
  state().remove_rows(rows);
}

Result Solver::solve(Context& context, const Options& options) {
  return state().solve(context, options);
}

}  // namespace pivotry::lp
