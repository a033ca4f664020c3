// Division by a pivot and products of pivots, which never overflow or underflow on the way. Both
// split a number into a power of two and a mantissa, by integer work on its leading 32 bits.
#pragma once

#include "pivotry/tiny/number.hpp"

namespace pivotry::tiny::detail {

template <class R>
struct Format {
  static constexpr int kExponentBits = sizeof(R) == 4 ? 8 : 11;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  /// The keys of the smallest normal number and of infinity. The latter also masks the exponent.
  static constexpr std::uint32_t kNormalKey = std::uint32_t{1} << (32 - kExponentBits);
  static constexpr std::uint32_t kInfiniteKey = ~(kNormalKey - 1);
};

/// The leading bits of |x|, or of the larger part of a complex x. Keys order numbers by size, with
/// infinity and NaN on top, so the search for a pivot cannot pass over them.
template <class V>
PIVOTRY_TINY_INLINE std::uint32_t size_key(V x) {
  if constexpr (std::is_same_v<V, float>) {
    return same_bits<std::uint32_t>(x) << 1;
  } else if constexpr (std::is_same_v<V, double>) {
#ifdef __CUDA_ARCH__
    return static_cast<std::uint32_t>(__double2hiint(x)) << 1;
#else
    return static_cast<std::uint32_t>(same_bits<std::uint64_t>(x) >> 32) << 1;
#endif
  } else {
    const std::uint32_t re = size_key(x.re);
    const std::uint32_t im = size_key(x.im);
    return re > im ? re : im;
  }
}

/// The larger of `key` and the key of x.
template <class V>
PIVOTRY_TINY_INLINE std::uint32_t larger_key(std::uint32_t key, V x) {
  const std::uint32_t other = size_key(x);
  return other > key ? other : key;
}

/// The positive number that has this key.
template <class R>
PIVOTRY_TINY_INLINE R from_key(std::uint32_t key) {
  if constexpr (sizeof(R) == 4) {
    return same_bits<R>(key >> 1);
  } else {
    return same_bits<R>(std::uint64_t{key >> 1} << 32);
  }
}

template <class V>
PIVOTRY_TINY_INLINE bool is_finite_key(std::uint32_t key) {
  return key < Format<Real<V>>::kInfiniteKey;
}

template <class V>
PIVOTRY_TINY_INLINE V not_a_number() {
  const auto nan = from_key<Real<V>>(~std::uint32_t{0});
  if constexpr (kIsReal<V>) {
    return nan;
  } else {
    return {nan, nan};
  }
}

/// One integer instruction for each part, where a selection takes three.
template <class V>
PIVOTRY_TINY_INLINE V negate_if(bool condition, V x) {
  if constexpr (kIsReal<V>) {
    using Bits = std::conditional_t<sizeof(V) == 4, std::uint32_t, std::uint64_t>;
    return same_bits<V>(same_bits<Bits>(x) ^ Bits{condition} << (8 * sizeof(V) - 1));
  } else {
    return {negate_if(condition, x.re), negate_if(condition, x.im)};
  }
}

/// 2^exponent, which must be a normal number.
template <class R>
PIVOTRY_TINY_INLINE R power_of_two(int exponent) {
  return from_key<R>(static_cast<std::uint32_t>(exponent + Format<R>::kBias) *
                     Format<R>::kNormalKey);
}

/// The factor 2^−exponent that takes numbers with this key into [2, 4). It leaves subnormal numbers
/// smaller than that, but normal, and turns infinity into NaN.
template <class R>
struct Scale {
  PIVOTRY_TINY_INLINE explicit Scale(std::uint32_t key) {
    using F = Format<R>;
    const std::uint32_t normal = key > F::kNormalKey ? key : F::kNormalKey;
    factor = from_key<R>(~normal & F::kInfiniteKey);
    exponent = static_cast<int>(normal / F::kNormalKey) - F::kBias - 1;
  }

  R factor;
  int exponent;
};

/// 1/x to an ulp, for x and 1/x normal. On the device it skips the branches of a full division.
template <class R>
PIVOTRY_TINY_INLINE R plain_reciprocal(R x) {
#ifdef __CUDA_ARCH__
  R guess;
  if constexpr (sizeof(R) == 4) {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    return fmaf(guess, fmaf(-x, guess, 1), guess);
  } else {
    // With e = 1 − x·guess, 1/x = guess·(1 + e + e² + …), and e³ is under the roundoff.
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double error = fma(-x, guess, 1.0);
    return fma(guess, fma(error, error, error), guess);
  }
#else
  return 1 / x;
#endif
}

/// The real number that 1/x takes a division by: x itself, or |x|² for a complex x. With
/// kFiniteAtZero it is never 0, so a zero column eliminates nothing and the determinant comes out
/// as 0. The term that makes it so is lost in rounding for any scaled or moderate x.
template <bool kFiniteAtZero, class V>
PIVOTRY_TINY_INLINE Real<V> divisor(V x) {
  const auto floor = power_of_two<Real<V>>(6 - Format<Real<V>>::kBias);
  if constexpr (kIsReal<V>) {
    return kFiniteAtZero ? x + floor : x;
  } else {
    return (kFiniteAtZero ? x.re * x.re + floor : x.re * x.re) + x.im * x.im;
  }
}

/// 1/x, given its divisor.
template <class V>
PIVOTRY_TINY_INLINE V reciprocal([[maybe_unused]] V x, Real<V> divisor) {
  if constexpr (kIsReal<V>) {
    return plain_reciprocal(divisor);
  } else {
    return conjugate(x) * plain_reciprocal(divisor);
  }
}

/// Whether x lies within a factor 2^kReach of 1.
template <int kReach, class V>
PIVOTRY_TINY_INLINE bool is_near_one(V x) {
  using F = Format<Real<V>>;
  return size_key(x) - (F::kBias - kReach) * F::kNormalKey < 2U * kReach * F::kNormalKey;
}

/// A number to divide by: mantissa · 2^scale.exponent.
template <class V, bool kFiniteAtZero = true>
struct Pivot {
  PIVOTRY_TINY_INLINE explicit Pivot(V x)
      : scale(size_key(x)),
        mantissa(x * scale.factor),
        inverse(reciprocal(mantissa, divisor<kFiniteAtZero>(mantissa))) {}

