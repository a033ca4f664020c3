// The simplex method from end to end. Double finds a basis, and only higher precisions are
// believed:
//
//     without the far bounds, and then with them:                                  solve()
//       optimize in double                                                         attempt()
//       solve the basis in double-double, and return it if it proves an answer
//       if that precision is too little, solve the basis in BigFloats from now on
//       magnify its violations, and optimize again from there                      goes_deeper()
//     if there is still no answer, go on in BigFloats                              boost()
#include "lp/simplex/simplex.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lp/exact/boosting.hpp"
#include "lp/exact/prover.hpp"
#include "lp/exact/ties.hpp"
#include "lp/simplex/optimizer.hpp"

namespace pivotry::lp {
namespace {

// The iterations after which a run gives up.
Index most_iterations(const Program& program) {
  return 1000 + 100 * Index{std::min(program.rows(), program.columns())} +
         5 * Index{program.variables()};
}
Index most_zoomed_iterations(const Program& program) {
  return 100 + 2 * Index{program.rows()};
}

Start start_of(const Request& request) {
  if (request.point) return Start::crossover;
  return is_empty(request.hint.basis) ? Start::cold : Start::warm;
}

class Simplex {
 public:
  Simplex(const Workings& on, const Request& request, Limits& limits)
      : program_(on.program),
        steps_(on.steps),
        request_(request),
        limits_(limits),
        allowances_(on.validated.model(), request.tolerances, program_),
        certificates_(on.validated, request.tolerances, request.goal, program_, allowances_,
                      on.checker),
        vertex_(on.vertex),
        prover_(program_, vertex_, allowances_, certificates_),
        phases_(program_, steps_, vertex_, prover_, limits, allowances_.matrix_rounding()),
        optimizer_(vertex_, phases_, start_of(request)) {}

  Result solve() {
    if (!allowances_.uncross()) return certificates_.crossed_bounds(vertex_.places());
    if (std::optional<Result> answer = start()) return std::move(*answer);
    std::optional<Result> answer = attempt();
    if (!answer && !prover_.has_unresolved_answer() && phases_.lacks_bounds()) {
      leaves_out_bounds_ = false;
      out_of_depth_at_.reset();
      load_zoomed(Zoom::out_of(subproblem()), point_in_double());
      answer = attempt();
    }
    if (!answer && request_.goal == Goal::proof)
      answer = boosted(out_of_depth_at_.value_or(vertex_.places()));
    // The widened model has no answer that passes, but the given one has.
    if (!answer && !allowances_.has_used_tolerance()) answer = certificates_.infeasible();
    return answer ? std::move(*answer) : point(Status::check_failed);
  }

  // Double may call the basis singular, or fail to solve it, and it still be right.
  Result solve_basis() {
    if (!allowances_.uncross()) return certificates_.crossed_bounds(vertex_.places());
    std::optional<Result> answer = start();
    if (!answer && vertex_.repairs() == 0 && request_.hint.status == Status::optimal) {
      const std::optional<Prover::Point> solved = prover_.solve();
      if (solved) answer = prover_.prove(*solved);
      if (!answer && solved && prover_.refutes(*solved) && !is_small(program_)) return {};
    }
    if (!answer) answer = boosted(places_of(request_.hint.basis));
    if (request_.hint.status == Status::infeasible && certificates_.infeasible()) {
      answer = certificates_.infeasible();
    }
    return std::move(answer).value_or(Result());
  }

 private:
  std::optional<Result> start() {
    if (request_.point) return cross_over(*request_.point);
    vertex_.begin();
    load();
    return follow(prover_.try_hint(request_.hint));
  }

  std::optional<Result> follow(Finding finding) {
    if (finding == Finding::proved && !certificates_.has_ray()) return certificates_.infeasible();
    if (finding != Finding::nothing) load();
    return std::nullopt;
  }

  std::optional<Result> cross_over(const crossover::Start& from) {
    const auto witness = crossover::cross_over(program_, from, steps_, vertex_, limits_);
    if (!witness) return Result();
    if (from.status == Status::optimal) return regain_feasibility(from.point.x);
    load();
    // A repair of the basis may have taken it in or out.
    const auto [j, rises] = *witness;
    const bool is_row = from.status == Status::infeasible;
    if ((vertex_.state().place[j] == Place::basic) != is_row) return std::nullopt;
    return follow(is_row ? prover_.try_row(j) : prover_.try_column(j, rises));
  }

