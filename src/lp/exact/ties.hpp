// Whether what a precision takes for a tie is one. Down a chain of big-M rows, an entry can be
// 1 + 10⁻²⁸ where no term is small, and no fixed precision sees its tail. But each tie takes an
// unknown from the equations of the basis, and residues tell whether they still have a solution.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lp/exact/allowances.hpp"
#include "lp/exact/precise_vertex.hpp"

namespace pivotry::lp {

/// Whether a model is worth more precision wherever that would give an exact answer.
[[nodiscard]] inline bool is_small(const Program& program) {
  return program.rows() <= 1000;
}

/// Each test gives the accuracy that the ties leave an answer, or nothing if it needs more bits.
/// That is `rounding` where only equations with rounded numbers miss, which in a small model is
/// accepted only of an answer that rests on rounding already, and where the test costs too much.
class Ties {
 public:
  Ties(const Program& program, const Allowances& allowances, std::span<const Place> places,
       bool is_blurred = false)
      : program_(program),
        allowances_(allowances),
        places_(places),
        rests_on_rounding_(is_blurred || allowances.is_drawn_on()) {}

  /// Those of the basic values with their bounds and, `with_duals`, of the reduced costs with zero.
  template <class Real>
  [[nodiscard]] std::optional<Accuracy> at(const PreciseVertex<Real>& vertex,
                                           bool with_duals) const {
    const std::optional<Accuracy> primal = of_values(vertex.values, [&](int j) {
      return vertex.values[j] == program_.lower[j] || vertex.values[j] == program_.upper[j];
    });
    if (!primal || !with_duals) return primal;
    const std::optional<Accuracy> dual = of_prices(
        vertex.duals(program_), program_.cost,
        [&](int j) { return program_.lower[j] < program_.upper[j] && is_zero(vertex.reduced[j]); });
    return dual ? std::max(primal, dual) : dual;
  }

  /// The zeros in ±y·[A −I], the tableau's row of basic variable j, where a bound is missing.
  template <class Real>
  [[nodiscard]] std::optional<Accuracy> in_row(int j, bool is_above, const std::vector<Real>& y,
                                               const std::vector<Sum<Real>>& row) const {
    std::vector<double> targets(program_.variables());
    targets[j] = is_above ? 1 : -1;
    return of_prices<Real>(y, targets, [&](int k) {
      return is_zero(row[k].value) && std::isinf(program_.upper[k] - program_.lower[k]);
    });
  }

  /// The zeros of an edge, where a bound could block it.
  template <class Real>
  [[nodiscard]] std::optional<Accuracy> in_edge(const std::vector<Real>& edge) const {
    return of_values(edge, [&](int j) {
      return is_zero(edge[j]) &&
             (std::isfinite(program_.lower[j]) || std::isfinite(program_.upper[j]));
    });
  }

 private:
  /// One that is `guessed` seems to be a double. Most are, and the guess saves their elimination.
  enum class Role : std::uint8_t { given, guessed, open };
  struct Unknown {
    double value;
    Role role;
  };

  [[nodiscard]] Accuracy at_best() const {
    return rests_on_rounding_ ? Accuracy::rounding : Accuracy::exact;
  }

  template <class Real>
  [[nodiscard]] static Unknown unknown_of(const Real& entry, bool is_given) {
    const double value = to_double(entry);
    if (is_given) return {value, Role::given};
    if (!std::isfinite(value)) return {1, Role::open};
    const bool is_double = size_of(entry - value) <= 0x1p-85 * std::abs(value);
    return {value, is_double ? Role::guessed : Role::open};
  }

  template <class Real, class IsTied>
  [[nodiscard]] std::optional<Accuracy> of_values(const std::vector<Real>& v,
                                                  IsTied is_tied) const {
    std::vector<Unknown> unknowns(v.size());
    bool has_tie = false;
    for (int j = 0; j < program_.variables(); ++j) {
      const bool is_given = places_[j] != Place::basic || is_tied(j);
      has_tie |= is_given && places_[j] == Place::basic;
      unknowns[j] = unknown_of(v[j], is_given);
    }
    return has_tie ? judge_values(unknowns) : at_best();
  }

  template <class Real, class IsTied>
  [[nodiscard]] std::optional<Accuracy> of_prices(std::span<const Real> y,
                                                  std::span<const double> targets,
                                                  IsTied is_tied) const {
    std::vector<int> priced;
    for (int j = 0; j < program_.variables(); ++j) {
      if (places_[j] == Place::basic || is_tied(j)) priced.push_back(j);
    }
    if (std::ssize(priced) == program_.rows()) return at_best();
    std::vector<Unknown> unknowns;
    unknowns.reserve(y.size());
    for (const Real& entry : y) unknowns.push_back(unknown_of(entry, false));
    for (; !priced.empty() && priced.back() >= program_.columns(); priced.pop_back())
      unknowns[priced.back() - program_.columns()] = {-targets[priced.back()], Role::given};
    return judge_prices(unknowns, priced, targets);
  }

  [[nodiscard]] bool is_on_rounded_bound(int j, Unknown v) const;
  /// The equations are [A −I]·v = 0, and for prices y·A = targets in those columns.
  [[nodiscard]] std::optional<Accuracy> judge_values(std::span<const Unknown> v) const;
  [[nodiscard]] std::optional<Accuracy> judge_prices(std::span<const Unknown> y,
                                                     std::span<const int> columns,
                                                     std::span<const double> targets) const;
  template <class Make>
  [[nodiscard]] std::optional<Accuracy> judge(Make make) const;

  const Program& program_;
  const Allowances& allowances_;
  std::span<const Place> places_;
  bool rests_on_rounding_;
};

}  // namespace pivotry::lp
