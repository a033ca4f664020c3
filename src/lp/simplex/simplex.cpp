// The simplex method from end to end. The Optimizer finds a vertex, and this turns it into an
// answer that passes the check:
//
//     for each cutoff of the far bounds, until there is an answer:           solve()
//       optimize at falling tolerances until a certificate passes            find_certificate()
//       go on at the finer ones, in case the model is infeasible after all   polish()
//       while an optimum hides a long improving edge, follow it              follow_long_edges()
//       if a ray lacks a feasible point, seek one from the slack basis       attempt()
#include "lp/simplex/simplex.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "lp/check/check.hpp"
#include "lp/simplex/long_edge.hpp"
#include "lp/simplex/optimizer.hpp"

namespace pivotry::lp {
namespace {

// A variable at a far bound leaves the others few digits, and most such bounds stand for infinity.
// Each attempt leaves out those beyond one of these, until the answer passes with them all in.
constexpr std::array kCutoffs = {1e12, kInfinity, kLeastBoundLeftOut};

constexpr std::array kTolerances = {1e-7, 1e-9, 1e-11, 1e-13};
constexpr double kFinestPolish = 1e-11;
constexpr int kMostLongEdges = 16;

// The iterations after which the search for a certificate gives up, and each step of its polish.
Index most_search_iterations(const Program& program) {
  return 10'000 + 200 * Index{program.variables()};
}
Index most_polish_iterations(const Program& program) {
  return 1000 + Index{program.rows()};
}

Start start_of(const Basis& basis) {
  return basis.columns.empty() && basis.rows.empty() ? Start::cold : Start::warm;
}

Index count_bounds_beyond(const Program& program, double cutoff) {
  const auto is_beyond = [cutoff](double bound) { return bound >= cutoff && bound != kInfinity; };
  return std::ranges::count_if(program.lower, is_beyond, std::negate{}) +
         std::ranges::count_if(program.upper, is_beyond);
}

class Simplex {
 public:
  Simplex(const ValidatedModel& validated, const Program& program, Steps& steps,
          const Options& options, Clock::time_point start)
      : program_(program),
        start_(options.start),
        vertex_(program, steps, options.start),
        certificates_(validated, program, vertex_),
        phases_(program, steps, vertex_, certificates_, options, start),
        optimizer_(program, vertex_, phases_, start_of(options.start)) {}

  Result solve() {
    if (std::optional<Result> crossed = certificates_.crossed_bounds()) return std::move(*crossed);
    vertex_.invert();
    Result result;
    for (const double cutoff : cutoffs_to_try()) {
      result = attempt(cutoff);
      if (result.status != Status::check_failed) break;
    }
    result.iterations = phases_.iterations();
    return result;
  }

 private:
  // No two leave out the same bounds, and one that leaves out none is infinite.
  [[nodiscard]] std::vector<double> cutoffs_to_try() const {
    std::vector<double> cutoffs;
    std::vector<Index> counts;
    for (const double cutoff : kCutoffs) {
      const Index left_out = count_bounds_beyond(program_, cutoff);
      if (std::ranges::count(counts, left_out) > 0) continue;
      if (cutoffs.empty() && starts_beyond(cutoff)) continue;
      counts.push_back(left_out);
      cutoffs.push_back(left_out > 0 ? cutoff : kInfinity);
    }
    return cutoffs;
  }

  // A warm start that stands at a far bound shows that they are needed.
  [[nodiscard]] bool starts_beyond(double cutoff) const {
    if (start_of(start_) == Start::cold) return false;
    const State& state = vertex_.state();
    const int n = program_.columns();
    for (int j = 0; j < state.variables; ++j) {
      const Place place = j < n ? start_.columns[j] : start_.rows[j - n];
      if (place == state.place[j] && std::abs(state.nonbasic_value(j)) >= cutoff) return true;
    }
    return false;
  }

  Result attempt(double cutoff) {
    optimizer_.load(cutoff);
    Result result = follow_long_edges(find_certificate());
    if (result.status != Status::check_failed || !phases_.has_ray()) return result;

    // The way to a ray can lead so far out that no point there passes the check. With no costs,
    // the search stays near the slack basis.
    vertex_.restart();
    optimizer_.load(cutoff);
    return find_certificate();
  }

