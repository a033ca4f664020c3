#include "lp/exact/ties.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <memory>

namespace pivotry::lp {
namespace {

struct OutOfWork : std::exception {};

// Nothing for a basis that fills in for more than a second, whose ties then stand.
std::optional<ExactFactors<Residue>> factors_of(const Program& program, std::vector<int>& basic) {
  const auto left = std::make_shared<Index>(20'000'000 + 100 * Index{program.rows()});
  ExactFactors<Residue> factors(program.matrix.view(), [left](Index work) {
    *left -= work;
    if (*left < 0) throw OutOfWork();
  });
  try {
    factors.factor(basic);
  } catch (const OutOfWork&) {
    return std::nullopt;
  }
  *left = std::numeric_limits<Index>::max();
  return factors;
}

// Calls visit(row, entry) for column j of [A −I].
template <class Visit>
void for_each_entry(const Program& program, int j, Visit visit) {
  if (j >= program.columns()) return visit(j - program.columns(), -1.0);
  program.matrix.view().for_each(j, visit);
}

}  // namespace

// A tail is at least 1 / det B, which a chain makes smaller by the largest entry of each column.
Index Ties::bits_of_determinant() const {
  if (allowances_.is_drawn_on()) return 0;
  const int n = program_.columns();
  Index bits = 0;
  for (int j = 0; j < n; ++j) {
    if (places_[j] != Place::basic) continue;
    if (!has_whole_column(j)) return 0;
    double largest = 1;
    for_each_entry(program_, j, [&](int row, double entry) {
      if (entry != 0 && std::abs(entry) < kSlightEntry)
        largest = std::max(largest, 1 / std::abs(entry));
      if (allowances_.is_rounded(row, j, entry)) return;
      largest = std::max(largest, std::abs(entry) * program_.units[n + row] / program_.units[j]);
    });
    bits += std::ilogb(largest);
  }
  return bits;
}

Terms Ties::units() const {
  const auto [least, largest] = std::ranges::minmax(program_.units);
  return {exponent_of(least), exponent_of(largest)};
}

bool Ties::drop_dependent(std::vector<int>& basic) const {
  return may_hide_tail() && factors_of(program_, basic);
}

// Returns test(factors), or false for a singular basis.
template <class Test>
bool Ties::with_factors(Test test) {
  if (basic_.empty()) {
    for (int j = 0; j < program_.variables(); ++j) {
      if (places_[j] == Place::basic) basic_.push_back(j);
    }
    std::vector<int> independent = basic_;
    factors_ = factors_of(program_, independent);
    is_singular_ = independent != basic_;
  }
  return !factors_ || (!is_singular_ && test(*factors_));
}

bool Ties::has_whole_column(int j) const {
  bool is_whole = true;
  if (j < program_.columns() && !is_small())
    for_each_entry(program_, j, [&](int row, double entry) {
      is_whole &= !allowances_.is_rounded(row, j, entry);
    });
  return is_whole;
}

bool Ties::has_whole_bounds(std::span<const double> values, std::span<const int> tied) const {
  if (is_small()) return true;
  const auto is_whole = [&](int j) {
    const Place side = values[j] == program_.lower[j] ? Place::at_lower : Place::at_upper;
    return values[j] == 0 || allowances_.of_bound(j, side) == 0;
  };
  for (int j = 0; j < program_.variables(); ++j) {
    if (places_[j] != Place::basic && !is_whole(j)) return false;
  }
  return std::ranges::all_of(tied, is_whole);
}

bool Ties::has_whole_costs(std::span<const int> unpriced) const {
  if (is_small()) return true;
  for (int j = 0; j < program_.columns(); ++j) {
    if (places_[j] == Place::basic && allowances_.of_cost(j) != 0) return false;
  }
  return std::ranges::all_of(unpriced, [&](int j) { return allowances_.of_cost(j) == 0; });
}

bool Ties::values_hold(std::span<const double> v, std::span<const int> tied) {
  if (tied.empty()) return true;
  std::vector<Residue> side(program_.rows());
  for (int j = 0; j < program_.variables(); ++j) {
    if (places_[j] == Place::basic || v[j] == 0) continue;
    if (!has_whole_column(j)) return true;
    for_each_entry(program_, j, [&](int row, double entry) { side[row] -= Residue(entry) * v[j]; });
  }
  return with_factors([&](const auto& factors) {
    const std::vector<Residue> solved = factors.ftran(side);
    return std::ranges::all_of(tied, [&](int j) {
      return solved[std::ranges::lower_bound(basic_, j) - basic_.begin()] == v[j];
    });
  });
}

bool Ties::prices_hold(std::span<const double> targets, std::span<const int> tied) {
  if (tied.empty()) return true;
  return with_factors([&](const auto& factors) {
    std::vector<Residue> side;
    side.reserve(basic_.size());
    for (const int j : basic_) side.emplace_back(targets[j]);
    const std::vector<Residue> y = factors.btran(std::move(side));
    return std::ranges::all_of(tied, [&](int j) {
      Residue price;
      for_each_entry(program_, j, [&](int row, double entry) { price += y[row] * entry; });
      return price == targets[j] || !has_whole_column(j);
    });
  });
}

}  // namespace pivotry::lp