  /// y/x. It is right even where 1/x would overflow, and no step is larger than the quotient by
  /// more than a complex product's √2.
  [[nodiscard]] PIVOTRY_TINY_INLINE V divide(V y) const {
    return y * (scale.factor * Real<V>{0.25}) * (inverse * Real<V>{4});
  }

  Scale<Real<V>> scale;
  V mantissa;
  V inverse;  ///< Of the mantissa.
};

/// A product of pivots, as mantissa · 2^exponent.
template <class V>
struct Product {
  using R = Real<V>;

  /// The number x · 2^exponent.
  [[nodiscard]] PIVOTRY_TINY_INLINE static Product of(V x, int exponent = 0) {
    const Scale<R> scale(size_key(x));
    return {x * scale.factor, exponent + scale.exponent};
  }

  /// The mantissa drifts from [2, 4), but for 32 factors it stays in range if the product does.
  [[nodiscard]] PIVOTRY_TINY_INLINE Product times(Product other) const {
    return {mantissa * other.mantissa, exponent + other.exponent};
  }

  [[nodiscard]] PIVOTRY_TINY_INLINE Product normalized() const { return of(mantissa, exponent); }

  /// The difference, in the units of the larger term.
  [[nodiscard]] PIVOTRY_TINY_INLINE Product minus(Product other) const {
    const bool larger =
        is_zero(other.mantissa) || (!is_zero(mantissa) && exponent > other.exponent);
    const int common = larger ? exponent : other.exponent;
    const auto unit = [common](int own) {
      constexpr int kNegligible = 1 - Format<R>::kBias;
      return power_of_two<R>(own > common                 ? 0
                             : own - common < kNegligible ? kNegligible
                                                          : own - common);
    };
    return of(mantissa * unit(exponent) + -other.mantissa * unit(other.exponent), common);
  }

  /// What the pivots say of their matrix. A NaN or an infinity always ends up in some pivot.
  [[nodiscard]] PIVOTRY_TINY_INLINE Status status() const {
    if (!is_finite_key<V>(size_key(mantissa))) return Status::not_finite;
    return is_zero(mantissa) ? Status::singular : Status::ok;
  }

  /// Rounded to V. The power of two is applied in halves, each of which V can hold. Adding 0 turns
  /// −0 into 0.
  [[nodiscard]] PIVOTRY_TINY_INLINE V value() const {
    if (!PIVOTRY_TINY_RARELY(exponent != 0)) return mantissa;
    constexpr int kLimit = 2 * (Format<R>::kBias - 1);
    const int total = exponent > kLimit ? kLimit : exponent < -kLimit ? -kLimit : exponent;
    const int half = total >> 1;
    return mantissa * power_of_two<R>(half) * power_of_two<R>(total - half) + V{};
  }

  /// The value over its modulus, or 0.
  [[nodiscard]] PIVOTRY_TINY_INLINE V phase() const {
    const V x = normalized().mantissa;
    if (is_zero(x)) return {};
    if constexpr (kIsReal<V>) {
      return x > 0 ? 1 : x < 0 ? -1 : x;
    } else {
      const R size = modulus(x);
      return {x.re / size, x.im / size};
    }
  }

  /// The natural logarithm of the modulus, with the sum formed in Sum.
  template <class Sum = R>
  [[nodiscard]] PIVOTRY_TINY_INLINE Sum log_abs() const {
    constexpr double kLn2 = 0.69314718055994530942;  // NOLINT(modernize-use-std-numbers): C++17.
    // Centred on 1, the mantissa's logarithm cannot cancel against the exponent's.
    const Product scaled = normalized();
    const R size = modulus(scaled.mantissa);
    const int shift = size < static_cast<R>(2.83) ? 1 : 2;
    return static_cast<Sum>(std::log(size * power_of_two<R>(-shift))) +
           static_cast<Sum>(scaled.exponent + shift) * static_cast<Sum>(kLn2);
  }

  V mantissa;
  int exponent;

 private:
  PIVOTRY_TINY_INLINE static R modulus(V x) {
    if constexpr (kIsReal<V>) {
      return std::abs(x);
    } else {
      return std::sqrt(x.re * x.re + x.im * x.im);
    }
  }
};

template <class V, bool kFiniteAtZero>
PIVOTRY_TINY_INLINE Product<V> as_product(const Pivot<V, kFiniteAtZero>& pivot) {
  return {pivot.mantissa, pivot.scale.exponent};
}

}  // namespace pivotry::tiny::detail