  Result find_certificate() {
    phases_.allow(most_search_iterations(program_));
    Check last_check;
    for (const double tolerance : kTolerances) {
      if (tolerance < kTolerances.front() && optimizer_.is_optimal(tolerance)) continue;
      const Outcome outcome = optimizer_.run(tolerance);
      if (outcome == Outcome::infeasible) return phases_.proof();
      if (outcome == Outcome::limit) return certificates_.point(Status::limit);
      if (outcome == Outcome::gave_up) break;

      Result answer = certify_vertex();
      if (answer.check.passed) return polish(std::move(answer), tolerance);
      last_check = answer.check;
      if (phases_.lacks_bounds()) break;  // They are a likelier cause than the tolerance.
    }
    Result failure = certificates_.point(Status::check_failed);
    failure.check = last_check;
    return failure;
  }

  // A Farkas vector beats a point that is only nearly feasible. `proved` stands if all else fails.
  Result polish(Result proved, double proved_at) {
    for (const double tolerance : kTolerances) {
      if (tolerance >= proved_at || tolerance < kFinestPolish) continue;
      if (optimizer_.is_optimal(tolerance)) continue;
      phases_.allow(most_polish_iterations(program_));
      const Outcome outcome = optimizer_.run(tolerance);
      if (outcome == Outcome::infeasible) return phases_.proof();
      if (outcome != Outcome::finished) break;
      if (Result answer = certify_vertex(); answer.check.passed) proved = std::move(answer);
    }
    return proved;
  }

  [[nodiscard]] Result certify_vertex() const {
    return phases_.has_ray() ? certificates_.unbounded(phases_.ray()) : certificates_.optimal();
  }

  // The check's tolerances would let a vertex pass that is at the start of a long edge.
  Result follow_long_edges(Result best) {
    for (int count = 0; count < kMostLongEdges && best.status == Status::optimal; ++count) {
      const std::optional<Edge> edge = find_long_edge(program_, vertex_);
      if (!edge) break;
      std::optional<Result> next =
          edge->leaving < 0 ? follow_ray(edge->entering) : follow_edge(*edge, best);
      if (!next) break;
      best = std::move(*next);
    }
    return best;
  }

  // These two return what replaces the optimum, or nothing if it stands. What refutes it but proves
  // no other answer is a failed check.
  [[nodiscard]] std::optional<Result> follow_ray(int entering) const {
    const std::optional<std::vector<double>> ray = certificates_.ray(entering);
    if (!ray) return std::nullopt;
    Result unbounded = certificates_.unbounded(*ray);
    if (unbounded.check.passed) return unbounded;
    return certificates_.point(Status::check_failed);
  }

  std::optional<Result> follow_edge(const Edge& edge, const Result& best) {
    if (!phases_.follow(edge)) return certificates_.point(Status::limit);
    const Result far_end = certificates_.optimal();
    Result next = find_certificate();
    if (next.status == Status::unbounded || next.status == Status::limit) return next;
    if (next.status == Status::optimal && is_better(next, best)) return next;
    if (far_end.check.primal_violation <= kViolationLimit && is_better(far_end, best)) {
      return certificates_.point(Status::check_failed);
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_better(const Result& first, const Result& second) const {
    const double improvement =
        std::copysign(1.0, program_.objective_unit) * (second.objective - first.objective);
    return improvement > kGapLimit / 2 * (1 + std::abs(second.objective - program_.constant));
  }

  const Program& program_;
  const Basis& start_;
  Vertex vertex_;
  Certificates certificates_;
  Phases phases_;
  Optimizer optimizer_;
};

}  // namespace

Result run_simplex(Context& context, const ValidatedModel& validated, const Options& options,
                   const Tuning& tuning, Clock::time_point start) {
  const Program program(validated.model());
  const std::unique_ptr<Steps> steps = make_steps(context, program, options.basis_form, tuning);
  Result result = Simplex(validated, program, *steps, options, start).solve();
  result.basis_form = steps->form();
  return result;
}

}  // namespace pivotry::lp
