#include "lp/exact/ties.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

#include "lp/exact/big_factors.hpp"
#include "lp/numbers/residue.hpp"

namespace pivotry::lp {
namespace {

struct OutOfWork : std::exception {};

ExactFactors<Residue>::Spend capped_work(const Program& program) {
  return [left = 20'000'000 + 100 * Index{program.rows()}](Index work) mutable {
    if ((left -= work) < 0) throw OutOfWork();
  };
}

// Returns test(factors, basic), or false for a singular basis. One that fills in for more than a
// second gives no evidence against the ties.
template <class Test>
bool with_factors(const Program& program, std::span<const Place> places, Test test) {
  std::vector<int> basic;
  for (int j = 0; j < program.variables(); ++j) {
    if (places[j] == Place::basic) basic.push_back(j);
  }
  ExactFactors<Residue> factors(program.matrix.view(), capped_work(program));
  try {
    std::vector<int> factored = basic;
    factors.factor(factored);
    return factored == basic && test(factors, basic);
  } catch (const OutOfWork&) {
    return true;
  }
}

// Calls visit(row, entry) for column j of [A −I].
template <class Visit>
void for_each_entry(const Program& program, int j, Visit visit) {
  if (j >= program.columns()) return visit(j - program.columns(), -1.0);
  program.matrix.view().for_each(j, visit);
}

}  // namespace

// A tail is at least 1 / det B. Small coefficients seldom make that small, and never by a short
// chain.
bool Ties::may_hide_tail() const {
  constexpr int kLeastBits = 3;
  constexpr int kHidingBits = 56;
  const int n = program_.columns();
  int bits = 0;
  for (int j = 0; j < n && !allowances_.is_drawn_on(); ++j) {
    if (places_[j] != Place::basic) continue;
    if (!has_whole_column(j)) return false;
    double largest = 1;
    for_each_entry(program_, j, [&](int row, double entry) {
      largest = std::max(largest, std::abs(entry) * program_.units[n + row] / program_.units[j]);
    });
    if (std::ilogb(largest) >= kLeastBits) bits = std::min(bits + std::ilogb(largest), kHidingBits);
  }
  return bits == kHidingBits;
}

void Ties::drop_dependent(std::vector<int>& basic) const {
  if (!may_hide_tail()) return;
  try {
    ExactFactors<Residue>(program_.matrix.view(), capped_work(program_)).factor(basic);
  } catch (const OutOfWork&) {  // NOLINT(bugprone-empty-catch): there is no evidence.
  }
}

bool Ties::has_whole_column(int j) const {
  bool is_whole = true;
  if (j < program_.columns())
    for_each_entry(program_, j, [&](int row, double entry) {
      is_whole &= !allowances_.is_rounded(row, j, entry);
    });
  return is_whole;
}

bool Ties::has_whole_bounds(std::span<const double> values, std::span<const int> tied) const {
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
  for (int j = 0; j < program_.columns(); ++j) {
    if (places_[j] == Place::basic && allowances_.of_cost(j) != 0) return false;
  }
  return std::ranges::all_of(unpriced, [&](int j) { return allowances_.of_cost(j) == 0; });
}

bool Ties::values_hold(std::span<const double> v, std::span<const int> tied) const {
  if (tied.empty()) return true;
  std::vector<Residue> side(program_.rows());
  for (int j = 0; j < program_.variables(); ++j) {
    if (places_[j] == Place::basic || v[j] == 0) continue;
    if (!has_whole_column(j)) return true;
    for_each_entry(program_, j, [&](int row, double entry) { side[row] -= Residue(entry) * v[j]; });
  }
  return with_factors(program_, places_, [&](const auto& factors, std::span<const int> basic) {
    const std::vector<Residue> solved = factors.ftran(side);
    return std::ranges::all_of(tied, [&](int j) {
      return solved[std::ranges::lower_bound(basic, j) - basic.begin()] == v[j];
    });
  });
}

bool Ties::prices_hold(std::span<const double> targets, std::span<const int> tied) const {
  if (tied.empty()) return true;
  return with_factors(program_, places_, [&](const auto& factors, std::span<const int> basic) {
    std::vector<Residue> side;
    for (const int j : basic) side.emplace_back(targets[j]);
    const std::vector<Residue> y = factors.btran(std::move(side));
    return std::ranges::all_of(tied, [&](int j) {
      Residue price;
      for_each_entry(program_, j, [&](int row, double entry) { price += y[row] * entry; });
      return price == targets[j] || !has_whole_column(j);
    });
  });
}

}  // namespace pivotry::lp
