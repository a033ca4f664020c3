// What lets a small Cholesky factor pass without its condition number being found. One elimination
// of [A | V] also gives Y = L⁻¹·V. Powers of two change none of its roundings, so only the probes V
// and w are scaled, to the units of the diagonal.
//
// The check compares wᴴ·A·w with ‖D^(−½)·U·w‖², which differ by about the norm of the backward
// error. ‖D^(−½)·Y‖² is Σ vᴴ·A⁻¹·v, which falls short of ‖Â⁻¹‖ by a factor f with a chance of 1/f².
#pragma once

#include <array>
#include <cmath>

#include "core/criteria.hpp"
#include "core/screening.hpp"
#include "dense/cpu/kernels.hpp"

namespace pivotry::dense::cpu {

/// In a row of V.
inline constexpr int kProbeReals = 4;

/// A row's reals of V, and then its two of w.
inline const double* cholesky_probes(Index row) {
  constexpr Index kEachRow = kProbeReals + 2;
  static const auto table = [] {
    std::array<double, kMostHermitianLeaf * kEachRow> entries{};
    for (Index at = 0; at < std::ssize(entries); ++at) entries[at] = core::screen_probe(at, 0);
    return entries;
  }();
  return &table[row * kEachRow];
}

inline bool is_moderate(double diagonal) {
  return diagonal > 0 && std::abs(core::exponent_of(diagonal)) <= core::kModerateExponent;
}

/// From the difference of the two forms, the trace of Â, and Σ vᴴ·Â⁻¹·v.
inline bool passes_screen(Index n, double difference, double trace, double inverse_norm) {
  const double limit = 30 * static_cast<double>(n) * core::kUnitRoundoff<double>;
  return std::abs(difference) <= limit * trace &&
         trace * inverse_norm <= core::most_screened_condition(false);
}

}  // namespace pivotry::dense::cpu
