#include "dense/equilibrate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/scalar_types.hpp"
#include "pivotry/error.hpp"

namespace pivotry::dense {
namespace {

// Throws if the exponents show a row with an entry that is not finite, and names that entry.
// `as_columns` says that the caller knows these rows as columns.
template <class T>
void require_finite_rows(core::Backend& backend, Operand<const T> a, const Exponents& exponents,
                         bool as_columns, std::string_view name) {
  const std::vector<int> values = exponents.to_host();
  const Index row = std::ranges::find(values, core::kNotFiniteExponent) - values.begin();
  if (row == a.rows()) return;

  std::vector<T> entries(a.columns());
  const Index step = a.transposed ? a.stored.stride : 1;
  backend.copy(
      {entries.data(), sizeof(T), &a(row, 0), step * sizeof(T), sizeof(T), entries.size()});
  const auto entry = std::ranges::find_if_not(entries, core::is_finite<T>);
  const Index column = entry - entries.begin();
  throw InputError(fmt::format("{} has {} in row {}, column {} (counting from 1)", name,
                               std::isnan(core::magnitude(*entry)) ? "a NaN" : "an infinity",
                               (as_columns ? column : row) + 1, (as_columns ? row : column) + 1));
}

}  // namespace

template <class T>
Exponents balance_columns(Steps<T>& steps, Scaled<T> a, std::string_view name) {
  Exponents columns = balance_rows(steps, a.transpose());
  require_finite_rows(steps.backend(), a.matrix.transpose(), columns, true, name);
  return columns;
}

template <class T>
Equilibration equilibrate(Steps<T>& steps, Operand<const T> a) {
  Exponents rows = balance_rows(steps, Scaled<T>{a});
  Exponents columns = balance_rows(steps, Scaled<T>{a, {rows.data()}}.transpose());
  return {std::move(rows), std::move(columns)};
}

template <class T>
void require_finite(core::Backend& backend, Operand<const T> a,
                    const Equilibration& equilibration) {
  require_finite_rows(backend, a, equilibration.rows, false, "the matrix");
}

#define PIVOTRY_INSTANTIATE(T)                                                \
  template Exponents balance_columns(Steps<T>&, Scaled<T>, std::string_view); \
  template Equilibration equilibrate(Steps<T>&, Operand<const T>);            \
  template void require_finite(core::Backend&, Operand<const T>, const Equilibration&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
