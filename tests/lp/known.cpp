#include "lp/known.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pivotry::test {
namespace {

// Draws a minimisation, and at the end turns it into what the recipe asks for.
class Builder {
 public:
  explicit Builder(const Recipe& recipe)
      : recipe_(recipe), m_(recipe.rows), n_(recipe.columns), draws_(recipe.seed), x_(n_) {
    program_ = Program::minimizing(Numbers(n_));
    for (Index i = 0; i < m_; ++i) program_.add_row(Numbers(n_), {});
    for (double& entry : program_.entries) entry = draws_.chance(recipe.density) ? number() : 0;
    if (recipe.redundant) add_redundancy();
    for (double& cost : program_.costs) cost = number();
    for (double& value : x_) value = draws_.chance(0.4) ? 0 : 4 * number();
  }

  // x and y meet the conditions for an optimum if c = Aᵀy + d, and each multiplier that is not 0
  // has its variable on the bound that it points to.
  Known optimum() {
    const Index tight = (2 * std::min(m_, n_) + 2) / 3;
    const std::vector<bool> is_tight_row = draws_.subset(tight, m_);
    const std::vector<bool> is_basic_column = draws_.subset(tight, n_);
    const Numbers activities = program_.activities(x_);
    lp::Solution answer{.status = Status::optimal, .x = x_};
    for (Index i = 0; i < m_; ++i) {
      const double y = is_tight_row[i] ? number() : 0;
      program_.bound_row(i, bounds_for(activities[i], y));
      answer.duals.push_back(draws_.chance(recipe_.dual_degeneracy) ? 0 : y);
    }
    program_.costs = program_.prices(answer.duals);
    for (Index j = 0; j < n_; ++j) {
      const double d = is_basic_column[j] ? 0 : number();
      program_.bound_column(j, bounds_for(x_[j], d));
      if (!draws_.chance(recipe_.dual_degeneracy)) program_.costs[j] += d;
    }
    return finish(std::move(answer));
  }

  // x makes y·(A·x) largest within the columns' bounds, and just meets the rows' until one moves.
  Known infeasible(double margin) {
    const Index moved = draws_.integer(0, m_ - 1);
    Numbers y(m_);
    for (double& entry : y) entry = draws_.chance(0.5) ? number() : 0;
    y[moved] = 1;
    Numbers prices = program_.prices(y);
    for (Index j = 0; j < n_; ++j) {
      if (draws_.chance(0.4)) program_(moved, j) -= std::exchange(prices[j], 0);
      program_.bound_column(j, bounds_for(x_[j], -prices[j]));
    }
    const Numbers activities = program_.activities(x_);
    for (Index i = 0; i < m_; ++i) program_.bound_row(i, bounds_for(activities[i], y[i]));
    program_.row_lower[moved] += margin;
    program_.row_upper[moved] += margin;
    return finish({.status = Status::infeasible, .farkas = y});
  }

  Known unbounded() {
    const Index leader = draws_.integer(0, n_ - 1);
    Numbers ray(n_);
    for (double& entry : ray) entry = draws_.chance(0.5) ? number() : 0;
    ray[leader] = 1;
    Numbers movements = program_.activities(ray);
    for (Index i = 0; i < m_; ++i) {
      if (draws_.chance(0.4)) program_(i, leader) -= std::exchange(movements[i], 0);
    }
    program_.costs[leader] -= program_.objective(ray) + 1;
    const Numbers activities = program_.activities(x_);
    for (Index i = 0; i < m_; ++i) program_.bound_row(i, open_to(activities[i], movements[i]));
    for (Index j = 0; j < n_; ++j) program_.bound_column(j, open_to(x_[j], ray[j]));
    return finish({.status = Status::unbounded, .x = x_, .ray = ray});
  }

 private:
  double size() { return draws_.whole(16, 256) / 256; }
  double number() {
    const double sign = draws_.sign();
    return sign * size();
  }
  double room() { return draws_.chance(0.5) ? kInfinity : 4 * size(); }

  // The value is on the bound that the multiplier points to, or inside both if that is 0.
  Bounds bounds_for(double value, double multiplier) {
    if (multiplier == 0 && draws_.chance(recipe_.primal_degeneracy)) multiplier = draws_.sign();
    if (multiplier != 0 && draws_.chance(0.2)) return {value, value};
    return {multiplier > 0 ? value : value - room(), multiplier < 0 ? value : value + room()};
  }

  Bounds open_to(double value, double movement) {
    Bounds bounds = bounds_for(value, draws_.chance(0.3) ? draws_.sign() : 0);
    if (movement > 0) bounds.upper = kInfinity;
    if (movement < 0) bounds.lower = -kInfinity;
    return bounds;
  }

