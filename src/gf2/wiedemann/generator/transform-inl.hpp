// The Frobenius additive FFT, on a tile at a time.
//
// The 2ᵏ points are v₃₂₊ₖ plus the span of v₀ to vₖ₋₁. Each has 64 conjugates and no two share any,
// so the values there determine a polynomial over GF(2) of 64·2ᵏ terms. On these points sₖ₊ₜ is the
// constant v₃₂₋ₜ, so the first six rounds of butterflies are one fixed map from 64 bits to an
// element.
//
// Li, Chen, Kuo, Cheng and Yang, "Frobenius additive fast Fourier transform", 2018.
#if defined(PIVOTRY_GF2_GENERATOR_TRANSFORM) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_GF2_GENERATOR_TRANSFORM
#undef PIVOTRY_GF2_GENERATOR_TRANSFORM
#else
#define PIVOTRY_GF2_GENERATOR_TRANSFORM
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>

#include "gf2/wiedemann/generator/field-inl.hpp"
#include "gf2/wiedemann/generator/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::generator::HWY_NAMESPACE {

enum class Direction : bool { forward, backward };

/// Divides the `length` terms by sₜ, leaving the remainder below the quotient, or undoes that.
/// sₜ = Σ x^(2ᵘ) over the u whose bits are among t's.
template <Direction kDirection>
HWY_INLINE void divide_by_vanishing(Word* terms, Index length, int t) {
  const Index degree = Index{1} << t;
  // A run of the quotient that is no longer than this does not change itself.
  const Index run = degree / 2;
  for (Index step = 0; step < 2; ++step) {
    const Index first = degree + (kDirection == Direction::forward ? 1 - step : step) * run;
    const Index count = std::min(run, length - first);
    if (count <= 0) continue;
    for (int u = t; u != 0;) {
      u = (u - 1) & t;
      add_words(terms + (first - degree + (Index{1} << u)) * kPanelRows, terms + first * kPanelRows,
                count * kPanelRows);
    }
  }
}

/// Between the monomials and the Xⱼ, for `length` ≤ 2^`bits` terms.
template <Direction kDirection>
void change_basis(Word* terms, Index length, int bits) {
  if (bits < 2 || length <= 2) return;
  const Index half = Index{1} << (bits - 1);
  if (kDirection == Direction::forward) divide_by_vanishing<kDirection>(terms, length, bits - 1);
  if (bits > 2) {
    change_basis<kDirection>(terms, std::min(length, half), bits - 1);
    change_basis<kDirection>(terms + half * kPanelRows, length - half, bits - 1);
  }
  if (kDirection == Direction::backward) divide_by_vanishing<kDirection>(terms, length, bits - 1);
}

/// Between f = f₀ + sₜ·f₁ and its values at 2ᵗ⁺¹ points, where t + 1 = `bits`. On the first half of
/// them sₜ is the element with the coordinates `coset` in Cantor's basis, and on the rest one more.
template <Direction kDirection>
void butterflies(Word* values, Index stride, int bits, Word coset) {
  if (bits == 0) return;
  const Index half = Index{1} << (bits - 1);
  const auto recurse = [&] {
    butterflies<kDirection>(values, stride, bits - 1, 2 * coset);
    butterflies<kDirection>(values + half * stride, stride, bits - 1, 2 * (coset + 1));
  };
  if (kDirection == Direction::backward) recurse();
  const Elements twiddle = hn::Set(kElements, sum_of(field_constants().cantor_basis, coset));
  for (Index point = 0; point < half; ++point) {
    Word* const lower = values + point * stride;
    Word* const upper = lower + half * stride;
    for (Index at = 0; at < kTileWords; at += kElementLanes) {
      Elements f0 = hn::Load(kElements, lower + at);
      Elements f1 = hn::Load(kElements, upper + at);
      if (kDirection == Direction::backward) f1 = hn::Xor(f1, f0);
      f0 = hn::Xor(f0, reduce(times(twiddle, f1)));
      if (kDirection == Direction::forward) f1 = hn::Xor(f1, f0);
      hn::Store(f0, kElements, lower + at);
      hn::Store(f1, kElements, upper + at);
    }
  }
  if (kDirection == Direction::forward) recurse();
}

/// Transposes the eight BitSquares that lie side by side in a tile.
template <int kWidth = kWordBits / 2>
HWY_INLINE void transpose_lanes(Word* tile) {
  const Bits mask = hn::Set(kBits, lower_halves(kWidth));
  constexpr Index kApart = kWidth * kPanelRows;
  for (Index block = 0; block < kTileWords; block += 2 * kApart) {
    for (Index at = block; at < block + kApart; at += kBitsLanes) {
      const Bits upper = hn::Load(kBits, tile + at);
      const Bits lower = hn::Load(kBits, tile + at + kApart);
      const Bits difference = hn::And(hn::Xor(hn::ShiftRight<kWidth>(upper), lower), mask);
      hn::Store(hn::Xor(upper, hn::ShiftLeft<kWidth>(difference)), kBits, tile + at);
      hn::Store(hn::Xor(lower, difference), kBits, tile + at + kApart);
    }
  }
  if constexpr (kWidth > 1) transpose_lanes<kWidth / 2>(tile);
}

/// to = map·from, where each holds 64 rows of eight words, a stride apart.
inline void map_rows(const BitSquare& map, const Word* from, Index from_stride, Word* to,
                     Index to_stride) {
  const RowSums<kPanelRows> table([&](Index row) { return from + row * from_stride; });
  for (Index row = 0; row < kWordBits; ++row) {
    std::fill_n(to + row * to_stride, kPanelRows, 0);
    table.add(map[row], to + row * to_stride);
  }
}

// sₖ₋₁ maps the first point to v₃₃.
inline constexpr Word kFirstCoset = Word{2} << kFirstOfFullDegree;

inline void evaluate(Word* terms, Index length, const TileValues& values) {
  const int bits = std::countr_zero(static_cast<Word>(values.points));
  change_basis<Direction::forward>(terms, length, bits + std::countr_zero(Word{kWordBits}));
  for (Index point = 0; point < values.points; ++point) {
    Word* const tile = values.data + point * values.stride;
    map_rows(field_constants().pack, terms + point * kPanelRows, values.points * kPanelRows, tile,
             kPanelRows);
    transpose_lanes(tile);
  }
  butterflies<Direction::forward>(values.data, values.stride, bits, kFirstCoset);
}

inline void interpolate(const TileValues& values, Word* terms, Index length) {
  const int bits = std::countr_zero(static_cast<Word>(values.points));
  butterflies<Direction::backward>(values.data, values.stride, bits, kFirstCoset);
  for (Index point = 0; point < values.points; ++point) {
    Word* const tile = values.data + point * values.stride;
    transpose_lanes(tile);
    map_rows(field_constants().unpack, tile, kPanelRows, terms + point * kPanelRows,
             values.points * kPanelRows);
  }
  change_basis<Direction::backward>(terms, length, bits + std::countr_zero(Word{kWordBits}));
}

}  // namespace pivotry::gf2::generator::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
