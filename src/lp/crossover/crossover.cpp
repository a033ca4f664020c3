#include "lp/crossover/crossover.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "lp/crossover/crash.hpp"
#include "lp/crossover/pushes.hpp"

namespace pivotry::lp::crossover {
namespace {

// A repair of the basis leaves more to push, and can do so again.
constexpr int kMostRounds = 4;

// In the scaled program: a distance or a reduced cost that counts as none, and the least pivot.
constexpr double kZero = 1e-9;
constexpr double kSmallestPivot = 1e-6;

// Sparse elimination of a basis that fills in may take about what a GPU would to pivot the rest in.
Index crash_work(const Shape& shape, const cost::Processor& gpu) {
  constexpr double kLeastSeconds = 0.1;
  const Index most_basic = std::min(shape.rows, shape.columns);
  const double pivots = static_cast<double>(most_basic) / 8;
  const double seconds = pivots * cost::DenseSimplex(shape, gpu).iteration_seconds(most_basic / 2);
  return static_cast<Index>(std::clamp(seconds, kLeastSeconds, 1e6) / cost::kSecondsPerSparseWork);
}

class Crossover {
 public:
  Crossover(const Program& program, const Steps& steps, Vertex& vertex, Limits& limits)
      : program_(program), steps_(steps), vertex_(vertex), s_(vertex.state()), limits_(limits) {}

  std::optional<Witness> run(const Start& start) {
    load(start);
    const Witness witness = start.status == Status::infeasible  ? pose_farkas()
                            : start.status == Status::unbounded ? pose_ray()
                                                                : Witness();
    settle();
    choose_basis(start.gpu ? crash_work(program_.shape(), *start.gpu)
                           : std::numeric_limits<Index>::max());
    for (int round = 0; round < kMostRounds; ++round) {
      const int repairs = vertex_.repairs();
      if (!push(Iteration::dual_push)) return std::nullopt;
      if (!push(Iteration::primal_push)) return std::nullopt;
      if (vertex_.repairs() == repairs) break;
    }
    return witness;
  }

 private:
  static void normalise(std::vector<double>& v) {
    double largest = 0;
    for (const double entry : v) largest = std::max(largest, std::abs(entry));
    for (double& entry : v) entry /= largest;
  }

  void load(const Start& start) {
    Point point = start.point;
    if (start.status == Status::unbounded) normalise(point.x);
    if (start.status == Status::infeasible) {
      normalise(point.duals);
      std::fill_n(s_.cost, s_.variables, 0.0);
    }
    const int n = program_.columns();
    values_ = point.x;
    std::ranges::copy(start.activities.empty() ? program_.matrix.times(point.x) : start.activities,
                      std::back_inserter(values_));
    program_.matrix.for_each_index(s_.variables, [&](Index j) {
      if (s_.lower[j] <= -kFarBound) s_.lower[j] = -kInfinity;
      if (s_.upper[j] >= kFarBound) s_.upper[j] = kInfinity;
      s_.reduced[j] = j < n ? s_.cost[j] - program_.matrix.dot(j, point.duals) : point.duals[j - n];
    });
  }

  // The point is optimal for least violating one row, once the other rows have given way. That
  // row's dual becomes its cost, so no push takes it to zero.
  Witness pose_farkas() {
    const auto rows = std::views::iota(program_.columns(), s_.variables);
    const int row = std::ranges::max(
        rows, {}, [&](int j) { return -s_.reduced[j] * s_.excess(j, values_[j]); });
    s_.lower[row] = -kInfinity;
    s_.upper[row] = kInfinity;
    return {row};
  }

  // The ray is optimal among the directions that move one column by as much.
  Witness pose_ray() {
    for (int j = 0; j < s_.variables; ++j) {
      if (std::isfinite(s_.lower[j])) s_.lower[j] = 0;
      if (std::isfinite(s_.upper[j])) s_.upper[j] = 0;
    }
    const int column = std::ranges::max(std::views::iota(0, program_.columns()), {},
                                        [&](int j) { return -s_.reduced[j] * values_[j]; });
    s_.lower[column] = s_.upper[column] = values_[column];
    return {column, values_[column] > 0};
  }