  // An ill-conditioned basis magnifies the point's errors, and with both sides' magnified the
  // simplex method would be lost. So the dual method first works with the costs for which the
  // pushes' duals are exact, and the primal method then starts from a feasible point.
  std::optional<Result> regain_feasibility(const std::vector<double>& x) {
    const State& s = vertex_.state();
    const double objective = std::inner_product(x.begin(), x.end(), program_.cost.begin(), 0.0);
    Subproblem nearby = subproblem();
    nearby.cost.assign(s.reduced, s.reduced + s.variables);
    load(std::move(nearby), objective * program_.objective_unit + program_.constant);
    phases_.allow(most_iterations(program_));
    const Outcome outcome = optimizer_.run();
    if (outcome == Outcome::infeasible) return certificates_.infeasible();
    load();
    return std::nullopt;
  }

  // The zooms of one attempt.
  struct Descent {
    Zoom zoom;
    bool needs_big_floats = false;
    /// The places before the latest, or none before the first.
    std::vector<Place> last = {};
    std::optional<Result> answer = {};
  };

  std::optional<Result> attempt() {
    Descent descent{{program_, allowances_}};
    while (true) {
      const bool is_first = descent.last.empty();
      phases_.allow(is_first ? most_iterations(program_) : most_zoomed_iterations(program_));
      const int repairs = vertex_.repairs();
      const Outcome outcome = optimizer_.run();
      if (outcome == Outcome::infeasible) return certificates_.infeasible();
      if (outcome == Outcome::limit) return point(Status::limit);
      if (outcome == Outcome::changed) {
        load();
        descent.last.clear();
        continue;
      }
      if (outcome == Outcome::gave_up && is_first) return std::nullopt;
      if (request_.goal == Goal::guess) {
        if (!sharpens_guess(descent)) return guess();
        continue;
      }
      if (!is_first && vertex_.repairs() > repairs) {
        out_of_depth_at_ = std::move(descent.last);
        return std::nullopt;
      }
      if (!goes_deeper(descent)) return std::move(descent.answer);
    }
  }

  // Solves the basis, and zooms in unless that proves an answer or nothing is gained.
  bool goes_deeper(Descent& descent) {
    const bool has_moved = std::exchange(descent.last, vertex_.places()) != vertex_.places();
    if (!has_moved && std::exchange(descent.needs_big_floats, true)) return false;
    if (const std::optional<Prover::Point> solved =
            descent.needs_big_floats ? std::nullopt : prover_.solve()) {
      descent.answer = prover_.prove(*solved);
      if (descent.answer) return false;
      if (prover_.refutes(*solved) && zoom_in(descent.zoom, *solved)) return true;
    }
    descent.needs_big_floats = true;
    const std::optional<PreciseVertex<BigFloat>> solved =
        solve_boosted(program_, allowances_, certificates_, limits_, descent.last);
    return solved && solved->places == descent.last && zoom_in(descent.zoom, *solved);
  }

  // Postsolve can undo a chain of forcing rows only with duals that grow along it, and then no
  // pivot is to be trusted. So a large model's guess is zoomed in on here, down to presolve's own
  // rounding.
  bool sharpens_guess(Descent& descent) {
    constexpr double kPresolveRounding = 1e-14;
    if (!request_.point || std::exchange(descent.last, vertex_.places()) == vertex_.places())
      return false;
    const std::optional<Prover::Point> solved = prover_.solve();
    if (!solved) return false;
    const Violations worst = prover_.violations(*solved);
    return std::max(worst.primal, worst.dual) > kPresolveRounding && zoom_in(descent.zoom, *solved);
  }

  // A far bound at which the start stands is needed. Once there is a ray, only a feasible point is
  // missing, so the costs become zero.
  [[nodiscard]] Subproblem subproblem() const {
    Subproblem problem{program_.cost, program_.lower, program_.upper};
    if (certificates_.has_ray()) std::ranges::fill(problem.cost, 0.0);
    if (!leaves_out_bounds_) return problem;
    const std::vector<Place> start = places_of(request_.hint.basis);
    for (int j = 0; j < program_.variables(); ++j) {
      const Place place = start.empty() ? Place::basic : start[j];
      if (problem.lower[j] <= -kFarBound && place != Place::at_lower) problem.lower[j] = -kInfinity;
      if (problem.upper[j] >= kFarBound && place != Place::at_upper) problem.upper[j] = kInfinity;
    }
    return problem;
  }

