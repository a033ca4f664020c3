// The four operations on a group. Each tells which of its lanes held an ordinary matrix.
#if defined(PIVOTRY_BATCHED_CPU_ELIMINATE) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_BATCHED_CPU_ELIMINATE
#undef PIVOTRY_BATCHED_CPU_ELIMINATE
#else
#define PIVOTRY_BATCHED_CPU_ELIMINATE
#endif

#include "batched/cpu/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::batched::cpu::HWY_NAMESPACE {

/// mantissa · 2^exponent, with a mantissa of magnitude in [1, 2).
template <class T>
struct Determinants {
  Numbers<T> mantissa;
  Ints<T> exponent;
  Mask<T> ordinary;
};

template <class T>
HWY_INLINE Determinants<T> determinants(Group<T> a, Prefetcher<T> next) {
  // Each factor has a modulus between 1/√2 and 2, so that even a float holds their product.
  static_assert(kMaxOrder < 120);
  Numbers<T> product = from_reals<T>(broadcast<T>(1));
  Ints<T> exponent = broadcast_int<T>(0);
  Mask<T> ordinary = all_lanes<T>();
  for (Index k = 0; k < a.rows; ++k) {
    const Pivot<T> pivot(a, k);
    next.fetch_share(k);
    if (k + 1 < a.rows) eliminate<Sweep::below>(a, k, pivot);
    const Reals<T> scale = scale_for<T>(pivot.size);
    const Reals<T> signed_scale = hn::IfThenElse(equals<T>(pivot.row, k), scale, hn::Neg(scale));
    product = times(product, times(pivot.value, signed_scale));
    exponent = hn::Add(exponent, exponent_of<T>(pivot.size));
    ordinary = hn::And(ordinary, is_ordinary<T>(pivot.size));
  }
  const Reals<T> size = magnitude(product);
  return {times(product, scale_for<T>(size)), hn::Add(exponent, exponent_of<T>(size)), ordinary};
}

/// Whether the columns from `first` on are finite, and so is the sum of their magnitudes.
template <class T>
HWY_INLINE Mask<T> is_finite(Group<T> a, Index first) {
  Reals<T> total = broadcast<T>(0);
  for (Index i = 0; i < a.rows; ++i) {
    Reals<T> sum = broadcast<T>(0);
    for (Index j = first; j < a.columns; ++j) sum = hn::Add(sum, magnitude(a(i, j)));
    total = hn::Add(total, sum);
  }
  return hn::Le(total, broadcast<T>(std::numeric_limits<core::Real<T>>::max()));
}

/// B ← U⁻¹·B in [U | B], where U has the pivots' reciprocals on its diagonal.
template <class T>
HWY_INLINE void substitute_back(Group<T> a) {
  for (Index k = a.rows - 1; k >= 0; --k) {
    for (Index j = a.rows; j < a.columns; ++j) {
      const Numbers<T> x = a(k, j) = times(a(k, j), a(k, k));
      for (Index i = 0; i < k; ++i) a(i, j) = minus_product(a(i, j), a(i, k), x);
    }
  }
}

/// Takes [A | B] to [U | L⁻¹·P·B], and then B to the solutions.
template <class T>
HWY_NOINLINE LaneSet solve(Group<T> a, Prefetcher<T> next) {
  Mask<T> ordinary = all_lanes<T>();
  for (Index k = 0; k < a.rows; ++k) {
    const Pivot<T> pivot(a, k);
    next.fetch_share(k);
    eliminate<Sweep::below>(a, k, pivot);
    ordinary = hn::And(ordinary, is_ordinary<T>(pivot.size));
  }
  substitute_back(a);
  return to_lane_set<T>(hn::And(ordinary, is_finite(a, a.rows)));
}

/// Exchanges column k with the column that each lane names, which is not to its left.
template <class T>
HWY_INLINE void exchange_columns(Group<T> a, Index k, Ints<T> other) {
  for (Index j = k + 1; j < a.columns; ++j) {
    const Mask<T> here = equals<T>(other, j);
    // With few columns most are named, and the branch would cost more than it saves.
    if (a.columns > kLanes<T> && hn::AllFalse(Tag<T>(), here)) continue;
    for (Index i = 0; i < a.rows; ++i) {
      const Numbers<T> left = a(i, k);
      const Numbers<T> right = a(i, j);
      a(i, k) = select(here, right, left);
      a(i, j) = select(here, left, right);
    }
  }
}

/// Gauss-Jordan in place takes A to (P·A)⁻¹, and A⁻¹ = (P·A)⁻¹·P.
template <class T>
HWY_NOINLINE LaneSet invert(Group<T> a, Prefetcher<T> next) {
  Mask<T> ordinary = all_lanes<T>();
  Ints<T> pivot_rows[kMaxOrder];
  for (Index k = 0; k < a.rows; ++k) {
    const Pivot<T> pivot(a, k);
    next.fetch_share(k);
    eliminate<Sweep::all>(a, k, pivot);
    const Numbers<T> inverse = a(k, k);
    for (Index i = 0; i < a.rows; ++i) {
      a(i, k) = times(a(i, k), broadcast<T>(-1));
      a(k, i) = times(a(k, i), inverse);
    }
    a(k, k) = inverse;
    pivot_rows[k] = pivot.row;
    ordinary = hn::And(ordinary, is_ordinary<T>(pivot.size));
  }
  for (Index k = a.rows - 1; k >= 0; --k) exchange_columns(a, k, pivot_rows[k]);
  return to_lane_set<T>(hn::And(ordinary, is_finite(a, 0)));
}

/// A(i, k) − Σ L(i, j)·conj L(k, j), over j < k.
template <class T>
HWY_INLINE Numbers<T> cholesky_remainder(Group<T> a, Index i, Index k) {
  Numbers<T> sum = a(i, k);
  for (Index j = 0; j < k; ++j) sum = minus_product(sum, a(i, j), conjugate(a(k, j)));
  return sum;
}

/// Every entry of L is squared into a pivot, so ordinary pivots prove that L is finite.
template <class T>
HWY_NOINLINE LaneSet cholesky(Group<T> a, Prefetcher<T> next) {
  Mask<T> ordinary = all_lanes<T>();
  for (Index k = 0; k < a.rows; ++k) {
    const Reals<T> square = cholesky_remainder(a, k, k).part[0];
    const Reals<T> root = hn::Sqrt(square);
    const Reals<T> inverse = hn::Div(broadcast<T>(1), root);
    next.fetch_share(k);
    a(k, k) = from_reals<T>(root);
    for (Index i = k + 1; i < a.rows; ++i) {
      a(i, k) = times(cholesky_remainder(a, i, k), inverse);
      a(k, i) = from_reals<T>(broadcast<T>(0));
    }
    ordinary = hn::And(ordinary, is_ordinary<T>(square));
  }
  return to_lane_set<T>(ordinary);
}

}  // namespace pivotry::batched::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
