// Vectors of elements of GF(2⁶⁴), and products of matrices of them.
//
// Winograd, "A new algorithm for inner product", 1968.
#if defined(PIVOTRY_GF2_GENERATOR_FIELD) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_GF2_GENERATOR_FIELD
#undef PIVOTRY_GF2_GENERATOR_FIELD
#else
#define PIVOTRY_GF2_GENERATOR_FIELD
#endif

#include <hwy/highway.h>

#include "gf2/wiedemann/generator/field.hpp"
#include "gf2/wiedemann/generator/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::generator::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Other targets multiply 128 bits at a time, and would only take wider vectors apart. Highway
// gives x86 the lowest numbers, and a later target a lower one.
inline constexpr bool kWideMultiplier = HWY_TARGET <= HWY_AVX3_DL;
using ElementsTag = hn::CappedTag<Word, kWideMultiplier ? kPanelRows : 2>;
using Elements = hn::Vec<ElementsTag>;
inline constexpr ElementsTag kElements;
inline constexpr Index kElementLanes = hn::MaxLanes(kElements);

/// Products of 128 bits: those of the even lanes and those of the odd ones. With a single lane,
/// the low word and the high one.
struct Unreduced {
  Elements first;
  Elements second;
};

HWY_INLINE Unreduced times(Elements a, Elements b) {
#if HWY_TARGET == HWY_SCALAR
  const WideProduct product = carryless_product(hn::GetLane(a), hn::GetLane(b));
  return {hn::Set(kElements, product.low), hn::Set(kElements, product.high)};
#else
  return {hn::CLMulLower(a, b), hn::CLMulUpper(a, b)};
#endif
}

HWY_INLINE Elements reduce(Unreduced product) {
#if HWY_TARGET == HWY_SCALAR
  const Elements low = product.first;
  const Elements high = product.second;
#else
  const Elements low = hn::InterleaveLower(kElements, product.first, product.second);
  const Elements high = hn::InterleaveUpper(kElements, product.first, product.second);
#endif
  // z⁶⁴ = (z³ + 1)(z + 1). What that product carries past z⁶⁴ is folded in first. A product has
  // only 127 bits, so the shift by one carries nothing.
  const Elements folded = hn::Xor3(high, hn::ShiftRight<60>(high), hn::ShiftRight<61>(high));
  const Elements partial = hn::Xor(folded, hn::Add(folded, folded));
  return hn::Xor3(low, partial, hn::ShiftLeft<3>(partial));
}

HWY_INLINE void add_two(Unreduced& sum, Unreduced a, Unreduced b) {
  sum = {hn::Xor3(sum.first, a.first, b.first), hn::Xor3(sum.second, a.second, b.second)};
}

/// Σ x₂ₖ·x₂ₖ₊₁ for each row x of a panel.
inline void sum_pairs(const Word* panel, Index columns, Word* sums) {
  for (Index lane = 0; lane < kPanelRows; lane += kElementLanes) {
    const auto x = [&](Index k)
                       HWY_ATTR { return hn::Load(kElements, panel + k * kPanelRows + lane); };
    Unreduced sum = {hn::Zero(kElements), hn::Zero(kElements)};
    for (Index k = 0; k < columns; k += 4)
      add_two(sum, times(x(k), x(k + 1)), times(x(k + 2), x(k + 3)));
    hn::Store(reduce(sum), kElements, sums + lane);
  }
}

/// A panel, and its sum_pairs().
struct PairedPanel {
  const Word* values;
  const Word* pairs;
};

/// The 8 by 8 product x·yᵀ, with half the multiplications, by Winograd's identity
/// Σ xₖ·yₖ = Σ (x₂ₖ + y₂ₖ₊₁)(x₂ₖ₊₁ + y₂ₖ) − Σ x₂ₖ·x₂ₖ₊₁ − Σ y₂ₖ·y₂ₖ₊₁.
HWY_INLINE void multiply_panels(PairedPanel x, PairedPanel y, Index inner, Word* product) {
  constexpr Index kColumns = kWideMultiplier ? 8 : 4;  // Their sums take half of the registers.
  for (Index first = 0; first < kPanelRows; first += kColumns) {
    for (Index lane = 0; lane < kPanelRows; lane += kElementLanes) {
      Unreduced sums[kColumns];
      for (Unreduced& sum : sums) sum = {hn::Zero(kElements), hn::Zero(kElements)};
      for (Index k = 0; k < inner; k += 4) {
        const auto mixed = [&](Index of_x, Index of_y, Index column) HWY_ATTR {
          return hn::Xor(hn::Load(kElements, x.values + (k + of_x) * kPanelRows + lane),
                         hn::Set(kElements, y.values[(k + of_y) * kPanelRows + first + column]));
        };
        HWY_UNROLL(8)
        for (Index j = 0; j < kColumns; ++j) {
          add_two(sums[j], times(mixed(0, 1, j), mixed(1, 0, j)),
                  times(mixed(2, 3, j), mixed(3, 2, j)));
        }
      }
      HWY_UNROLL(8)
      for (Index j = 0; j < kColumns; ++j) {
        hn::Store(hn::Xor3(reduce(sums[j]), hn::Load(kElements, x.pairs + lane),
                           hn::Set(kElements, y.pairs[first + j])),
                  kElements, product + (first + j) * kPanelRows + lane);
      }
    }
  }
}

inline void multiply_block(const BlockProduct& block, Word* scratch) {
  constexpr Index kPanels = kWordBits / kPanelRows;
  const Index left_stride = block.inner * kPanelRows;
  HWY_ALIGN Word left_pairs[kPanels][kPanelRows];
  for (Index panel = 0; panel < kPanels; ++panel)
    sum_pairs(block.left + panel * left_stride, block.inner, left_pairs[panel]);

  for (Index first = 0; first < kWordBits; first += kPanelRows) {
    // Eight columns of the right factor become a panel of its transpose.
    for (Index k = 0; k < block.inner; k += kPanelRows) {
      const Word* square = block.right + k * block.columns + first * kPanelRows;
      for (Index i = 0; i < kPanelRows; ++i) {
        for (Index j = 0; j < kPanelRows; ++j)
          scratch[(k + i) * kPanelRows + j] = square[j * kPanelRows + i];
      }
    }
    HWY_ALIGN Word right_pairs[kPanelRows];
    sum_pairs(scratch, block.inner, right_pairs);
    for (Index panel = 0; panel < kPanels; ++panel) {
      multiply_panels({block.left + panel * left_stride, left_pairs[panel]}, {scratch, right_pairs},
                      block.inner, block.product + (panel * block.columns + first) * kPanelRows);
    }
  }
}

}  // namespace pivotry::gf2::generator::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
