#include "paths/floyd/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pivotry::paths {
namespace {

template <class T>
double magnitude(const Extent<T>& extent) {
  return std::max(-static_cast<double>(extent.least), static_cast<double>(extent.greatest));
}

template <class T>
double spread(const Extent<T>& extent) {
  return static_cast<double>(extent.greatest) - static_cast<double>(extent.least);
}

// Whether T adds and subtracts these entries as integers do.
template <class T>
bool whole(const Extent<T>& columns, const Extent<T>& rows) {
  if constexpr (std::is_integral_v<T>) return true;
  return !columns.fractional && !rows.fractional &&
         2 * (magnitude(columns) + magnitude(rows)) <=
             std::ldexp(1.0, std::numeric_limits<T>::digits);
}

}  // namespace

template <class T>
Plan<T> choose_plan(const Extent<T>& columns, const Extent<T>& rows, Index places, bool narrow) {
  if (!safely_in_range<T>(magnitude(columns) + magnitude(rows))) return {Arithmetic::careful};

  if (whole(columns, rows)) {
    const int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(places - 1)));
    const Codes<T> codes{columns.least, rows.least, shift};
    // The number of different sums of codes. An extent holds the diagonal's zero, so a spread that
    // is small enough to matter is exact.
    const double sums = std::ldexp(spread(columns) + spread(rows) + 1, shift);
    if (narrow && sums <= Codes<T>::template kNone<std::uint16_t>) {
      return {Arithmetic::code16, codes};
    }
    if ((narrow || std::same_as<T, std::int32_t>) &&
        sums <= Codes<T>::template kNone<std::uint32_t>) {
      return {Arithmetic::code32, codes};
    }
  }
  if (!columns.signed_entries && !rows.signed_entries) return {Arithmetic::positive};
  return {std::is_integral_v<T> ? Arithmetic::careful : Arithmetic::plain};
}

#define PIVOTRY_INSTANTIATE(T) \
  template Plan<T> choose_plan(const Extent<T>&, const Extent<T>&, Index, bool);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths
