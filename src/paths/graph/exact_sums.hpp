// Sums of weights with no rounding, which decide what is shortest where weights can cancel.
//
// A graph's floating-point weights are all whole multiples of some power of two, so they add
// exactly in fixed point, as in Kulisch's long accumulator. 128 bits hold most graphs' sums.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "paths/graph/long_sum.hpp"
#include "paths/graph/wide_integer.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// A finite number other than zero, as odd · 2^exponent.
struct Dyadic {
  explicit Dyadic(double number) {
    constexpr int kFractionBits = 52;
    constexpr int kBias = 1023;
    constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << kFractionBits;
    const auto bits = std::bit_cast<std::uint64_t>(std::abs(number));
    const auto biased = static_cast<int>(bits >> kFractionBits);
    const std::uint64_t significand = bits % kHiddenBit + (biased != 0 ? kHiddenBit : 0);
    const int zeros = std::countr_zero(significand);
    const auto magnitude = static_cast<std::int64_t>(significand >> zeros);
    odd = number < 0 ? -magnitude : magnitude;
    exponent = std::max(biased, 1) - kBias - kFractionBits + zeros;
  }

  std::int64_t odd;
  int exponent;
};

/// Weights as integers that count units of 2^unit.
template <class Integer>
struct FixedPoint {
  using Sum = Integer;
  /// Without the sign.
  static constexpr int kBits = 8 * sizeof(Sum) - 1;

  [[nodiscard]] static Sum largest() {
    const Sum half = Sum{1} << (kBits - 1);
    return half - Sum{1} + half;
  }

  template <class T>
  [[nodiscard]] Sum exact(T weight) const {
    if constexpr (std::is_integral_v<T>) {
      return weight;
    } else {
      if (weight == 0) return {};
      const Dyadic dyadic(weight);
      return Sum{dyadic.odd} << (dyadic.exponent - unit);
    }
  }

  [[nodiscard]] long double rounded(const Sum& sum) const {
    return std::ldexp(static_cast<long double>(sum), unit);
  }

  int unit = 0;
};

/// Returns body(fixed_point), for the narrowest FixedPoint that holds the sum or difference of any
/// two of the graph's paths. The graph is as for find_potentials.
template <class T, class Graph, class Body>
auto with_exact_sums(const Graph& graph, Body body) {
  if constexpr (std::is_integral_v<T>) {
    return body(FixedPoint<LongSum<T>>());
  } else {
    int unit = std::numeric_limits<T>::max_exponent;
    T heaviest = std::numeric_limits<T>::denorm_min();
    for (Vertex from = 0; from < graph.order(); ++from) {
      graph.for_each_arc(from, [&](Vertex /*to*/, T weight) {
        if (weight != 0) unit = std::min(unit, Dyadic(weight).exponent);
        heaviest = std::max(heaviest, std::abs(weight));
      });
    }
    const auto most_terms = 2 * static_cast<std::uint64_t>(graph.order());
    const int bits = std::ilogb(heaviest) + 1 - unit + static_cast<int>(std::bit_width(most_terms));

    // Floats span 277 bits and doubles 2098, and 32 more hold the carries.
    using ForAnyFloats = FixedPoint<WideInteger<5>>;
    using ForAnyDoubles = FixedPoint<WideInteger<34>>;
    if (bits <= FixedPoint<__int128_t>::kBits) return body(FixedPoint<__int128_t>{unit});
    if constexpr (std::is_same_v<T, double>) {
      if (bits > ForAnyFloats::kBits) return body(ForAnyDoubles{unit});
    }
    return body(ForAnyFloats{unit});
  }
}

}  // namespace pivotry::paths