  void settle() {
    program_.matrix.for_each_index(s_.variables, [&](Index j) {
      double& value = values_[j];
      double& reduced = s_.reduced[j];
      value = std::clamp(value, s_.lower[j], s_.upper[j]);
      const double bound = reduced > 0 ? s_.lower[j] : s_.upper[j];
      if (std::abs(reduced) > std::max(std::abs(value - bound), kZero)) {
        value = bound;
        return;
      }
      reduced = 0;
      if (value - s_.lower[j] <= kZero) value = s_.lower[j];
      if (s_.upper[j] - value <= kZero) value = s_.upper[j];
    });
    objective_ =
        std::inner_product(values_.begin(), values_.end(), s_.cost, 0.0) * program_.objective_unit +
        program_.constant;
  }

  void choose_basis(Index most_work) {
    std::vector<double> weights(s_.variables);
    for (int j = 0; j < s_.variables; ++j) {
      const double room = std::min(values_[j] - s_.lower[j], s_.upper[j] - values_[j]);
      weights[j] = std::sqrt(std::sqrt(std::min(room, 1.0)));
    }
    // With just enough of them there is no choice, and in a dense model they are seldom dependent.
    std::vector<bool> basic(weights.begin(), weights.end());
    if (!program_.matrix.view().dense() || std::ranges::count(basic, true) != s_.rows)
      basic = crash(program_.matrix.view(), weights, most_work);
    for (int j = 0; j < s_.variables; ++j) s_.place[j] = basic[j] ? Place::basic : Place::at_zero;
    invert();
  }

  // An inversion gives the basic variables new positions, and may repair the basis.
  void invert() {
    vertex_.invert();
    for (int i = 0; i < s_.rows; ++i) s_.values[i] = values_[s_.basic[i]];
    for (int j = 0; j < s_.variables; ++j) {
      if (s_.place[j] != Place::basic)
        rest_at(s_, j, std::clamp(values_[j], s_.lower[j], s_.upper[j]));
    }
  }

  void invert_again() {
    for (int j = 0; j < s_.variables; ++j) values_[j] = s_.superbasic_value(j);
    for (int i = 0; i < s_.rows; ++i) values_[s_.basic[i]] = s_.values[i];
    invert();
  }

  // A variable needs one push. But in a nearly singular basis a repair can undo each, without end,
  // and then the rest is left to the simplex method.
  bool push(Iteration kind) {
    Rules rules{.primal_tolerance = kZero,
                .dual_tolerance = kZero,
                .negligible = kSmallestPivot,
                .smallest_pivot = kSmallestPivot / 10};
    for (Index left = 2 * Index{s_.variables}; !limits_.is_reached();) {
      rules.iterations =
          static_cast<int>(std::min<Index>(limits_.iterations_left(), steps_.iterations_per_run()));
      const Run run = vertex_.iterate(kind, rules);
      limits_.count(run.iterations, run.seconds);
      if (run.iterations > 0 && limits_.wants_reports())
        limits_.report(Phase::crossover, objective_, count_left());
      if (run.stop == Stop::finished) return true;
      if (run.stop == Stop::inaccurate) invert_again();
      if (run.stop == Stop::small_pivot) skip(kind, run.variable);
      left -= std::max(run.iterations, 1);
      if (left < 0) return true;
    }
    return false;
  }

  // That moves the nearby program further off.
  void skip(Iteration kind, int j) const {
    if (is_dual(kind)) {
      s_.reduced[j] = 0;
    } else {
      rest_at(s_, j, push_target(s_, j));
    }
  }

  [[nodiscard]] int count_left() const {
    int count = 0;
    for (int j = 0; j < s_.variables; ++j)
      count += int{s_.place[j] == Place::basic ? s_.reduced[j] != 0 : is_superbasic(s_, j)};
    return count;
  }

  const Program& program_;
  const Steps& steps_;
  Vertex& vertex_;
  const State& s_;
  Limits& limits_;
  /// Of every variable, as of the last inversion.
  std::vector<double> values_;
  double objective_ = 0;
};

}  // namespace

Index count_pushes(const ColumnsView& a, const std::vector<bool>& is_inside) {
  std::vector<bool> has_variable(is_inside.begin() + a.columns, is_inside.end());
  Index count = 0;
  for (int j = 0; j < a.columns; ++j) {
    if (!is_inside[j]) continue;
    ++count;
    a.for_each(j, [&](int row, double) {
      count -= Index{!has_variable[row]};
      has_variable[row] = true;
    });
  }
  return std::max<Index>(count, 0);
}

std::optional<Witness> cross_over(const Program& program, const Start& start, const Steps& steps,
                                  Vertex& vertex, Limits& limits) {
  return Crossover(program, steps, vertex, limits).run(start);
}

}  // namespace pivotry::lp::crossover
