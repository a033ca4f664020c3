#include "lp/exact/allowances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

namespace pivotry::lp {
namespace {

// A model can have a conflict in each of a thousand blocks. So after a few have been mended one by
// one, every bound is widened, by this many times the share that the latest needs.
constexpr int kWideningsOneByOne = 8;
constexpr double kShareForAll = 4;
constexpr int kMostWidenings = 32;
// The bounds with the most room give way, until they have this many times the margin. The small
// terms of the others might vanish at the answer, and their room with them.
constexpr double kSpareRoom = 4;
// The sums that decide a widening are rounded themselves.
constexpr double kSafety = 1.0625;

double rounding_of(double number, double epsilon) {
  const double size = std::abs(number);
  // Adding 2⁵² rounds to a whole number. From 2/ε on, whole numbers are rounded too.
  const bool is_whole = size * epsilon < 2 && (size >= 0x1p52 || (size + 0x1p52) - 0x1p52 == size);
  return is_whole || std::isinf(size) ? 0 : kEpsilonsOfRounding * epsilon * size;
}

// Clears all but the largest that add up to `enough`, and returns the sum of those.
double keep_largest(std::vector<double>& values, double enough) {
  std::vector<double> sorted = values;
  std::erase(sorted, 0.0);
  std::ranges::sort(sorted, std::greater());
  double sum = 0;
  double least = 0;
  for (const double value : sorted) {
    if (sum >= enough && value < least) break;
    sum += least = value;
  }
  std::ranges::replace_if(values, [&](double value) { return value < least; }, 0.0);
  return sum;
}

Place side_for(double rate) {
  return rate > 0 ? Place::at_upper : Place::at_lower;
}

}  // namespace

double Allowances::given_bound(int j, Place side) const {
  const int n = program_.columns();
  if (side == Place::at_lower) return j < n ? model_.column_lower[j] : model_.row_lower[j - n];
  return j < n ? model_.column_upper[j] : model_.row_upper[j - n];
}

double Allowances::of_bound(int j, Place side) const {
  const Epsilons& epsilons = model_.epsilons;
  const double epsilon = j < program_.columns() ? epsilons.column_bounds : epsilons.row_bounds;
  return rounding_of(given_bound(j, side), epsilon) / program_.units[j];
}

double Allowances::of_cost(int j) const {
  if (j >= program_.columns()) return 0;
  return rounding_of(model_.costs[j], model_.epsilons.costs) * program_.units[j] /
         std::abs(program_.objective_unit);
}

bool Allowances::is_rounded(Index row, int j, double entry) const {
  const double given = entry * program_.units[program_.columns() + row] / program_.units[j];
  return rounding_of(given, model_.epsilons.matrix) > 0;
}

std::vector<double> Allowances::of_rows(std::span<const double> v) const {
  std::vector<double> sums(program_.rows());
  program_.matrix.for_each_by_row(program_.matrix.support_of(v),
                                  [&](Index row, int j, double entry) {
                                    if (is_rounded(row, j, entry))
                                      sums[row] += matrix_rounding() * std::abs(entry * v[j]);
                                  });
  return sums;
}

double Allowances::of_column(int j, std::span<const double> y) const {
  double sum = 0;
  if (j >= program_.columns()) return sum;
  program_.matrix.view().for_each(j, [&](int row, double entry) {
    if (y[row] != 0 && is_rounded(row, j, entry)) sum += std::abs(entry * y[row]);
  });
  return matrix_rounding() * sum;
}

// What is left of the allowance on that side.
double Allowances::room(int j, Place side, Tier tier, std::span<const double> of_rows) const {
  const double given = given_bound(j, side) / program_.units[j];
  if (std::isinf(given)) return 0;
  const bool is_row = j >= program_.columns();
  double allowance = of_bound(j, side);
  if (is_row && !of_rows.empty()) allowance += of_rows[j - program_.columns()];
  if (tier == Tier::all || (tier == Tier::rows && is_row)) {
    allowance += tolerances_.primal / program_.units[j];
  }
  const double now = side == Place::at_lower ? program_.lower[j] : program_.upper[j];
  return std::max(0.0, allowance - std::abs(now - given));
}

// It rounds outward.
void Allowances::move_out(int j, Place side, double distance) {
  const double outward = side == Place::at_lower ? -1 : 1;
  double& bound = side == Place::at_lower ? program_.lower[j] : program_.upper[j];
  if (distance == 0) return;
  const double moved = bound + outward * distance;
  bound = std::abs(moved - bound) < distance ? std::nextafter(moved, outward * kInfinity) : moved;
}

bool Allowances::uncross() {
  for (int j = 0; j < program_.variables(); ++j) {
    const double gap = program_.lower[j] - program_.upper[j];
    if (!(gap > 0)) continue;
    const double below = room(j, Place::at_lower, Tier::all, {});
    const double above = room(j, Place::at_upper, Tier::all, {});
    if (gap > below + above) return false;
    program_.upper[j] = program_.lower[j] -= gap * (below / (below + above));
    has_uncrossed_ = true;
  }
  return true;
}

// Of those that bind at the point, or in the proof.
double Allowances::largest_bound(std::span<const double> rates,
                                 std::span<const double> values) const {
  double largest = 0;
  for (int j = 0; j < program_.variables(); ++j) {
    if (values[j] == program_.lower[j] || values[j] == program_.upper[j]) {
      largest = std::max(largest, std::abs(values[j]));
    }
    if (rates[j] == 0) continue;
    largest = std::max(largest, std::abs(rates[j] > 0 ? program_.upper[j] : program_.lower[j]));
  }
  return largest;
}

bool Allowances::widen(std::span<const double> rates, double margin,
                       std::span<const double> values) {
  if (widenings_ == kMostWidenings) return false;
  const double most = kMostCancellation * matrix_rounding() * largest_bound(rates, values);
  std::vector<double> rows = of_rows(values);
  for (double& row : rows) row = std::min(row, most);
  return std::ranges::any_of(std::array{Tier::none, Tier::rows, Tier::all},
                             [&](Tier tier) { return widen_in(tier, rates, margin, rows); });
}

bool Allowances::widen_in(Tier tier, std::span<const double> rates, double margin,
                          std::span<const double> of_rows) {
  std::vector<double> gains(program_.variables());
  for (int j = 0; j < program_.variables(); ++j) {
    if (rates[j] != 0) gains[j] = std::abs(rates[j]) * room(j, side_for(rates[j]), tier, of_rows);
  }
  const double total = keep_largest(gains, kSpareRoom * margin);
  if (!(total > margin) || std::isinf(total)) return false;

  if (widenings_ == 0) {
    narrow_lower_ = program_.lower;
    narrow_upper_ = program_.upper;
  }
  const bool widens_all = ++widenings_ > kWideningsOneByOne;
  const double share = std::min(1.0, (widens_all ? kShareForAll : kSafety) * margin / total);
  for (int j = 0; j < program_.variables(); ++j) {
    for (const Place side : {Place::at_lower, Place::at_upper}) {
      if (!widens_all && (gains[j] == 0 || side != side_for(rates[j]))) continue;
      move_out(j, side, share * room(j, side, tier, of_rows));
    }
  }
  has_used_tolerance_ |= tier != Tier::none;
  return true;
}

double Allowances::dual_tolerance(int j) const {
  return tolerances_.dual * program_.units[j] / std::abs(program_.objective_unit);
}

bool Allowances::excuse(int j, double gain, double rounding) {
  const double allowance = rounding + dual_tolerance(j);
  if (!may_excuse_ || !(gain < allowance)) return false;
  excused_.resize(program_.variables());
  excused_[j] = allowance;
  return true;
}

bool Allowances::withdraw() {
  may_excuse_ = false;
  if (!std::exchange(excused_, {}).empty()) return true;
  if (narrow_lower_.empty() || has_used_tolerance_) return false;
  program_.lower = std::exchange(narrow_lower_, {});
  program_.upper = std::exchange(narrow_upper_, {});
  widenings_ = kMostWidenings;
  return true;
}

}  // namespace pivotry::lp
