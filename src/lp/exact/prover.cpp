#include "lp/exact/prover.hpp"

#include <algorithm>
#include <cmath>

#include "lp/exact/terms.hpp"
#include "lp/exact/ties.hpp"

namespace pivotry::lp {
namespace {

// Blur is removed from an optimum only if rounding the data moves its objective by less than this
// share. Otherwise, as in a fit by high powers, bases that are far from optimal would pass.
constexpr double kMostSensitivity = 1e-10;

// Whether a term is too near the error to be told from it.
bool hides(const Terms& terms, double error) {
  return error > 0 && terms.least < exponent_of(error) + kMarginBits;
}

bool is_beyond(double size, double error) {
  return size > kMostUnderestimate * error;
}

void clear_within(DoubleDouble& value, double distance) {
  if (size_of(value) <= distance) value = 0.0;
}

std::vector<DoubleDouble> without_error(Refined refined) {
  for (DoubleDouble& entry : refined.entries) clear_within(entry, refined.error);
  return std::move(refined.entries);
}

bool any_nonzero(std::span<const double> v) {
  return std::ranges::any_of(v, [](double entry) { return entry != 0; });
}

}  // namespace

// To the nearest bound, or to zero, if that is so close.
void Prover::snap(DoubleDouble& value, int j, double distance) const {
  const DoubleDouble original = value;
  for (const double target : {0.0, program_.lower[j], program_.upper[j]}) {
    if (std::isinf(target) || target < program_.lower[j] || target > program_.upper[j]) continue;
    if (const double gap = size_of(original - target); gap <= distance) {
      value = target;
      distance = gap;
    }
  }
}

std::optional<Prover::Point> Prover::solve_primal() const {
  const State& s = vertex_.state();
  Point point{{{s.place, s.place + s.variables}}};
  std::optional<Refined> v = basis_.primal(nonbasic_values<DoubleDouble>(program_, point.places));
  if (!v) return std::nullopt;
  point.values = std::move(v->entries);
  point.primal_error = v->error;
  for (const int j : std::span(s.basic, s.rows)) snap(point.values[j], j, v->error);
  return point;
}

std::optional<Prover::Point> Prover::solve() const {
  std::optional<Point> point = solve_primal();
  if (!point) return std::nullopt;
  point->reduced.resize(program_.variables());
  if (certificates_.has_ray()) return point;

  std::optional<Refined> refined = basis_.dual(program_.cost);
  if (!refined) return std::nullopt;
  const double error = point->dual_error = refined->error;
  const std::vector<DoubleDouble> y = without_error(std::move(*refined));
  program_.matrix.for_each_index(program_.variables(), [&](Index j) {
    if (point->places[j] == Place::basic) return;
    const Sum<DoubleDouble> priced = price(program_, static_cast<int>(j), y);
    point->reduced[j] = program_.cost[j] - priced.value;
    if (priced.terms > 0) clear_within(point->reduced[j], error + priced.error());
  });
  return point;
}

Violations Prover::violations(const Point& point) const {
  Violations worst;
  for (int j = 0; j < program_.variables(); ++j) {
    if (point.places[j] == Place::basic) {
      worst.primal = std::max(worst.primal, size_of(point.excess(program_, j)));
    } else if (const double gain = point.gain(program_, j); gain > allowances_.excused(j)) {
      worst.dual = std::max(worst.dual, gain);
    }
  }
  return worst;
}

bool Prover::refutes(const Point& point) const {
  const Violations worst = violations(point);
  return is_beyond(worst.primal, point.primal_error) || is_beyond(worst.dual, point.dual_error);
}

std::optional<Result> Prover::prove(const Point& point) {
  const bool is_violated = violations(point).any();
  if (!is_violated) {
    std::optional<Result> answer = certificates_.finish(point);
    // Short of that, what was taken for the arithmetic's error may have been real.
    const bool is_sure =
        allowances_.is_drawn_on() || (answer && answer->check.accuracy == Accuracy::exact);
    if (answer && is_sure) {
      if (std::optional<Result> resolved = if_resolved(point, *answer, false)) return resolved;
      // A false tie needs more bits, and a small model is worth them.
      if (is_small(program_) || !may_have_lost_terms(point, *answer)) return std::nullopt;
    }
  }
  const std::optional<Point> sharp = without_blur(point);
  if (!sharp || violations(*sharp).any()) return std::nullopt;
  std::optional<Result> answer = certificates_.finish(*sharp);
  if (!answer) return std::nullopt;
  // Blur that is too slight for the check to see may yet decide the status.
  if (is_violated) answer->check.accuracy = std::max(answer->check.accuracy, Accuracy::rounding);
  return if_resolved(*sharp, *answer, true);
}

// Far values can leave the objective, and the near values, with few digits. The second is worth
// more precision only in a small model.
bool Prover::lacks_digits(const Point& point, const Result& answer) const {
  constexpr int kFewRows = 200;
  for (int j = 0; j < program_.columns() && program_.rows() <= kFewRows; ++j) {
    if (point.places[j] == Place::basic &&
        spoils(point.primal_error * program_.units[j], answer.x[j]))
      return true;
  }
  double largest = 0;
  double of_duals = 0;
  for (const DoubleDouble& value : point.values) largest = std::max(largest, size_of(value));
  for (const DoubleDouble& dual : point.duals(program_)) of_duals += size_of(dual);
  return spoils(objective_error(largest, of_duals * std::abs(program_.objective_unit)),
                answer.objective);
}

bool Prover::may_have_lost_terms(const Point& point, const Result& answer) const {
  return lacks_digits(point, answer) ||
         (point.is_primal_degenerate(program_) &&
          hides(terms_of_rows(program_, point.values), point.primal_error)) ||
         (point.is_dual_degenerate(program_) &&
          hides(terms_of_columns(program_, point.duals(program_), program_.cost),
                point.dual_error));
}

std::optional<Result> Prover::if_resolved(const Point& point, Result& answer, bool is_blurred) {
  const Ties ties(program_, allowances_, point.places, is_blurred);
  if (const std::optional<Accuracy> at_best =
          may_have_lost_terms(point, answer) || basis_.is_singular()
              ? std::nullopt
              : ties.at(point, !certificates_.has_ray())) {
    answer.check.accuracy = std::max(answer.check.accuracy, *at_best);
    return std::move(answer);
  }
  has_unresolved_answer_ = true;
  return std::nullopt;
}

std::optional<Prover::Point> Prover::without_blur(Point point) const {
  const int n = program_.columns();
  const std::vector<double> v = to_doubles<DoubleDouble>(point.values);
  const std::vector<double> reduced = to_doubles<DoubleDouble>(point.reduced);
  const std::span<const double> y = std::span(reduced).subspan(n);
  const std::vector<double> of_rows = allowances_.of_rows(v);
  const auto of_price = [&](int j) { return allowances_.of_cost(j) + allowances_.of_column(j, y); };

  std::vector<double> of_values(program_.variables());
  std::vector<double> of_targets(program_.variables());
  double sensitivity = 0;
  double objective = 0;
  double largest_cost = 0;
  for (int j = 0; j < program_.variables(); ++j) {
    const Place place = point.places[j];
    if (place == Place::basic) {
      of_targets[j] = of_price(j);
    } else if (place != Place::at_zero) {
      of_values[j] = allowances_.of_bound(j, place);
    }
    sensitivity += std::abs(reduced[j]) * (of_values[j] + (j < n ? 0 : of_rows[j - n]));
    if (v[j] != 0) sensitivity += allowances_.of_cost(j) * std::abs(v[j]);
    objective += program_.cost[j] * v[j];
    largest_cost = std::max(largest_cost, std::abs(program_.cost[j] / program_.units[j]));
  }
  const double unit = program_.objective_unit;
  const double yardstick =
      std::abs(objective + program_.constant / unit) + std::min(1 / std::abs(unit), largest_cost);
  if (!certificates_.has_ray() && !(sensitivity <= kMostSensitivity * yardstick))
    return std::nullopt;

  const std::vector<double> primal_blur = basis_.primal_blur(of_rows, of_values);
  const std::vector<double> dual_blur = basis_.dual_blur(of_targets);
  bool has_changed = false;
  for (int j = 0; j < program_.variables(); ++j) {
    DoubleDouble& entry = point.places[j] == Place::basic ? point.values[j] : point.reduced[j];
    const DoubleDouble before = entry;
    if (point.places[j] == Place::basic) {
      const bool is_low = std::abs(v[j] - program_.lower[j]) < std::abs(v[j] - program_.upper[j]);
      const Place side = is_low ? Place::at_lower : Place::at_upper;
      snap(entry, j, primal_blur[j] + allowances_.of_bound(j, side));
    } else if (j >= n || point.gain(program_, j) > 0) {
      clear_within(entry, dual_blur[j] + of_price(j));
    }
    has_changed |= entry != before;
  }
  if (!has_changed && !any_nonzero(primal_blur) && !any_nonzero(dual_blur)) return std::nullopt;
  return point;
}

std::vector<double> Prover::edge_of(int j) const {
  std::vector<DoubleDouble> direction(program_.variables());
  direction[j] = 1.0;
  const std::optional<Refined> refined = basis_.primal(direction);
  return to_doubles<DoubleDouble>(refined ? refined->entries : direction);
}

// The vector is j's row of the inverse, with the sign of the violation.
Finding Prover::try_row(int j) {
  const std::optional<Point> point = solve_primal();
  if (!point) return Finding::nothing;
  const DoubleDouble excess = point->excess(program_, j);
  if (is_zero(excess)) return Finding::nothing;
  std::vector<double> targets(program_.variables());
  targets[j] = is_negative(excess) ? -1 : 1;
  std::optional<Refined> refined = basis_.dual(targets);
  if (!refined) return Finding::nothing;
  const double error = refined->error;
  std::vector<DoubleDouble> y = without_error(std::move(*refined));
  bool needs_bits = false;
  const auto try_farkas = [&](std::span<const double> blur) {
    std::vector<Sum<DoubleDouble>> row = prices(program_, y);
    for (Sum<DoubleDouble>& entry : row) clear_within(entry.value, error + entry.error());
    const auto resolution = [&](double slack) -> std::optional<Accuracy> {
      needs_bits = is_small(program_);
      if (!is_beyond(size_of(excess), point->primal_error) || !is_beyond(slack, error) ||
          hides(terms_of_columns<DoubleDouble>(program_, y), error) || basis_.is_singular())
        return std::nullopt;
      const Ties ties(program_, allowances_, point->places, !blur.empty());
      const std::optional<Accuracy> at_best = ties.in_row(j, !is_negative(excess), y, row);
      needs_bits = !at_best;
      return at_best;
    };
    return certificates_.try_farkas(
        *point, y, row, blur, [&](int k) { return edge_of(k); }, resolution);
  };
  if (const Finding finding = try_farkas({}); finding != Finding::nothing || needs_bits)
    return finding;

  const std::vector<double> rough = to_doubles<DoubleDouble>(y);
  const State& s = vertex_.state();
  for (const int k : std::span(s.basic, s.rows)) targets[k] = allowances_.of_column(k, rough);
  if (!any_nonzero(targets)) return Finding::nothing;
  std::vector<double> blur = basis_.dual_blur(targets);
  std::vector<double> cleared(s.rows);
  for (int i = 0; i < s.rows; ++i) {
    clear_within(y[i], blur[program_.columns() + i]);
    if (is_zero(y[i])) cleared[i] = std::abs(rough[i]);
  }
  for (int k = 0; k < program_.columns(); ++k) {
    program_.matrix.view().for_each(
        k, [&](int i, double entry) { blur[k] += 2 * std::abs(entry) * cleared[i]; });
  }
  return try_farkas(blur);
}

bool Prover::is_ray(const std::vector<DoubleDouble>& direction) const {
  for (int j = 0; j < program_.variables(); ++j) {
    const double bound = is_negative(direction[j]) ? program_.lower[j] : program_.upper[j];
    if (!is_zero(direction[j]) && std::isfinite(bound)) return false;
  }
  return true;
}

Finding Prover::try_column(int j, bool up) {
  std::vector<DoubleDouble> direction(program_.variables());
  direction[j] = up ? 1.0 : -1.0;
  std::optional<Refined> refined = basis_.primal(std::move(direction));
  if (!refined) return Finding::nothing;
  const double error = refined->error;
  direction = without_error(std::move(*refined));
  const bool is_blurred = !is_ray(direction);
  if (is_blurred) {
    const std::vector<double> blur =
        basis_.primal_blur(allowances_.of_rows(to_doubles<DoubleDouble>(direction)), {});
    for (int k = 0; k < program_.variables(); ++k) clear_within(direction[k], blur[k]);
    if (!is_ray(direction)) return Finding::nothing;
  }
  if (hides(terms_of_rows(program_, direction), error) || basis_.is_singular())
    return Finding::nothing;
  const std::optional<Accuracy> at_best =
      Ties(program_, allowances_, vertex_.places(), is_blurred).in_edge(direction);
  if (!at_best) return Finding::nothing;
  const Sum<DoubleDouble> cost = cost_of(program_, direction);
  if (!is_beyond(size_of(cost.value), error)) return Finding::nothing;
  const std::optional<Refined> y = basis_.dual(program_.cost);
  if (!y) return Finding::nothing;
  return certificates_.try_ray(j, direction, to_doubles<DoubleDouble>(y->entries), is_blurred,
                               *at_best);
}

// A row of the inverse has a product with one basic variable alone. An edge moves one nonbasic.
Finding Prover::try_hint(const Solution& hint) {
  const int n = program_.columns();
  const State& s = vertex_.state();
  const bool is_row = hint.status == Status::infeasible;
  if (!is_row && hint.status != Status::unbounded) return Finding::nothing;
  std::vector<double> v(s.variables);
  if (is_row) {
    for (int i = 0; i < s.rows; ++i) v[n + i] = hint.farkas[i] * program_.units[n + i];
    for (int j = 0; j < n; ++j) v[j] = program_.matrix.dot(j, std::span(v).subspan(n));
  } else {
    for (int j = 0; j < n; ++j) v[j] = hint.ray[j] / program_.units[j];
    std::ranges::copy(program_.matrix.times(v), v.begin() + n);
  }
  for (int j = 0; j < s.variables; ++j) {
    if ((s.place[j] == Place::basic) != is_row) v[j] = 0;
  }
  if (!any_nonzero(v)) return Finding::nothing;
  const auto largest =
      std::ranges::max_element(v, {}, [](double entry) { return std::abs(entry); });
  const auto j = static_cast<int>(largest - v.begin());
  return is_row ? try_row(j) : try_column(j, *largest > 0);
}

}  // namespace pivotry::lp
