// Each Arithmetic on vectors: what a lane holds, how lanes add, and what length a sum stands for.
#if defined(PIVOTRY_PATHS_CPU_LANES) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_PATHS_CPU_LANES
#undef PIVOTRY_PATHS_CPU_LANES
#else
#define PIVOTRY_PATHS_CPU_LANES
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>
#include <type_traits>

#include "paths/floyd/arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
inline constexpr Index kLanes = hn::MaxLanes(Tag<T>());

/// A 32-bit integer for each lane of a Vector<T>.
template <class T>
using IntTag = hn::Rebind<std::int32_t, Tag<T>>;
template <class T>
using Ints = hn::Vec<IntTag<T>>;

template <class T>
HWY_INLINE Vector<T> from_ints(Ints<T> ints) {
  if constexpr (sizeof(T) == 8) {
    return hn::PromoteTo(Tag<T>(), ints);
  } else if constexpr (std::is_floating_point_v<T>) {
    return hn::ConvertTo(Tag<T>(), ints);
  } else {
    return ints;
  }
}

/// The low 32 bits of each lane.
template <class T>
HWY_INLINE Ints<T> low_bits(Vector<T> lanes) {
  const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag<T>>(), lanes);
  if constexpr (sizeof(T) == 8) {
    return hn::BitCast(IntTag<T>(), hn::TruncateTo(hn::RebindToUnsigned<IntTag<T>>(), bits));
  } else {
    return hn::BitCast(IntTag<T>(), bits);
  }
}

/// candidate < best ? candidate : best, so that neither zero displaces the other.
template <class V>
HWY_INLINE V improve(V best, V candidate) {
  // x86 defines its minimum by that very expression.
  if constexpr (HWY_TARGET <= HWY_SSSE3 || std::is_integral_v<hn::TFromV<V>>) {
    return hn::Min(candidate, best);
  } else {
    return hn::IfThenElse(hn::Lt(candidate, best), candidate, best);
  }
}

/// The machine's own sums. Integer lanes are unsigned with a clear top bit, so no sum wraps, and a
/// minimum that starts from kNone ignores every sum with kNone in it.
template <class L>
struct Add {
  using Lane = L;
  static constexpr Lane kNone = std::is_integral_v<Lane> ? std::numeric_limits<Lane>::max() / 2
                                                         : std::numeric_limits<Lane>::infinity();

  static HWY_INLINE Vector<Lane> sum(Vector<Lane> a, Vector<Lane> b) { return hn::Add(a, b); }
};

/// Sums of floating-point numbers without a sign bit, in lanes that compare as integers. More units
/// can do that, which on Zen 4 makes a product of distances 1.4 times as fast.
template <class T>
struct AddAsBits {
  using Lane = hwy::MakeSigned<T>;
  static constexpr Lane kNone = std::bit_cast<Lane>(kNoPath<T>);

  static HWY_INLINE Vector<Lane> sum(Vector<Lane> a, Vector<Lane> b) {
    return hn::BitCast(Tag<Lane>(), hn::Add(hn::BitCast(Tag<T>(), a), hn::BitCast(Tag<T>(), b)));
  }
};

/// join(), lane by lane.
template <class T>
struct Join {
  using Lane = T;
  static constexpr Lane kNone = kNoPath<T>;

  static HWY_INLINE Vector<T> sum(Vector<T> a, Vector<T> b) {
    const Tag<T> tag;
    const Vector<T> far = hn::Set(tag, kTooFar<T>);
    const Vector<T> low = hn::Set(tag, kTooLow<T>);
    const Vector<T> larger = hn::Max(a, b);
    return hn::IfThenElse(hn::Lt(larger, far), clamped_sum(a, b, low, far), larger);
  }

 private:
  static HWY_INLINE Vector<T> clamped_sum(Vector<T> a, Vector<T> b, Vector<T> low, Vector<T> far) {
    if constexpr (std::is_integral_v<T>) {
      const Vector<T> zero = hn::Zero(Tag<T>());
      const Vector<T> most = hn::Sub(far, hn::Max(b, zero));
      const Vector<T> least = hn::Sub(low, hn::Min(b, zero));
      return hn::Add(hn::Max(hn::Min(a, most), least), b);
    } else {
      return hn::Max(hn::Min(hn::Add(a, b), far), low);
    }
  }
};

/// Lanes that hold the lengths themselves.
template <class T, class S>
struct Uncoded {
  using Sum = S;
  using Lane = typename Sum::Lane;
  static constexpr bool kSumsHoldPlaces = false;

  static Lane of_column(T value, int /*place*/) { return std::bit_cast<Lane>(value); }
  static Lane of_row(T value) { return std::bit_cast<Lane>(value); }
  static HWY_INLINE Vector<T> lengths(const Lane* sums) {
    return hn::BitCast(Tag<T>(), hn::Load(Tag<Lane>(), sums));
  }
};

template <class T>
using Plain = Uncoded<T, Add<std::conditional_t<std::is_integral_v<T>, hwy::MakeUnsigned<T>, T>>>;
/// Only AVX-512 has a minimum of 64-bit integers.
template <class T>
using Positive =
    std::conditional_t<std::is_floating_point_v<T> && (sizeof(T) == 4 || HWY_TARGET <= HWY_AVX3),
                       Uncoded<T, AddAsBits<T>>, Plain<T>>;
template <class T>
using Careful = Uncoded<T, Join<T>>;

/// Lanes that hold Codes.
template <class T, class Code>
struct Coded {
  using Sum = Add<Code>;
  using Lane = Code;
  static constexpr bool kSumsHoldPlaces = true;
  static_assert(Sum::kNone == Codes<T>::template kNone<Code>);

  Codes<T> codes;

  Lane of_column(T value, int place) const { return codes.template of_column<Code>(value, place); }
  Lane of_row(T value) const { return codes.template of_row<Code>(value); }

  HWY_INLINE Vector<T> lengths(const Lane* sums) const {
    const Tag<T> tag;
    const Ints<T> sum = load(sums);
    const auto is_path = hn::Lt(sum, hn::Set(IntTag<T>(), Sum::kNone));
    // A mask cannot change its width, so −1 carries "no path" into T.
    const Vector<T> above = from_ints<T>(
        hn::IfThenElse(is_path, hn::ShiftRightSame(sum, codes.shift), hn::Set(IntTag<T>(), -1)));
    return hn::IfThenElse(hn::Lt(above, hn::Zero(tag)), hn::Set(tag, kNoPath<T>),
                          hn::Add(hn::Set(tag, codes.length(0)), above));
  }
  HWY_INLINE Ints<T> places(const Lane* sums) const {
    return hn::And(load(sums), hn::Set(IntTag<T>(), (1 << codes.shift) - 1));
  }

 private:
  static HWY_INLINE Ints<T> load(const Lane* sums) {
    const auto loaded = hn::Load(hn::Rebind<Code, Tag<T>>(), sums);
    if constexpr (sizeof(Code) == 2) {
      return hn::PromoteTo(IntTag<T>(), loaded);
    } else {
      return hn::BitCast(IntTag<T>(), loaded);
    }
  }
};

}  // namespace pivotry::paths::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
