// What lets a small matrix in double precision pass without its condition number being found. Two
// more right-hand sides v give y = Â⁻¹·v, whose residual checks the factors, and whose size falls
// short of ‖Â⁻¹‖ by a factor f with a chance of about 1/f each.
//
// Kenney and Laub, "Small-sample statistical condition estimates for general matrix functions",
// 1994.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/scalar.hpp"
#include "pivotry/view.hpp"

namespace pivotry::core {

inline constexpr Index kScreenProbes = 2;
/// Within this, scales neither overflow nor make the units extreme.
inline constexpr int kModerateExponent = 200;

/// The most that ‖Â‖₁·Σ‖y‖₁ may be. A solution's is 2²⁰ below singular, and a determinant's leaves
/// other units little to gain.
PIVOTRY_HOST_DEVICE constexpr double most_screened_condition(bool is_determinant) {
  return is_determinant ? 0x1p20 : 0x1p33;
}

/// A solve with given factors tries another probe while its rcond is under this many roundoffs. One
/// probe in a few hundred is so near orthogonal to a null vector that it misses by 2¹².
template <class T>
PIVOTRY_HOST_DEVICE constexpr double near_miss(int probe) {
  if (sizeof(Real<T>) == 4) return probe == 0 ? 0x1p19 : 0x1p12;
  return probe == 0 ? 0x1p26 : 0x1p24;
}

/// Seeded, of either sign, and between 1/2 and 1 in size.
PIVOTRY_HOST_DEVICE inline double screen_probe(Index row, Index probe) {
  auto bits = static_cast<std::uint64_t>(kScreenProbes * row + probe + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  const double centred = static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-64;
  return centred + std::copysign(0.5, centred);
}

}  // namespace pivotry::core
