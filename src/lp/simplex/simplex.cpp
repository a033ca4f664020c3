#include "lp/simplex/simplex.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "lp/check/check.hpp"
#include "lp/simplex/long_edge.hpp"

namespace pivotry::lp {
namespace {

// The method goes down these tolerances while anything is infeasible. It does so even after a
// proof, as far as kSettled, since a Farkas vector beats a point that is only nearly feasible.
constexpr std::array kTolerances = {1e-7, 1e-9, 1e-11, 1e-13};
constexpr double kSettled = 1e-11;
// Removing one method's perturbation leaves work for the other, and so on.
constexpr int kMostTurns = 8;
constexpr int kMostLongEdges = 16;
// A variable at a far bound leaves the others few digits, and most such bounds stand for infinity.
// Each attempt leaves out those beyond one of these, until the answer passes with them all in.
constexpr std::array kFarBounds = {1e12, kInfinity, kLeastBoundLeftOut};

class Simplex {
 public:
  Simplex(const Given& given, const Program& program, Steps& steps, const Options& options,
          Clock::time_point start)
      : program_(program),
        vertex_(program, steps, options.start),
        s_(vertex_.state()),
        claims_(given, program, vertex_),
        phases_(program, steps, vertex_, claims_, options, start),
        start_(options.start),
        is_warm_(!options.start.columns.empty() || !options.start.rows.empty()) {}

  Result solve() {
    if (std::optional<Result> crossed = claims_.crossed_bounds()) return std::move(*crossed);
    vertex_.invert();
    Result result;
    std::vector<Index> tried;
    for (const double far : kFarBounds) {
      const Index left_out = count_bounds_beyond(far);
      if (std::ranges::count(tried, left_out) > 0) continue;
      if (tried.empty() && starts_beyond(far)) continue;
      tried.push_back(left_out);
      far_ = left_out > 0 ? far : kInfinity;
      phases_.set_lacks_bounds(left_out > 0);
      result = follow_long_edges(tighten());
      if (result.status == Status::check_failed && has_ray()) result = restart_for_a_point();
      if (result.status != Status::check_failed) break;
    }
    result.iterations = phases_.iterations();
    return result;
  }

 private:
  [[nodiscard]] Index count_bounds_beyond(double far) const {
    const auto is_beyond = [far](double bound) { return bound >= far && bound != kInfinity; };
    return std::ranges::count_if(program_.lower, is_beyond, std::negate{}) +
           std::ranges::count_if(program_.upper, is_beyond);
  }

  // A warm start that stands at a far bound shows that they are needed.
  [[nodiscard]] bool starts_beyond(double far) const {
    const int n = program_.columns();
    for (int j = 0; j < s_.variables && is_warm_; ++j) {
      const Place place = j < n ? start_.columns[j] : start_.rows[j - n];
      if (place == s_.place[j] && std::abs(s_.nonbasic_value(j)) >= far) return true;
    }
    return false;
  }