  void load() { load(subproblem(), std::nullopt); }

  // If its costs are not the program's, the log gets this objective.
  void load(Subproblem problem, std::optional<double> objective) {
    phases_.set_lacks_bounds(problem.lower != program_.lower || problem.upper != program_.upper);
    phases_.set_zoomed(objective);
    optimizer_.load(std::move(problem));
  }

  template <class Real>
  bool zoom_in(Zoom& zoom, const PreciseVertex<Real>& solved) {
    std::optional<Subproblem> problem = zoom.on(solved, subproblem());
    if (problem) load_zoomed(std::move(*problem), solved);
    return problem.has_value();
  }

  template <class Real>
  void load_zoomed(Subproblem problem, const PreciseVertex<Real>& from) {
    phases_.set_lacks_bounds(phases_.lacks_bounds() && leaves_out_bounds_);
    phases_.set_zoomed(certificates_.point(Status::limit, from).objective);
    optimizer_.load(std::move(problem));
  }

  std::optional<Result> boosted(std::vector<Place> places) {
    return boost(program_, allowances_, certificates_, limits_, std::move(places));
  }

  [[nodiscard]] Prover::Point point_in_double() const {
    const State& s = vertex_.state();
    const std::vector<double> values = vertex_.values();
    return {
        {vertex_.places(), {values.begin(), values.end()}, {s.reduced, s.reduced + s.variables}}};
  }

  Result point(Status status) {
    if (phases_.is_zoomed()) load();
    return certificates_.point(status, point_in_double());
  }

  std::optional<Result> guess() {
    if (phases_.is_zoomed()) load();
    const Prover::Point point = point_in_double();
    if (phases_.lacks_bounds() && prover_.violations(point).primal > 1) return std::nullopt;
    return certificates_.finish(point);
  }

  Program& program_;
  Steps& steps_;
  const Request& request_;
  Limits& limits_;
  Allowances allowances_;
  Certificates certificates_;
  Vertex& vertex_;
  Prover prover_;
  Phases phases_;
  Optimizer optimizer_;
  bool leaves_out_bounds_ = true;
  /// The last good basis, if a zoom from it has led to one that double calls singular.
  std::optional<std::vector<Place>> out_of_depth_at_;
};

}  // namespace

Result run_simplex(Context& context, const ValidatedModel& validated, const Request& request,
                   const Tuning& tuning, Limits& limits) {
  Program program(validated.model());
  return run_simplex(context, validated, program, request, tuning, limits);
}

Result run_simplex(Context& context, const ValidatedModel& validated, Program& program,
                   const Request& request, const Tuning& tuning, Limits& limits) {
  const std::unique_ptr<Steps> steps = make_steps(context, program, request.form, tuning);
  Vertex vertex(program, *steps, request.hint.basis);
  std::optional<checking::BackwardError> checker;
  return run_simplex({validated, program, *steps, vertex, checker}, request, limits);
}

Result run_simplex(const Workings& workings, const Request& request, Limits& limits) {
  const KeptBounds kept(workings.program);  // The allowances widen them.
  Result result = Simplex(workings, request, limits).solve();
  result.basis_form = workings.steps.form();
  return result;
}

Result solve_basis(Context& context, const ValidatedModel& validated, const Solution& claim,
                   const Tolerances& tolerances) {
  const Options no_pivots{.iteration_limit = 0};
  Limits limits(no_pivots);
  const Request request{.tolerances = tolerances, .hint = claim};
  const Tuning tuning;
  Program program(validated.model());
  const std::unique_ptr<Steps> steps = make_steps(context, program, BasisForm::sparse, tuning);
  Vertex vertex(program, *steps, claim.basis);
  std::optional<checking::BackwardError> checker;
  return Simplex({validated, program, *steps, vertex, checker}, request, limits).solve_basis();
}

Result solve_near_basis(Context& context, const ValidatedModel& validated, const Solution& claim,
                        const Tolerances& tolerances) {
  const Options few_pivots{.iteration_limit = 1000 + 10 * validated.rows()};
  Limits limits(few_pivots);
  return run_simplex(context, validated, {BasisForm::sparse, Goal::proof, tolerances, claim}, {},
                     limits);
}

}  // namespace pivotry::lp
