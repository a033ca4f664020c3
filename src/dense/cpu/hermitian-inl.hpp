// Elimination in Cholesky's form, a band of four rows at a time. A band takes all the rows above it
// at once, so its sums stay in registers.
#if defined(PIVOTRY_DENSE_CPU_HERMITIAN) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_HERMITIAN
#undef PIVOTRY_DENSE_CPU_HERMITIAN
#else
#define PIVOTRY_DENSE_CPU_HERMITIAN
#endif

#include "dense/cpu/kernels.hpp"
#include "dense/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

/// Rows `top` to `top + kRows` of a block whose rows above are finished. Each is worked on from the
/// start of the vector that holds the band's first pivot, and gets its multipliers last.
template <int kRows, class T>
class HermitianBand {
 public:
  HWY_INLINE static void eliminate(core::Block<T> a, Index top, T* reciprocals, T* multipliers) {
    const HermitianBand band(a, top, multipliers);
    for (Index k = 0; k < top; ++k) {
      HWY_UNROLL(4)
      for (int r = 0; r < kRows; ++r)
        band.multiplier(r, k) = core::conjugate(a(k, top + r)) * std::real(reciprocals[k]);
    }
    if (top > 0) band.subtract_rows_above();
    double pivots[kRows];
    HWY_UNROLL(4)
    for (int k = 0; k < kRows; ++k) {
      const double reciprocal = 1 / (pivots[k] = std::real(a(top + k, top + k)));
      reciprocals[top + k] = reciprocal;
      HWY_UNROLL(4)
      for (int r = k + 1; r < kRows; ++r) {
        band.subtract_row(
            r, k, band.multiplier(r, top + k) = core::conjugate(a(top + k, top + r)) * reciprocal);
      }
    }
    for (int r = 0; r < kRows; ++r) {
      for (Index k = 0; k < top + r; ++k) a(top + r, k) = band.multiplier(r, k);
      a(top + r, top + r) = pivots[r];
    }
  }

 private:
  // As many as the registers hold.
  static constexpr int kMostVectors = kLanes == 8 ? 4 : 2;

  HermitianBand(core::Block<T> a, Index top, T* multipliers)
      : a_(a),
        top_(top),
        first_(top * kParts<T> / kLanes * kLanes),
        last_(a.columns * kParts<T>),
        multipliers_(multipliers) {}

  [[nodiscard]] T& multiplier(int row, Index k) const { return multipliers_[k * kRows + row]; }
  [[nodiscard]] double* reals(Index row) const { return reals_of(&a_(row, 0)); }

  HWY_INLINE void subtract_rows_above() const {
    Index at = first_;
    for (; at + kMostVectors * kLanes <= last_; at += kMostVectors * kLanes)
      subtract_tile<kMostVectors>(at, Whole());
    if (kMostVectors > 2 && at + 2 * kLanes <= last_) {
      subtract_tile<2>(at, Whole());
      at += 2 * kLanes;
    }
    for_each_vector(at, last_,
                    [&](Index from, auto piece) HWY_ATTR { subtract_tile<1>(from, piece); });
  }

  template <int kVectors, class Piece>
  HWY_INLINE void subtract_tile(Index at, Piece piece) const {
    Vector tile[kRows][kVectors];
    HWY_UNROLL(4)
    for (int r = 0; r < kRows; ++r) {
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) tile[r][v] = piece.load(reals(top_ + r) + at + v * kLanes);
    }
    for (Index k = 0; k < top_; ++k) {
      Vector known[kVectors];
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) known[v] = piece.load(reals(k) + at + v * kLanes);
      HWY_UNROLL(4)
      for (int r = 0; r < kRows; ++r) {
        const Factor<T> factor(multiplier(r, k));
        HWY_UNROLL(4)
        for (int v = 0; v < kVectors; ++v) tile[r][v] = factor.subtract_times(known[v], tile[r][v]);
      }
    }
    HWY_UNROLL(4)
    for (int r = 0; r < kRows; ++r) {
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) piece.store(tile[r][v], reals(top_ + r) + at + v * kLanes);
    }
  }

  HWY_INLINE void subtract_row(int row, int known, T multiple) const {
    const Factor<T> factor(multiple);
    double* const to = reals(top_ + row);
    const double* const from = reals(top_ + known);
    for_each_vector(first_, last_, [&](Index at, auto piece) HWY_ATTR {
      piece.store(factor.subtract_times(piece.load(from + at), piece.load(to + at)), to + at);
    });
  }

  core::Block<T> a_;
  Index top_;
  /// In reals.
  Index first_;
  Index last_;
  T* multipliers_;
};

/// Columns beyond the square are right-hand sides, which become L⁻¹ times themselves.
template <class T>
void eliminate_hermitian(core::Block<T> a, T* reciprocals) {
  double room[4 * kMostHermitianLeaf * kParts<T>];  // Complex numbers would be zeroed.
  T* const multipliers = reinterpret_cast<T*>(room);
  Index top = 0;
  for (; top + 4 <= a.rows; top += 4)
    HermitianBand<4, T>::eliminate(a, top, reciprocals, multipliers);
  for (; top < a.rows; ++top) HermitianBand<1, T>::eliminate(a, top, reciprocals, multipliers);
}

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