  // Every fourth line becomes 0, a copy of an earlier one, or the sum of two.
  void add_redundancy() {
    const auto combine = [&](Index lines, Index length, auto entry) {
      for (Index line = 3; line < lines; line += 4) {
        const Index terms = draws_.integer(0, 2);
        for (Index at = 0; at < length; ++at) {
          entry(line, at) = 0;
          for (Index term = 1; term <= terms; ++term) entry(line, at) += entry(line - term, at);
        }
      }
    };
    combine(m_, n_, [&](Index i, Index j) -> double& { return program_(i, j); });
    combine(n_, m_, [&](Index j, Index i) -> double& { return program_(i, j); });
  }

  double power_of_two() {
    const Index most = std::lround(recipe_.decades * std::log2(10));
    return std::exp2(draws_.whole(-most, most));
  }

  void scale(lp::Solution& answer) {
    for (Index i = 0; i < m_; ++i) {
      const double factor = power_of_two();
      for (Index j = 0; j < n_; ++j) program_(i, j) *= factor;
      program_.bound_row(i, {program_.row_lower[i] * factor, program_.row_upper[i] * factor});
      if (!answer.duals.empty()) answer.duals[i] /= factor;
      if (!answer.farkas.empty()) answer.farkas[i] /= factor;
    }
    for (Index j = 0; j < n_; ++j) {
      const double factor = power_of_two();
      for (Index i = 0; i < m_; ++i) program_(i, j) *= factor;
      program_.costs[j] *= factor;
      program_.column_lower[j] /= factor;
      program_.column_upper[j] /= factor;
      if (!answer.x.empty()) answer.x[j] /= factor;
      if (!answer.ray.empty()) answer.ray[j] /= factor;
    }
  }

  Known finish(lp::Solution answer) {
    scale(answer);
    if (draws_.chance(0.5)) program_.constant = 64 * number();
    if (draws_.chance(0.5)) {
      program_.sense = lp::Sense::maximize;
      for (double& cost : program_.costs) cost = -cost;
      for (double& dual : answer.duals) dual = -dual;
    }
    if (answer.status != Status::infeasible) answer.objective = program_.objective(answer.x);
    return {std::move(program_), std::move(answer)};
  }

  Recipe recipe_;
  Index m_;
  Index n_;
  Draws draws_;
  Numbers x_;
  Program program_;
};

}  // namespace

std::vector<bool> Draws::subset(Index count, Index size) {
  std::vector<bool> chosen(size);
  for (Index at = 0; at < size; ++at) {
    chosen[at] = integer(1, size - at) <= count;
    if (chosen[at]) --count;
  }
  return chosen;
}

std::string to_string(const Recipe& recipe) {
  return fmt::format("seed {}, {} by {}, density {}, degeneracy {} and {}, {} decades{}",
                     recipe.seed, recipe.rows, recipe.columns, recipe.density,
                     recipe.primal_degeneracy, recipe.dual_degeneracy, recipe.decades,
                     recipe.redundant ? ", redundant" : "");
}

Known known_optimum(const Recipe& recipe) {
  return Builder(recipe).optimum();
}

Known known_infeasible(const Recipe& recipe, double margin) {
  return Builder(recipe).infeasible(margin);
}

Known known_unbounded(const Recipe& recipe) {
  return Builder(recipe).unbounded();
}

Known known(Status status, const Recipe& recipe) {
  if (status == Status::optimal) return known_optimum(recipe);
  return status == Status::infeasible ? known_infeasible(recipe) : known_unbounded(recipe);
}

Known known_dense(Index rows, Index columns, std::uint64_t seed) {
  Draws draws(seed);
  Program program = Program::maximizing(Numbers(columns));
  program.entries.resize(rows * columns);
  for (double& entry : program.entries) entry = draws.real(-1, 1);
  const std::vector<bool> is_positive = draws.subset(rows / 2, columns);
  const std::vector<bool> is_tight = draws.subset(rows / 2, rows);

  lp::Solution answer{.status = Status::optimal, .x = Numbers(columns), .duals = Numbers(rows)};
  for (Index j = 0; j < columns; ++j) answer.x[j] = is_positive[j] ? draws.real(0.1, 1) : 0;
  for (Index i = 0; i < rows; ++i) answer.duals[i] = is_tight[i] ? draws.real(0.1, 1) : 0;
  program.row_lower.assign(rows, -kInfinity);
  program.row_upper = program.activities(answer.x);
  program.costs = program.prices(answer.duals);
  for (Index i = 0; i < rows; ++i) program.row_upper[i] += is_tight[i] ? 0 : draws.real(0.1, 1);
  for (Index j = 0; j < columns; ++j) program.costs[j] -= is_positive[j] ? 0 : draws.real(0.1, 1);
  answer.objective = program.objective(answer.x);
  return {std::move(program), std::move(answer)};
}

}  // namespace pivotry::test
