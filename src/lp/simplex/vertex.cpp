#include "lp/simplex/vertex.hpp"

#include <algorithm>
#include <cmath>

#include "lp/simplex/repair.hpp"

namespace pivotry::lp {
namespace {

constexpr int kMostCorrections = 3;

// Adds a correction, and says whether it was well below the tolerances.
bool correct(double& value, double correction) {
  value += correction;
  return std::abs(correction) <= 1e-9 * (1 + std::abs(value));
}

void add_beyond(double tolerance, double violation, Infeasibility& total) {
  if (violation <= tolerance) return;
  ++total.count;
  total.sum += violation;
}

}  // namespace

std::vector<Place> places_of(const Basis& basis) {
  std::vector<Place> places = basis.columns;
  places.insert(places.end(), basis.rows.begin(), basis.rows.end());
  return places;
}

Vertex::Vertex(const Program& program, Steps& steps, const Basis& start)
    : program_(program),
      steps_(steps),
      block_(std::make_unique<std::byte[]>(State::bytes(program.rows(), program.variables()))),
      state_(block_.get(), program.rows(), program.variables()) {
  const int n = program.columns();
  std::ranges::copy(program.lower, state_.lower);
  std::ranges::copy(program.upper, state_.upper);
  std::ranges::copy(program.cost, state_.cost);
  std::fill_n(state_.place, n, Place::at_zero);
  std::fill_n(state_.place + n, state_.rows, Place::basic);
  std::ranges::copy(places_of(start), state_.place);
  for (int j = 0; j < state_.variables; ++j) state_.place_at_bound(j);
}

void Vertex::invert() {
  const auto has_right_count = [&] {
    return std::count(state_.place, state_.place + state_.variables, Place::basic) == state_.rows;
  };
  // The threshold rises until it keeps no column at all, and the logicals alone are never singular.
  for (double threshold = 1e-9; !has_right_count() || !steps_.invert(state_); threshold *= 100) {
    repair(threshold);
  }
  std::fill_n(state_.values, state_.rows, 0.0);
  updates_ = 0;
  is_inverted_ = true;
}

void Vertex::begin() {
  repairs_ = 0;
  if (!is_inverted_) invert();
}

void Vertex::repair(double threshold) {
  ++repairs_;
  std::vector<bool> basic(state_.variables);
  for (int j = 0; j < state_.variables; ++j) basic[j] = state_.place[j] == Place::basic;
  repair_basis(program_.matrix.view(), threshold, basic);
  for (int j = 0; j < state_.variables; ++j) {
    if (basic[j] == (state_.place[j] == Place::basic)) continue;
    state_.place[j] = basic[j] ? Place::basic : Place::at_zero;
    state_.place_at_bound(j);
  }
}

Run Vertex::iterate(Iteration kind, Rules rules) {
  rules.fresh = is_fresh();
  for (int j = 0; j < state_.variables && !rules.has_boxes; ++j) {
    rules.has_boxes =
        state_.lower[j] < state_.upper[j] && !std::isinf(state_.upper[j] - state_.lower[j]);
  }
  const Run run = steps_.iterate(kind, state_, rules);
  updates_ += run.iterations;
  return run;
}

bool Vertex::refine_primal(std::span<double> v) {
  std::vector<double> correction(state_.rows);
  for (int round = 0; round < kMostCorrections; ++round) {
    const std::vector<double> activities = program_.matrix.times(v);
    for (int i = 0; i < state_.rows; ++i) {
      correction[i] = v[program_.columns() + i] - activities[i];
    }
    ftran(correction);
    bool converged = true;
    for (int i = 0; i < state_.rows; ++i) converged &= correct(v[state_.basic[i]], correction[i]);
    if (converged) return true;
  }
  return false;
}

bool Vertex::refine_dual(std::span<const double> targets, std::span<double> y) {
  const int n = program_.columns();
  std::vector<double> correction(state_.rows);
  for (int i = 0; i < state_.rows; ++i) {
    if (state_.place[n + i] == Place::basic) y[i] = -targets[n + i];
  }
  for (int round = 0; round < kMostCorrections; ++round) {
    program_.matrix.for_each_index(state_.rows, [&](Index i) {
      const int j = state_.basic[i];
      correction[i] = j < n ? targets[j] - program_.matrix.dot(j, y) : 0;
    });
    btran(correction);
    bool converged = true;
    for (int i = 0; i < state_.rows; ++i) converged &= correct(y[i], correction[i]);
    if (converged) return true;
  }
  return false;
}

bool Vertex::compute_values() {
  for (int i = 0; i < state_.rows; ++i) {
    if (!std::isfinite(state_.values[i])) state_.values[i] = 0;
  }
  std::vector<double> v = values();
  const bool converged = refine_primal(v);
  for (int i = 0; i < state_.rows; ++i) state_.values[i] = v[state_.basic[i]];
  return converged;
}

// A logical's column is −eᵢ, so its reduced cost is its cost plus yᵢ.
bool Vertex::compute_reduced_costs() {
  const int n = program_.columns();
  std::vector<double> y(state_.rows);
  for (int i = 0; i < state_.rows; ++i) {
    if (std::isfinite(state_.reduced[n + i])) y[i] = state_.reduced[n + i] - state_.cost[n + i];
  }
  const bool converged = refine_dual({state_.cost, state_.cost + state_.variables}, y);
  const bool is_zero = std::ranges::all_of(y, [](double entry) { return entry == 0; });
  program_.matrix.for_each_index(n, [&](Index j) {
    if (state_.place[j] == Place::basic) {
      state_.reduced[j] = 0;
    } else {
      state_.reduced[j] = state_.cost[j] - (is_zero ? 0 : program_.matrix.dot(j, y));
    }
  });
  for (int i = 0; i < state_.rows; ++i) state_.reduced[n + i] = state_.cost[n + i] + y[i];
  return converged;
}

std::vector<double> Vertex::values() const {
  std::vector<double> v(state_.variables);
  for (int j = 0; j < state_.variables; ++j) v[j] = state_.nonbasic_value(j);
  for (int i = 0; i < state_.rows; ++i) v[state_.basic[i]] = state_.values[i];
  return v;
}

double Vertex::objective() const {
  double sum = 0;
  for (int j = 0; j < state_.variables; ++j) sum += state_.cost[j] * state_.nonbasic_value(j);
  for (int i = 0; i < state_.rows; ++i) sum += state_.cost[state_.basic[i]] * state_.values[i];
  return sum;
}

Infeasibility Vertex::primal_infeasibility(double tolerance) const {
  Infeasibility total;
  for (int i = 0; i < state_.rows; ++i) {
    add_beyond(tolerance, std::abs(state_.excess(state_.basic[i], state_.values[i])), total);
  }
  return total;
}

Infeasibility Vertex::dual_infeasibility(double tolerance) const {
  Infeasibility total;
  for (int j = 0; j < state_.variables; ++j)
    add_beyond(tolerance, state_.dual_infeasibility(j), total);
  return total;
}

}  // namespace pivotry::lp
