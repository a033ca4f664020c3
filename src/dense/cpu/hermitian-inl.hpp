// Elimination in Cholesky's form, a band of four rows at a time. A band takes many rows above it at
// once, so its sums stay in registers. A group of bands shares each strip of the rows above the
// group while it is in the cache.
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

inline constexpr Index kGroupRows = 64;
// As many as the registers hold for each row of a band.
inline constexpr int kBandVectors = kLanes == 8 ? 4 : 2;

/// Rows `top` to `top + kRows` of a block, of which each is worked on from the start of the vector
/// that holds the band's first pivot.
template <int kRows, class T>
class HermitianBand {
 public:
  /// Subtracts the rows above its group from a strip of reals. Their multipliers are in place.
  HWY_INLINE static void update(core::Block<T> a, Index top, core::Range strip) {
    const HermitianBand band(a, top, nullptr);
    band.subtract_rows({0, band.group_}, {std::max(strip.first, band.first_), strip.last},
                       [&](int r, Index k) { return a(top + r, k); });
  }

  /// Finishes a band that has been updated. Its multipliers within the group get their place last.
  HWY_INLINE static void eliminate(core::Block<T> a, Index top, T* reciprocals, T* multipliers) {
    const HermitianBand band(a, top, multipliers);
    for (Index k = band.group_; k < top; ++k) {
      HWY_UNROLL(4)
      for (int r = 0; r < kRows; ++r)
        band.multiplier(r, k) = core::conjugate(a(k, top + r)) * std::real(reciprocals[k]);
    }
    if (top > band.group_) {
      band.subtract_rows({band.group_, top}, {band.first_, band.last_},
                         [&](int r, Index k) { return band.multiplier(r, k); });
    }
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
      for (Index k = band.group_; k < top + r; ++k) a(top + r, k) = band.multiplier(r, k);
      a(top + r, top + r) = pivots[r];
    }
  }

 private:
  HermitianBand(core::Block<T> a, Index top, T* multipliers)
      : a_(a),
        top_(top),
        group_(top / kGroupRows * kGroupRows),
        first_(top * kParts<T> / kLanes * kLanes),
        last_(a.columns * kParts<T>),
        multipliers_(multipliers) {}

  [[nodiscard]] T& multiplier(int row, Index k) const {
    return multipliers_[(k - group_) * kRows + row];
  }
  [[nodiscard]] double* reals(Index row) const { return reals_of(&a_(row, 0)); }

  template <class Multiplier>
  HWY_INLINE void subtract_rows(core::Range rows, core::Range part, Multiplier multiple) const {
    Index at = part.first;
    for (; at + kBandVectors * kLanes <= part.last; at += kBandVectors * kLanes)
      subtract_tile<kBandVectors>(rows, at, Whole(), multiple);
    if (kBandVectors > 2 && at + 2 * kLanes <= part.last) {
      subtract_tile<2>(rows, at, Whole(), multiple);
      at += 2 * kLanes;
    }
    if (at >= part.last) return;
    for_each_vector(at, part.last, [&](Index from, auto piece) HWY_ATTR {
      subtract_tile<1>(rows, from, piece, multiple);
    });
  }

  template <int kVectors, class Piece, class Multiplier>
  HWY_INLINE void subtract_tile(core::Range rows, Index at, Piece piece,
                                Multiplier multiple) const {
    // A sum over many rows is made apart, so that its small terms are not rounded to the entry's
    // size.
    const bool is_apart = rows.last <= group_;
    Vector tile[kRows][kVectors];
    HWY_UNROLL(4)
    for (int r = 0; r < kRows; ++r) {
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v)
        tile[r][v] = is_apart ? hn::Zero(Tag()) : piece.load(reals(top_ + r) + at + v * kLanes);
    }
    for (Index k = rows.first; k < rows.last; ++k) {
      Vector known[kVectors];
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) known[v] = piece.load(reals(k) + at + v * kLanes);
      HWY_UNROLL(4)
      for (int r = 0; r < kRows; ++r) {
        const Factor<T> factor(multiple(r, k));
        HWY_UNROLL(4)
        for (int v = 0; v < kVectors; ++v) tile[r][v] = factor.subtract_times(known[v], tile[r][v]);
      }
    }
    HWY_UNROLL(4)
    for (int r = 0; r < kRows; ++r) {
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) {
        double* const to = reals(top_ + r) + at + v * kLanes;
        piece.store(is_apart ? hn::Add(piece.load(to), tile[r][v]) : tile[r][v], to);
      }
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
  Index group_;
  /// In reals.
  Index first_;
  Index last_;
  T* multipliers_;
};

template <class T>
HWY_NOINLINE void update_group(core::Block<T> a, core::Range group, const T* reciprocals) {
  constexpr Index kSquare = 8;
  for (Index first = 0; first < group.first; first += kSquare) {
    for (Index i = group.first; i < group.last; ++i) {
      for (Index k = first; k < first + kSquare; ++k)
        a(i, k) = core::conjugate(a(k, i)) * std::real(reciprocals[k]);
    }
  }
  for (core::Range rest{group.first * kParts<T>, a.columns * kParts<T>}; !rest.empty();) {
    const core::Range strip = rest.head(kBandVectors * kLanes);
    Index top = group.first;
    for (; top + 4 <= group.last; top += 4) HermitianBand<4, T>::update(a, top, strip);
    for (; top < group.last; ++top) HermitianBand<1, T>::update(a, top, strip);
    rest.first = strip.last;
  }
}

/// Columns beyond the square are right-hand sides, which become L⁻¹ times themselves.
template <class T>
void eliminate_hermitian(core::Block<T> a, T* reciprocals) {
  double room[4 * kGroupRows * kParts<T>];  // Complex numbers would be zeroed.
  T* const multipliers = reinterpret_cast<T*>(room);
  for (Index top = 0; top < a.rows;) {
    const core::Range group = core::Range{top, a.rows}.head(kGroupRows);
    if (top > 0) update_group(a, group, reciprocals);
    for (; top + 4 <= group.last; top += 4)
      HermitianBand<4, T>::eliminate(a, top, reciprocals, multipliers);
    for (; top < group.last; ++top)
      HermitianBand<1, T>::eliminate(a, top, reciprocals, multipliers);
  }
}

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
