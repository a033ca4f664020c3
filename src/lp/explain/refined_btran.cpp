#include "lp/explain/refined_btran.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

namespace pivotry::lp::explain {
namespace {

// Relative to the largest entry, a correction that needs no other.
constexpr double kConverged = 1e-24;
// Of a residual in double-double, relative to its terms.
constexpr double kArithmetic = 0x1p-100;
constexpr double kLeastShrinkage = 2;

using Lanes = RefinedBtran::Lanes;
constexpr std::size_t kFirstOfData = 3;

// They are always seeded alike, so that runs repeat.
std::vector<Lanes> random_samples(int equations) {
  std::mt19937_64 random;
  std::vector<Lanes> samples(equations);
  for (Lanes& lanes : samples) std::ranges::generate(lanes, [&] { return random_share(random); });
  return samples;
}

double error_of(const Lanes& lanes) {
  return std::abs(lanes[0]) + std::abs(lanes[1]) + std::abs(lanes[2]);
}

}  // namespace

RefinedBtran::RefinedBtran(const Program& program, std::span<const int> basic, const sparse::Lu& lu)
    : pivots_(lu.pivots),
      slot_of_position_(basic.size()),
      lower_(basic.size()),
      upper_(basic.size()),
      rows_(basic.size()),
      samples_(random_samples(program.rows())),
      residuals_(basic.size()),
      work_(basic.size()),
      pending_(program.rows()),
      next_(program.rows()),
      y_(basic.size()),
      is_in_support_(basic.size()) {
  std::vector<int> slot_of_row(basic.size());
  for (int slot = 0; slot < program.rows(); ++slot) {
    const sparse::Element& pivot = pivots_[slot];
    slot_of_row[pivot.row] = slot_of_position_[pivot.column] = slot;
    for_each_coefficient(program, basic[pivot.column], [&](const Coefficient& entry) {
      rows_[entry.index].push_back({slot, entry.rounding, entry.value});
    });
  }
  for (const auto& [row, position, value] : lu.lower)
    lower_[slot_of_row[row]].push_back({slot_of_position_[position], 0, value});
  for (const auto& [row, position, value] : lu.upper)
    upper_[slot_of_row[row]].push_back({slot_of_position_[position], 0, value});
}

void RefinedBtran::solve(std::span<const Coefficient> targets) {
  for (const int row : support_) {
    y_[row] = {};
    is_in_support_[row] = false;
  }
  support_.clear();
  for (double last = kInfinity;;) {
    load_residuals(targets);
    solve_upper();
    const double change = solve_lower_and_correct();
    if (!std::isfinite(change)) throw OutOfBits();
    if (change <= kConverged * scale_) return;
    if (change > std::exchange(last, change) / kLeastShrinkage) throw OutOfBits();
  }
}

// The errors were themselves solved for in double, which can lose an epsilon of the largest. An
// entry that the data's rounding moves has more to fear from that.
Blurred<DoubleDouble> RefinedBtran::operator[](int row) const {
  const auto& [value, last] = y_[row];
  const Samples samples{last[kFirstOfData], last[kFirstOfData + 1], last[kFirstOfData + 2]};
  const double lost = samples[1] == 0 ? std::numeric_limits<double>::epsilon() * most_error_ : 0;
  return {value, error_of(last) + lost, {}, samples};
}

// t − Bᵀ·y in the first lane, and samples of its rounding error in the others.
void RefinedBtran::load_residuals(std::span<const Coefficient> targets) {
  for (const auto& [position, rounding, value] : targets) {
    const int slot = slot_of_position_[position];
    residuals_[slot] = {value, std::abs(value), value * rounding, std::abs(value * rounding)};
    next_.insert(slot);
  }
  for (const int row : support_) {
    const dd_real y = y_[row].value;
    y_[row].last = {};
    if (y.is_zero()) continue;
    for (const auto& [slot, rounding, value] : rows_[row]) {
      const dd_real term = y * value;
      residuals_[slot].value -= term;
      residuals_[slot].size += size_of(term);
      residuals_[slot].shift -= to_double(term) * rounding;
      residuals_[slot].blur += std::abs(to_double(term) * rounding);
      next_.insert(slot);
    }
  }
  next_.drain_up([&](int slot) {
    const Residual residual = std::exchange(residuals_[slot], {});
    for (std::size_t lane = 1; lane < work_[slot].size(); ++lane) {
      work_[slot][lane] = samples_[slot][lane] *
                          (lane < kFirstOfData ? kArithmetic * residual.size : residual.blur);
    }
    work_[slot][kFirstOfData] = residual.shift;
    work_[slot][0] = to_double(residual.value);
    pending_.insert(slot);
  });
}

// With Uᵀ.
void RefinedBtran::solve_upper() {
  pending_.drain_up([&](int slot) {
    Lanes solved = work_[slot];
    for (double& lane : solved) lane /= pivots_[slot].value;
    work_[slot] = solved;
    next_.insert(slot);
    for (const Coefficient& entry : upper_[slot]) {
      add_multiple(work_[entry.index], solved, -entry.value);
      pending_.insert(entry.index);
    }
  });
}

// With Lᵀ. Returns the size of the largest correction.
double RefinedBtran::solve_lower_and_correct() {
  double change = 0;
  next_.drain_down([&](int slot) {
    const Lanes solved = std::exchange(work_[slot], {});
    for (const Coefficient& entry : lower_[slot]) {
      add_multiple(work_[entry.index], solved, -entry.value);
      next_.insert(entry.index);
    }
    const int row = pivots_[slot].row;
    if (!is_in_support_[row]) support_.push_back(row);
    is_in_support_[row] = true;
    y_[row] = {y_[row].value + solved[0], solved};
    change = std::isnan(solved[0]) ? kInfinity : std::max(change, std::abs(solved[0]));
  });
  scale_ = most_error_ = 0;
  for (const int row : support_) {
    scale_ = std::max(scale_, size_of(y_[row].value));
    most_error_ = std::max(most_error_, error_of(y_[row].last));
  }
  return change;
}

}  // namespace pivotry::lp::explain
