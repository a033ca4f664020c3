// Geometric scaling of the rows, and then equilibration of the columns.
//
// Curtis and Reid, "On the automatic scaling of matrices for Gaussian elimination", 1972.
#include "lp/model/program.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace pivotry::lp {
namespace {

// No factor goes beyond 2 to this power, so that no scaled number leaves the range of double unless
// it was absurd already.
constexpr double kLargestExponent = 200;

// log₂|value|, to within 0.09, from its bits.
double rough_log2(double value) {
  const auto high = static_cast<int>(std::bit_cast<std::uint64_t>(value) << 1 >> 33);
  return high * 0x1p-20 - 1023;
}

double power_of_two(double exponent) {
  return std::exp2(std::round(std::clamp(exponent, -kLargestExponent, kLargestExponent)));
}

// Row factors that make the geometric mean of the nonzeros alike in every row and column. This is
// Curtis and Reid's least-squares problem, solved by turns. Unlike scaling by extremes, it is not
// thrown by the few tiny entries that a dense row holds by chance.
std::vector<double> curtis_reid_row_factors(const Columns& matrix) {
  constexpr int kMostSweeps = 12;
  constexpr double kConverged = 0.4;
  constexpr double kMostAboveMean = 10;
  const ColumnsView& a = matrix.view();
  std::vector<double> row_logs(a.rows);
  std::vector<double> column_logs(a.columns);
  std::vector<int> columns(a.columns);
  std::iota(columns.begin(), columns.end(), 0);
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    matrix.for_each_column([&](Index j) {
      double sum = 0;
      int count = 0;
      a.for_each(j, [&](int row, double value) {
        sum += value == 0 ? 0 : rough_log2(value) - row_logs[row];
        count += static_cast<int>(value != 0);
      });
      column_logs[j] = sum / std::max(count, 1);
    });
    std::vector<double> sums(a.rows);
    std::vector<int> counts(a.rows);
    matrix.for_each_by_row(columns, [&](Index row, Index column, double value) {
      sums[row] += value == 0 ? 0 : rough_log2(value) - column_logs[column];
      counts[row] += static_cast<int>(value != 0);
    });
    double change = 0;
    for (int i = 0; i < a.rows; ++i) {
      const double mean = sums[i] / std::max(counts[i], 1);
      change = std::max(change, std::abs(mean - std::exchange(row_logs[i], mean)));
    }
    if (change < kConverged) break;
  }
  // A row such as 1, t, t², … for a small t has a mean far below its largest entry, which would
  // then dwarf the rest of its column.
  matrix.for_each_by_row(columns, [&](Index row, Index column, double value) {
    if (value == 0) return;
    row_logs[row] =
        std::max(row_logs[row], rough_log2(value) - column_logs[column] - kMostAboveMean);
  });
  for (double& log : row_logs) log = power_of_two(-log);
  return row_logs;
}

// Column factors that bring each column's largest entry near 1.
std::vector<double> normalising_column_factors(const Columns& matrix,
                                               const std::vector<double>& row_factors) {
  std::vector<double> factors(matrix.view().columns);
  matrix.for_each_column([&](Index j) {
    double largest = 0;
    matrix.view().for_each(j, [&](int row, double value) {
      largest = std::max(largest, std::abs(value) * row_factors[row]);
    });
    factors[j] = largest == 0 ? 1 : power_of_two(-std::log2(largest));
  });
  return factors;
}

// The power of two nearest the median of the finite, nonzero magnitudes, or 1 if there are none.
double typical_size(std::initializer_list<std::span<const double>> lists) {
  constexpr int kBias = 1023;
  constexpr int kInfinite = 2 * kBias + 1;
  std::array<int, kInfinite + 1> counts{};
  int count = 0;
  for (const std::span<const double> values : lists) {
    for (const double value : values) {
      if (value == 0 || std::isinf(value)) continue;
      ++counts[std::bit_cast<std::uint64_t>(value * std::numbers::sqrt2) << 1 >> 53];
      ++count;
    }
  }
  if (count == 0) return 1;
  int exponent = 0;
  for (int before = (count - 1) / 2; before >= counts[exponent]; ++exponent)
    before -= counts[exponent];
  return power_of_two(exponent - kBias);
}

std::vector<double> joined(std::span<const double> first, std::span<const double> second) {
  std::vector<double> both(first.begin(), first.end());
  both.insert(both.end(), second.begin(), second.end());
  return both;
}

}  // namespace

Program::Program(const Model& model) : matrix(model) {
  const std::vector<double> row_factors = curtis_reid_row_factors(matrix);
  units = normalising_column_factors(matrix, row_factors);
  const auto is_one = [](double factor) { return factor == 1; };
  if (!std::ranges::all_of(row_factors, is_one) || !std::ranges::all_of(units, is_one)) {
    matrix.scale(row_factors, units);
  }
  for (const double factor : row_factors) units.push_back(1 / factor);
  scale_bounds(model);
  scale_costs(model);
}

// Tolerances are absolute, so bounds that are all small are magnified, and costs brought near 1.
void Program::scale_bounds(const Model& model) {
  lower = joined(model.column_lower, model.row_lower);
  upper = joined(model.column_upper, model.row_upper);
  for (int j = 0; j < variables(); ++j) {
    units[j] /= bound_size_;
    lower[j] /= units[j];
    upper[j] /= units[j];
  }
  bound_size_ = std::min(1.0, typical_size({lower, upper}));
  for (int j = 0; j < variables(); ++j) {
    lower[j] /= bound_size_;
    upper[j] /= bound_size_;
    units[j] *= bound_size_;
  }
}

void Program::scale_costs(const Model& model) {
  cost.resize(variables());
  for (int j = 0; j < columns(); ++j) cost[j] = model.costs[j] * units[j];
  objective_unit = typical_size({cost}) * (model.sense == Sense::maximize ? -1 : 1);
  for (const double factor = 1 / objective_unit; double& entry : cost) entry *= factor;
  constant = model.constant;
}

Point Program::scaled(Point point) const {
  point.x.resize(columns());
  point.duals.resize(rows());
  for (int j = 0; j < columns(); ++j) point.x[j] /= units[j];
  for (int i = 0; i < rows(); ++i) point.duals[i] *= units[columns() + i] / objective_unit;
  return point;
}

Point Program::unscaled(Point point) const {
  for (int j = 0; j < columns(); ++j) point.x[j] *= units[j];
  for (int i = 0; i < rows(); ++i) point.duals[i] *= objective_unit / units[columns() + i];
  return point;
}

}  // namespace pivotry::lp