  Result tighten() {
    std::optional<Result> proved;
    Check last_check;
    phases_.allow(10'000 + 200 * Index{s_.variables});
    for (const double tolerance : kTolerances) {
      if (proved && tolerance < kSettled) break;
      if (tolerance < kTolerances.front() && is_optimal(tolerance)) continue;
      if (proved) phases_.allow(1000 + s_.rows);

      const Outcome outcome = optimize(tolerance);
      if (outcome == Outcome::infeasible) return phases_.proof();
      if (outcome == Outcome::limit && !proved) return claims_.point(Status::limit);
      if (outcome != Outcome::finished) break;

      Result claim = has_ray() ? claims_.unbounded(phases_.ray()) : claims_.optimal();
      last_check = claim.check;
      if (claim.check.passed) {
        proved = std::move(claim);
      } else if (far_ != kInfinity && !proved) {
        break;
      }
    }
    if (proved) return std::move(*proved);
    Result failure = claims_.point(Status::check_failed);
    failure.check = last_check;
    return failure;
  }

  // The check's tolerances would let a vertex pass that is at the start of a long edge. If the edge
  // leads to no proof, the vertex stands unless a better feasible point has been seen.
  Result follow_long_edges(Result best) {
    for (int turn = 0; turn < kMostLongEdges && best.status == Status::optimal; ++turn) {
      const std::optional<Edge> edge = find_long_edge(program_, vertex_);
      if (!edge) break;
      if (edge->leaving < 0) {
        const auto ray = claims_.ray(edge->entering);
        if (!ray) break;
        best = claims_.unbounded(*ray);
        if (!best.check.passed) best = claims_.point(Status::check_failed);
        break;
      }
      if (!phases_.follow(*edge)) return claims_.point(Status::limit);
      const Result reached = claims_.optimal();
      Result next = tighten();
      if (next.status == Status::unbounded || next.status == Status::limit) return next;
      if (next.status == Status::optimal && is_better(next, best)) {
        best = std::move(next);
      } else if (reached.check.primal_violation <= kViolationLimit && is_better(reached, best)) {
        return claims_.point(Status::check_failed);
      } else {
        break;
      }
    }
    return best;
  }

  [[nodiscard]] bool is_better(const Result& first, const Result& second) const {
    const double fall =
        std::copysign(1.0, program_.objective_unit) * (second.objective - first.objective);
    return fall > kGapLimit / 2 * (1 + std::abs(second.objective - program_.constant));
  }

  // The way to a ray can lead so far out that no point there passes. With no costs, it stays near.
  Result restart_for_a_point() {
    vertex_.restart();
    is_computed_ = false;
    return tighten();
  }

  // Takes turns of the two methods until the unperturbed program is solved to the tolerance. Unless
  // it is infeasible, the vertex is left up to date and unperturbed.
  Outcome optimize(double tolerance) {
    remove_perturbation();
    for (int turn = 0; turn < kMostTurns && !is_optimal(tolerance); ++turn) {
      const Index before = phases_.iterations();
      const Outcome outcome = take_turn(tolerance);
      if (outcome == Outcome::infeasible) return outcome;
      remove_perturbation();
      if (outcome == Outcome::limit || outcome == Outcome::gave_up) return outcome;
      if (outcome == Outcome::finished && phases_.iterations() == before && turn > 0) break;
    }
    return Outcome::finished;
  }

  Outcome take_turn(double tolerance) {
    const bool is_first = phases_.iterations() == 0;
    const double unboxed_gain = gain_without_flips(tolerance);
    // From a cold start that flips make dual feasible, the dual's long steps are much faster.
    const bool suits_dual = is_first && !is_warm_ && unboxed_gain == 0;
    if (vertex_.primal_infeasibility(tolerance).count == 0 && !suits_dual) {
      return phases_.run(Phase::primal, tolerance);
    }
    // What a perturbation leaves is quicker shifted away, and then removed by the primal method.
    if (unboxed_gain > (is_first ? 0 : 1e4 * tolerance)) {
      if (const Outcome outcome = dual_phase_1(tolerance); outcome != Outcome::finished) {
        return outcome;
      }
    }
    const Outcome outcome = phases_.run(Phase::dual_2, tolerance);
    if (outcome != Outcome::finished) return outcome;
    // The primal method follows at once, in case the dual could not remove every violation.
    remove_perturbation();
    if (vertex_.dual_infeasibility(tolerance).count == 0) return outcome;
    return phases_.run(Phase::primal, tolerance);
  }

  // Minimises the sum of the dual infeasibilities, and lets no new one arise. That is the same
  // program with each finite bound moved to 0, and each infinite one to ±1 where the variable is
  // dual infeasible, so that a flip mends it. A free variable's wide box drives it into the basis.
  Outcome dual_phase_1(double tolerance) {
    constexpr double kFreeBox = 1000;
    for (int j = 0; j < s_.variables; ++j) {
      double box = std::isinf(s_.lower[j]) && std::isinf(s_.upper[j]) ? kFreeBox : 1;
      if (s_.gain(j) <= tolerance) box = kInfinity;
      s_.lower[j] = std::isinf(s_.lower[j]) ? -box : 0;
      s_.upper[j] = std::isinf(s_.upper[j]) ? box : 0;
      vertex_.state().settle(j);
    }
    std::ignore = vertex_.compute_values();
    const Outcome outcome = phases_.run(Phase::dual_1, tolerance);
    remove_perturbation();
    return outcome;
  }

  // Once there is a ray, only a feasible point is missing, so the costs become zero.
  void remove_perturbation() {
    bool changed = !std::exchange(is_computed_, true);
    const auto restore = [&](double& working, double original) {
      changed |= std::exchange(working, original) != original;
    };
    for (int j = 0; j < s_.variables; ++j) {
      restore(s_.cost[j], has_ray() ? 0 : program_.cost[j]);
      restore(s_.lower[j], program_.lower[j] <= -far_ ? -kInfinity : program_.lower[j]);
      restore(s_.upper[j], program_.upper[j] >= far_ ? kInfinity : program_.upper[j]);
      vertex_.state().settle(j);
    }
    if (changed) phases_.recompute();
  }

  // The largest dual infeasibility that no flip removes.
  [[nodiscard]] double gain_without_flips(double tolerance) const {
    double largest = 0;
    for (int j = 0; j < s_.variables; ++j) {
      if (std::isinf(s_.upper[j] - s_.lower[j])) largest = std::max(largest, s_.gain(j));
    }
    return largest > tolerance ? largest : 0;
  }

  [[nodiscard]] bool is_optimal(double tolerance) const {
    return vertex_.primal_infeasibility(tolerance).count == 0 &&
           vertex_.dual_infeasibility(tolerance).count == 0;
  }

  [[nodiscard]] bool has_ray() const { return !phases_.ray().empty(); }

  const Program& program_;
  Vertex vertex_;
  const State& s_;
  Claims claims_;
  Phases phases_;
  const Basis& start_;
  bool is_warm_;
  bool is_computed_ = false;
  double far_ = kInfinity;
};

}  // namespace

Result run_simplex(Context& context, const Given& given, const Options& options,
                   const Tuning& tuning, Clock::time_point start) {
  const Program program(given.model());
  const std::unique_ptr<Steps> steps = make_steps(context, program, options.basis_form, tuning);
  Result result = Simplex(given, program, *steps, options, start).solve();
  result.basis_form = steps->form();
  return result;
}

}  // namespace pivotry::lp
