// Equilibration by powers of two, which rounds only what underflows: Â = R·A·C has a largest entry
// in [1, 2) in every row and column. Pivoting on Â is not misled by a row's units, and its
// condition number is the one that says how accurate the answer is.
#pragma once

#include <string_view>

#include "core/buffer.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense {

using Exponents = core::Buffer<int>;

/// Each row's BalancingExponent.
template <class T>
Exponents balance_rows(Steps<T>& steps, Scaled<T> a) {
  Exponents exponents(steps.backend(), a.matrix.rows());
  steps.reduce_rows(a, BalancingExponent<T>{exponents.data()});
  return exponents;
}

/// The exponents that balance the columns of `a`. Throws InputError, which starts with `name`, if
/// an entry is not finite.
template <class T>
Exponents balance_columns(Steps<T>& steps, Scaled<T> a, std::string_view name);

struct Equilibration {
  Exponents rows;
  Exponents columns;

  /// Takes A to Â.
  [[nodiscard]] Scaling scaling() const { return {rows.data(), columns.data()}; }
  /// Takes Â⁻¹ to A⁻¹ = C·Â⁻¹·R.
  [[nodiscard]] Scaling inverse_scaling() const { return scaling().transpose(); }

  [[nodiscard]] core::Units units() const {
    const auto span = [](const std::vector<int>& all) {
      return core::Span::of(all.data(), std::ssize(all));
    };
    return {span(rows.to_host()), span(columns.to_host())};
  }
};

/// Balances the rows and then the columns. It does not wait for the device.
template <class T>
Equilibration equilibrate(Steps<T>& steps, Operand<const T> a);

/// Throws InputError if equilibrating `a` met an entry that is not finite.
template <class T>
void require_finite(core::Backend& backend, Operand<const T> a, const Equilibration& equilibration);

/// The same for a matrix that is scaled in another way.
template <class T>
void require_finite(Steps<T>& steps, Operand<const T> a) {
  require_finite(steps.backend(), a, {balance_rows(steps, Scaled<T>{a}), {}});
}

}  // namespace pivotry::dense
