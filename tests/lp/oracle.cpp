#include "lp/oracle.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>

namespace pivotry::test {
namespace {

using Whole = std::int64_t;
using Wholes = std::vector<Whole>;

// normal·x ≤ limit.
struct Halfspace {
  Wholes normal;
  Whole limit;
};

Whole dot(const Wholes& a, const Wholes& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Whole{0});
}

// Of the last rows, and of the columns that are not in `used`.
Whole determinant(const std::vector<Wholes>& a, unsigned used = 0) {
  const auto row = static_cast<std::size_t>(std::popcount(used));
  if (row == a.size()) return 1;
  Whole sum = 0;
  Whole sign = 1;
  for (std::size_t column = 0; column < a.size(); ++column) {
    if ((used >> column & 1U) != 0) continue;
    if (a[row][column] != 0) sum += sign * a[row][column] * determinant(a, used | 1U << column);
    sign = -sign;
  }
  return sum;
}

// A column without a bound gets ±box.
std::vector<Halfspace> halfspaces_of(const Program& program, double box) {
  std::vector<Halfspace> all;
  const auto add = [&](Wholes normal, double lower, double upper) {
    if (std::isfinite(upper)) all.push_back({normal, std::llround(upper)});
    for (Whole& entry : normal) entry = -entry;
    if (std::isfinite(lower)) all.push_back({normal, -std::llround(lower)});
  };
  const Index n = program.columns();
  for (Index i = 0; i < program.rows(); ++i) {
    const auto row = program.entries.begin() + i * n;
    add(Wholes(row, row + n), program.row_lower[i], program.row_upper[i]);
  }
  for (Index j = 0; j < n; ++j) {
    Wholes unit(n);
    unit[j] = 1;
    add(unit, std::max(program.column_lower[j], -box), std::min(program.column_upper[j], box));
  }
  return all;
}

// c·x where the chosen planes meet, by Cramer's rule, if that is a single and feasible point.
std::optional<double> cost_at(const std::vector<Halfspace>& all, const std::vector<char>& chosen,
                              const Wholes& costs) {
  std::vector<Wholes> a;
  Wholes b;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (chosen[at] == 0) continue;
    a.push_back(all[at].normal);
    b.push_back(all[at].limit);
  }
  const Whole divisor = determinant(a);
  if (divisor == 0) return std::nullopt;
  Wholes scaled_x(a.size());  // x·|divisor|.
  for (std::size_t j = 0; j < a.size(); ++j) {
    std::vector<Wholes> replaced = a;
    for (std::size_t i = 0; i < a.size(); ++i) replaced[i][j] = b[i];
    scaled_x[j] = divisor > 0 ? determinant(replaced) : -determinant(replaced);
  }
  for (const Halfspace& side : all) {
    if (dot(side.normal, scaled_x) > side.limit * std::abs(divisor)) return std::nullopt;
  }
  return static_cast<double>(dot(costs, scaled_x)) / static_cast<double>(std::abs(divisor));
}

std::optional<double> best_cost(const Program& program, double box) {
  const std::vector<Halfspace> all = halfspaces_of(program, box);
  const Wholes costs(program.costs.begin(), program.costs.end());
  const double sign = program.sense == lp::Sense::minimize ? 1 : -1;
  std::vector<char> chosen(all.size());
  std::fill_n(chosen.begin(), program.columns(), 1);
  std::optional<double> best;
  do {
    const std::optional<double> cost = cost_at(all, chosen, costs);
    if (cost && (!best || sign * *cost < sign * *best)) best = cost;
  } while (std::ranges::prev_permutation(chosen).found);
  return best;
}

}  // namespace

// By Hadamard's bound, the box holds a feasible point and an optimal one if there are any. So the
// program is unbounded just if a larger box does better.
Verdict enumerate_vertices(const Program& program) {
  constexpr double kBox = 1 << 18;
  const std::optional<double> best = best_cost(program, kBox);
  if (!best) return {Status::infeasible};
  if (best_cost(program, 2 * kBox) != best) return {Status::unbounded};
  return {Status::optimal, *best + program.constant};
}

double cheapest_assignment(const std::vector<Numbers>& costs) {
  // The least cost of giving a set of columns to as many of the first rows.
  Numbers least(std::size_t{1} << costs.size(), kInfinity);
  least[0] = 0;
  for (std::size_t set = 1; set < least.size(); ++set) {
    const Numbers& row = costs[std::popcount(set) - 1];
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t rest = set & ~(std::size_t{1} << column);
      if (rest != set) least[set] = std::min(least[set], least[rest] + row[column]);
    }
  }
  return least.back();
}

}  // namespace pivotry::test
