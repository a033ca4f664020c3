// GF(2⁶⁴) = GF(2)[z]/(z⁶⁴ + z⁴ + z³ + z + 1), and the constants of the transform over it.
//
// Cantor's basis has v₀ = 1 and vᵢ² + vᵢ = vᵢ₋₁. The polynomial sₜ that vanishes on the span of v₀
// to vₜ₋₁ is x² + x composed t times. So it is linear, has its coefficients in GF(2), and maps vᵢ
// to vᵢ₋ₜ. Polynomials are written in the basis Xⱼ = Π sₜ over the bits t of j.
//
// Cantor, "On arithmetical algorithms over finite fields", 1989.
// Lin, Chung and Han, "Novel polynomial basis and its application to Reed-Solomon erasure codes",
// 2014.
#pragma once

#include <bit>

#include "gf2/wiedemann/generator/bit_square.hpp"

namespace pivotry::gf2::generator {

/// v₃₂ is the first of the basis that lies in no subfield.
inline constexpr int kFirstOfFullDegree = 32;

struct WideProduct {
  Word low = 0;
  Word high = 0;
};

[[nodiscard]] constexpr WideProduct carryless_product(Word a, Word b) {
  WideProduct product;
  for (int bit = 0; bit < kWordBits; ++bit) {
    const Word taken = a & (0 - (b >> bit & 1));
    product.low ^= taken << bit;
    product.high ^= taken >> 1 >> (kWordBits - 1 - bit);
  }
  return product;
}

struct FieldConstants {
  BitSquare cantor_basis;
  /// Maps the bits bⱼ to those of Σ bⱼ·Xⱼ(v₃₂). Row i chooses the inputs that add up to bit i.
  BitSquare pack;
  /// Its inverse.
  BitSquare unpack;
};

[[nodiscard]] const FieldConstants& field_constants();

/// The sum of the rows whose bits are set in `choice`.
[[nodiscard]] inline Word sum_of(const BitSquare& rows, Word choice) {
  Word sum = 0;
  for (; choice != 0; choice &= choice - 1) sum ^= rows[std::countr_zero(choice)];
  return sum;
}

}  // namespace pivotry::gf2::generator
