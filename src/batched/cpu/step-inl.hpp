// One step of elimination on a group. Each lane has its own pivot row, so blends exchange rows.
#if defined(PIVOTRY_BATCHED_CPU_STEP) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_BATCHED_CPU_STEP
#undef PIVOTRY_BATCHED_CPU_STEP
#else
#define PIVOTRY_BATCHED_CPU_STEP
#endif

#include <cstdint>

#include "batched/cpu/group-inl.hpp"
#include "batched/cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::batched::cpu::HWY_NAMESPACE {

/// The largest entry of column k, from row k down. A NaN that the search passes over spreads along
/// its row, and so reaches a later pivot.
template <class T>
struct Pivot {
  HWY_INLINE Pivot(Group<T> a, Index k)
      : value(a(k, k)), size(magnitude(value)), row(broadcast_int<T>(k)) {
    for (Index i = k + 1; i < a.rows; ++i) {
      const Numbers<T> entry = a(i, k);
      const Mask<T> larger = hn::Gt(magnitude(entry), size);
      value = select(larger, entry, value);
      size = hn::IfThenElse(larger, magnitude(entry), size);
      row = hn::IfThenElse(hn::RebindMask(IntTag<T>(), larger), broadcast_int<T>(i), row);
    }
  }

  Numbers<T> value;
  Reals<T> size;
  Ints<T> row;
};

/// Which rows a step updates: those below the pivot, as in LU, or all but the pivot's.
enum class Sweep : std::uint8_t { below, all };

/// Exchanges the pivot's row with row k and subtracts multiples of it, in kWidth columns. Column k
/// holds the multipliers, and holds_pivot[i] has the lanes whose pivot is in row i.
template <Sweep kSweep, int kWidth, class T>
HWY_INLINE void update_strip(Group<T> a, Index k, Index first, const Mask<T>* holds_pivot) {
  Numbers<T> displaced[kWidth];
  Numbers<T> pivot_row[kWidth];
  HWY_UNROLL(8)
  for (int j = 0; j < kWidth; ++j) pivot_row[j] = displaced[j] = a(k, first + j);
  for (Index i = k + 1; i < a.rows; ++i) {
    const Mask<T> here = holds_pivot[i];
    HWY_UNROLL(8)
    for (int j = 0; j < kWidth; ++j) pivot_row[j] = select(here, a(i, first + j), pivot_row[j]);
  }
  for (Index i = k + 1; i < a.rows; ++i) {
    const Mask<T> here = holds_pivot[i];
    const Numbers<T> multiplier = a(i, k);
    HWY_UNROLL(8)
    for (int j = 0; j < kWidth; ++j) {
      Numbers<T>& entry = a(i, first + j);
      entry = minus_product(select(here, displaced[j], entry), multiplier, pivot_row[j]);
    }
  }
  for (Index i = 0; kSweep == Sweep::all && i < k; ++i) {
    const Numbers<T> multiplier = a(i, k);
    HWY_UNROLL(8)
    for (int j = 0; j < kWidth; ++j) {
      a(i, first + j) = minus_product(a(i, first + j), multiplier, pivot_row[j]);
    }
  }
  HWY_UNROLL(8)
  for (int j = 0; j < kWidth; ++j) a(k, first + j) = pivot_row[j];
}

/// The two rows of the widest strip fill half of AVX-512's 32 registers, or of 16.
template <class T>
inline constexpr int kWidestStrip = (kLanes<float> == 16 ? 8 : 4) / kParts<T>;

/// Covers the columns with the widest strips, and what is left with narrower ones.
template <Sweep kSweep, class T, int kWidth = kWidestStrip<T>>
HWY_INLINE void update(Group<T> a, Index k, Index first, Index last, const Mask<T>* holds_pivot) {
  for (; first + kWidth <= last; first += kWidth) {
    update_strip<kSweep, kWidth>(a, k, first, holds_pivot);
  }
  if constexpr (kWidth > 1) update<kSweep, T, kWidth / 2>(a, k, first, last, holds_pivot);
}

/// Step k. It leaves the multipliers in column k, with the pivot's reciprocal on the diagonal, and
/// does not scale the pivot's row.
template <Sweep kSweep, class T>
HWY_INLINE void eliminate(Group<T> a, Index k, const Pivot<T>& pivot) {
  const Numbers<T> inverse = reciprocal(pivot.value, pivot.size);
  const Numbers<T> displaced = a(k, k);
  a(k, k) = inverse;
  Mask<T> holds_pivot[kMaxOrder];
  for (Index i = k + 1; i < a.rows; ++i) {
    const Mask<T> here = holds_pivot[i] = equals<T>(pivot.row, i);
    a(i, k) = times(select(here, displaced, a(i, k)), inverse);
  }
  if constexpr (kSweep == Sweep::all) {
    for (Index i = 0; i < k; ++i) a(i, k) = times(a(i, k), inverse);
    update<kSweep>(a, k, 0, k, holds_pivot);
  }
  update<kSweep>(a, k, k + 1, a.columns, holds_pivot);
}

}  // namespace pivotry::batched::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
