// Real and complex arithmetic with a matrix in each lane.
#if defined(PIVOTRY_BATCHED_CPU_LANES) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_BATCHED_CPU_LANES
#undef PIVOTRY_BATCHED_CPU_LANES
#else
#define PIVOTRY_BATCHED_CPU_LANES
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <limits>

#include "core/scalar.hpp"
#include "pivotry/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::batched::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<core::Real<T>>;
template <class T>
using Reals = hn::Vec<Tag<T>>;
template <class T>
using Mask = hn::Mask<Tag<T>>;
template <class T>
using IntTag = hn::RebindToSigned<Tag<T>>;
template <class T>
using Ints = hn::Vec<IntTag<T>>;

template <class T>
inline constexpr int kLanes = hn::MaxLanes(Tag<T>());
template <class T>
inline constexpr int kParts = core::kIsComplex<T> ? 2 : 1;

/// A T in each lane: the real parts, and then the imaginary parts if T has them.
template <class T>
struct Numbers {
  /// Without `mutable`, g++ 12 keeps a const Numbers on the stack and not in registers.
  mutable Reals<T> part[kParts<T>];
};

template <class T>
HWY_INLINE Reals<T> broadcast(core::Real<T> x) {
  return hn::Set(Tag<T>(), x);
}

template <class T>
HWY_INLINE Ints<T> broadcast_int(Index x) {
  return hn::Set(IntTag<T>(), static_cast<hn::TFromD<IntTag<T>>>(x));
}

template <class T>
HWY_INLINE Mask<T> equals(Ints<T> x, Index y) {
  return hn::RebindMask(Tag<T>(), hn::Eq(x, broadcast_int<T>(y)));
}

template <class T>
HWY_INLINE Mask<T> all_lanes() {
  return hn::FirstN(Tag<T>(), kLanes<T>);
}

/// A bit for each lane.
using LaneSet = std::uint32_t;

template <class T>
HWY_INLINE LaneSet to_lane_set(Mask<T> mask) {
  static_assert(kLanes<T> <= 16);
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(Tag<T>(), mask, bytes);
  return bytes[0] | LaneSet{bytes[1]} << 8;
}

constexpr LaneSet first_lanes(int count) {
  return (LaneSet{1} << count) - 1;
}

constexpr bool contains(LaneSet lanes, int lane) {
  return (lanes >> lane & 1) != 0;
}

template <class T>
HWY_INLINE Numbers<T> from_reals(Reals<T> x) {
  if constexpr (core::kIsComplex<T>) {
    return {{x, broadcast<T>(0)}};
  } else {
    return {{x}};
  }
}

/// Writes a T for each lane.
template <class T>
HWY_INLINE void store(Numbers<T> x, T* target) {
  if constexpr (core::kIsComplex<T>) {
    hn::StoreInterleaved2(x.part[0], x.part[1], Tag<T>(), reinterpret_cast<core::Real<T>*>(target));
  } else {
    hn::StoreU(x.part[0], Tag<T>(), target);
  }
}

template <class T>
HWY_INLINE Numbers<T> select(Mask<T> mask, Numbers<T> yes, Numbers<T> no) {
  for (int p = 0; p < kParts<T>; ++p) no.part[p] = hn::IfThenElse(mask, yes.part[p], no.part[p]);
  return no;
}

template <class T>
HWY_INLINE Numbers<T> conjugate(Numbers<T> x) {
  if constexpr (core::kIsComplex<T>) x.part[1] = hn::Neg(x.part[1]);
  return x;
}

template <class T>
HWY_INLINE Numbers<T> times(Numbers<T> x, Reals<T> factor) {
  for (Reals<T>& part : x.part) part = hn::Mul(part, factor);
  return x;
}

template <class T>
HWY_INLINE Numbers<T> times(Numbers<T> x, Numbers<T> y) {
  Numbers<T> product = times(x, y.part[0]);
  if constexpr (core::kIsComplex<T>) {
    product.part[0] = hn::NegMulAdd(x.part[1], y.part[1], product.part[0]);
    product.part[1] = hn::MulAdd(x.part[0], y.part[1], product.part[1]);
  }
  return product;
}

/// sum − x·y.
template <class T>
HWY_INLINE Numbers<T> minus_product(Numbers<T> sum, Numbers<T> x, Numbers<T> y) {
  for (int p = 0; p < kParts<T>; ++p)
    sum.part[p] = hn::NegMulAdd(x.part[p], y.part[0], sum.part[p]);
  if constexpr (core::kIsComplex<T>) {
    sum.part[0] = hn::MulAdd(x.part[1], y.part[1], sum.part[0]);
    sum.part[1] = hn::NegMulAdd(x.part[0], y.part[1], sum.part[1]);
  }
  return sum;
}

/// |re| + |im|.
template <class T>
HWY_INLINE Reals<T> magnitude(Numbers<T> x) {
  if constexpr (core::kIsComplex<T>) {
    return hn::Add(hn::Abs(x.part[0]), hn::Abs(x.part[1]));
  } else {
    return hn::Abs(x.part[0]);
  }
}

/// Whether x is positive and normal, with room for a normal reciprocal.
template <class T>
HWY_INLINE Mask<T> is_ordinary(Reals<T> x) {
  constexpr core::Real<T> kLeast = 2 * std::numeric_limits<core::Real<T>>::min();
  return hn::And(hn::Ge(x, broadcast<T>(kLeast)), hn::Le(x, broadcast<T>(1 / kLeast)));
}

/// ⌊log₂ x⌋ for a positive normal x.
template <class T>
HWY_INLINE Ints<T> exponent_of(Reals<T> x) {
  using Format = core::FloatFormat<core::Real<T>>;
  const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag<T>>(), x);
  const Ints<T> field = hn::BitCast(IntTag<T>(), hn::ShiftRight<Format::kFractionBits>(bits));
  return hn::Sub(field, broadcast_int<T>(Format::kBias));
}

/// 2^exponent, which must be a normal number.
template <class T>
HWY_INLINE Reals<T> power_of_two(Ints<T> exponent) {
  using Format = core::FloatFormat<core::Real<T>>;
  const Ints<T> field = hn::Add(exponent, broadcast_int<T>(Format::kBias));
  return hn::BitCast(Tag<T>(), hn::ShiftLeft<Format::kFractionBits>(field));
}

/// The power of two that takes an ordinary x into [1, 2).
template <class T>
HWY_INLINE Reals<T> scale_for(Reals<T> x) {
  return power_of_two<T>(hn::Neg(exponent_of<T>(x)));
}

/// 1/x for an x of ordinary magnitude `size`.
template <class T>
HWY_INLINE Numbers<T> reciprocal(Numbers<T> x, [[maybe_unused]] Reals<T> size) {
  if constexpr (core::kIsComplex<T>) {
    // Scaled to about 1, the squared modulus neither overflows nor underflows.
    const Reals<T> factor = scale_for<T>(size);
    const auto [re, im] = times(x, factor).part;
    const Reals<T> square = hn::MulAdd(re, re, hn::Mul(im, im));
    return times(Numbers<T>{{re, hn::Neg(im)}}, hn::Div(factor, square));
  } else {
    return {{hn::Div(broadcast<T>(1), x.part[0])}};
  }
}

}  // namespace pivotry::batched::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
