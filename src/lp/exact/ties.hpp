// Whether what a precision takes for a tie is one. Down a chain of big-M rows, an entry can be
// 1 + 10⁻²⁸ where no term is small, and no fixed precision sees its tail. But equal numbers have
// equal residues, and the basis is solved modulo a prime at the cost of factoring it.
//
// It is asked only if the basis has large whole coefficients, or slight ones, to make such a tail.
// A large model must have only whole numbers too, since products of roundings are tails as well.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lp/exact/allowances.hpp"
#include "lp/exact/big_factors.hpp"
#include "lp/exact/precise_vertex.hpp"
#include "lp/exact/terms.hpp"
#include "lp/numbers/residue.hpp"

namespace pivotry::lp {

class Ties {
 public:
  Ties(const Program& program, const Allowances& allowances, std::span<const Place> places)
      : program_(program), allowances_(allowances), places_(places), bits_(bits_of_determinant()) {}

  /// Among numbers of up to that many bits, in the model's units.
  [[nodiscard]] bool may_hide_tail(Index bits_of_numbers = 0) const {
    return bits_ > 0 && bits_ + std::max(bits_of_numbers, kBitsOfUsualNumbers) >= kHidingBits;
  }

  /// Those of the basic values with their bounds and, `with_duals`, of the reduced costs with zero.
  template <class Real>
  [[nodiscard]] bool hold_at(const PreciseVertex<Real>& vertex, bool with_duals) {
    if (bits_ == 0) return true;
    std::vector<int> tied;
    std::vector<int> unpriced;
    for (int j = 0; j < program_.variables(); ++j) {
      const Real& value = vertex.values[j];
      if (places_[j] == Place::basic && (value == program_.lower[j] || value == program_.upper[j]))
        tied.push_back(j);
      if (with_duals && places_[j] != Place::basic && program_.lower[j] < program_.upper[j] &&
          is_zero(vertex.reduced[j]))
        unpriced.push_back(j);
    }
    if (!tied.empty() && may_hide_tail(largest_of(vertex.values) + units().largest)) {
      const std::vector<double> values = to_doubles<Real>(vertex.values);
      if (has_whole_bounds(values, tied) && !values_hold(values, tied)) return false;
    }
    const Index of_prices = std::max(largest_of(vertex.reduced), largest_of(program_.cost)) +
                            exponent_of(program_.objective_unit) - units().least;
    return unpriced.empty() || !may_hide_tail(of_prices) || !has_whole_costs(unpriced) ||
           prices_hold(program_.cost, unpriced);
  }

  /// The zeros in the tableau's row of basic variable j, where a bound is missing.
  template <class Real>
  [[nodiscard]] bool hold_in_row(int j, const std::vector<Sum<Real>>& row) {
    if (bits_ == 0) return true;
    Terms entries;
    for (const Sum<Real>& entry : row) entries.add(entry.value);
    if (!may_hide_tail(entries.largest + units().spread())) return true;
    std::vector<int> zeros;
    for (int k = 0; k < program_.variables(); ++k) {
      if (places_[k] != Place::basic && is_zero(row[k].value) &&
          std::isinf(program_.upper[k] - program_.lower[k]))
        zeros.push_back(k);
    }
    std::vector<double> targets(program_.variables());
    targets[j] = 1;
    return prices_hold(targets, zeros);
  }

  /// The zeros of an edge, where a bound could block it.
  template <class Real>
  [[nodiscard]] bool hold_in_edge(const std::vector<Real>& edge) {
    if (bits_ == 0 || !may_hide_tail(largest_of(edge) + units().spread())) return true;
    std::vector<int> zeros;
    for (int j = 0; j < program_.variables(); ++j) {
      if (places_[j] == Place::basic && is_zero(edge[j]) &&
          (std::isfinite(program_.lower[j]) || std::isfinite(program_.upper[j])))
        zeros.push_back(j);
    }
    return values_hold(to_doubles<Real>(edge), zeros);
  }

  /// Logicals replace the columns that make the basis singular, which noise in a pivot can hide.
  /// Returns whether it is then known to be regular.
  bool drop_dependent(std::vector<int>& basic) const;

 private:
  template <class Real>
  [[nodiscard]] static Index largest_of(const std::vector<Real>& v) {
    Terms entries;
    for (const Real& entry : v) entries.add(entry);
    return entries.largest;
  }
  [[nodiscard]] Terms units() const;
  /// A bound on them, or 0 where no tie is tested.
  [[nodiscard]] Index bits_of_determinant() const;
  /// Its fractions count as whole numbers, which they are in a smaller unit.
  [[nodiscard]] bool is_small() const { return program_.rows() <= 1000; }
  [[nodiscard]] bool has_whole_column(int j) const;
  [[nodiscard]] bool has_whole_bounds(std::span<const double> values,
                                      std::span<const int> tied) const;
  [[nodiscard]] bool has_whole_costs(std::span<const int> unpriced) const;
  /// Whether the nonbasic entries of v give those basic ones.
  [[nodiscard]] bool values_hold(std::span<const double> v, std::span<const int> tied);
  /// Whether the y that prices the basic variables at their targets does so for those too.
  [[nodiscard]] bool prices_hold(std::span<const double> targets, std::span<const int> tied);
  template <class Test>
  [[nodiscard]] bool with_factors(Test test);

  const Program& program_;
  const Allowances& allowances_;
  std::span<const Place> places_;
  Index bits_;
  std::vector<int> basic_;
  std::optional<ExactFactors<Residue>> factors_;
  bool is_singular_ = false;
};

}  // namespace pivotry::lp
