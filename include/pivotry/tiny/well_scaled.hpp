// Whether partial pivoting in plain arithmetic suits a matrix, from the sizes of its entries alone.
//
// It changes each entry by about u times the largest in its column. That is harmless if the entries
// of each column are alike, since each then changes by little of itself. It is also harmless if
// some matching has entries nearly the largest of their columns, since A is then nearly scaled as
// extended_elimination.hpp would have it. Equal norms of the rows show neither: in
// [2 1 1; 1 δ δ; 1 δ −δ] the first step loses every δ.
//
// In the second case a zero of A can change too. So in each row of A·x = b the error is small only
// beside the largest xⱼ, while that row's own terms may hold only the least.
#pragma once

#include "pivotry/tiny/matrix.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

/// "Alike" and "nearly" mean within a factor 2^kSlack.
template <class V>
inline constexpr int kSlack = sizeof(Real<V>) == 4 ? 7 : 10;

/// A margin is what is left of that factor, in the units of log_size(). Entries of a solution that
/// differ by no more leave it a small residual in every row. These are the two extremes.
inline constexpr int kNoMargin = -1;
inline constexpr int kAnyMargin = kIntMax;

/// Sizes within a factor 2^kModerate of 1 leave room for a quotient of two, and for its digits.
template <class V>
inline constexpr int kModerate = (Format<Real<V>>::kBias + 1) / 8 * 3;

/// What a factor 2 adds to log_size().
template <class V>
inline constexpr int kBinade = static_cast<int>(Format<Real<V>>::kNormalKey / 2);

/// Half the size key: a logarithm of |x| in fixed point, with infinity and NaN on top.
template <class V>
PIVOTRY_TINY_INLINE int log_size(V x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (!kIsReal<V>) {
    // Taken as floats, the parts' leading words need one instruction instead of three.
    const auto word = [](Real<V> part) {
      if constexpr (sizeof part == 4) {
        return part;
      } else {
        return __int_as_float(__double2hiint(part));
      }
    };
    float larger;
    asm("{ .reg .f32 a, b; abs.f32 a, %1; abs.f32 b, %2; max.NaN.f32 %0, a, b; }"
        : "=f"(larger)
        : "f"(word(x.re)), "f"(word(x.im)));
    return __float_as_int(larger);
  }
#endif
  return static_cast<int>(size_key(x) >> 1);
}

/// Whether a number with this log_size() lies within a factor 2^kReach of 1.
template <int kReach, class V>
PIVOTRY_TINY_INLINE bool is_within(int size) {
  constexpr int kLeast = (Format<Real<V>>::kBias - kReach) * kBinade<V>;
  return static_cast<std::uint32_t>(size - kLeast) < 2U * kReach * kBinade<V>;
}

/// The least and the greatest of some log_size()s.
struct SizeRange {
  PIVOTRY_TINY_INLINE void include(int size) {
    least = size < least ? size : least;
    greatest = size > greatest ? size : greatest;
  }
  [[nodiscard]] PIVOTRY_TINY_INLINE int width() const { return greatest - least; }

  int least = kIntMax;
  int greatest = 0;
};

/// The greatest log_size() of A's entries. It goes by columns, so that the first pivot's search is
/// free.
template <class V, int kN>
PIVOTRY_TINY_INLINE int largest_size(const Matrix<V, kN>& a) {
  SizeRange all;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int e = 0; e < kN * kN; ++e) all.include(log_size(a.at[e % kN][e / kN]));
  return all.greatest;
}

/// Whether the diagonal is a matching that shows A well scaled for a determinant, even beside the
/// largest entry of all, which must be moderate. This needs no least entry, so it is the cheapest
/// test.
template <int kReach, class V, int kN>
PIVOTRY_TINY_INLINE bool has_large_diagonal(const Matrix<V, kN>& a) {
  constexpr int kShift = 3;  // So that a sum of eight fits.
  constexpr int kAllowed = (kSlack<V> + 1) * kBinade<V> / (1 << kShift);
  const int largest = largest_size(a);
  int deficit = kN * (largest >> kShift);
  PIVOTRY_TINY_UNROLL
  for (int k = 0; k < kN; ++k) deficit -= log_size(a.at[k][k]) >> kShift;
  return is_within<kReach, V>(largest) & (deficit <= kAllowed);
}

/// The least total of any matching within the three middle diagonals.
template <int kN>
PIVOTRY_TINY_INLINE int tridiagonal_deficit(const int (&deficits)[kN][kN]) {
  int before = 0;
  int total = deficits[0][0];
  PIVOTRY_TINY_UNROLL
  for (int k = 1; k < kN; ++k) {
    const int straight = total + deficits[k][k];
    const int crossed = before + deficits[k][k - 1] + deficits[k - 1][k];
    before = total;
    total = straight < crossed ? straight : crossed;
  }
  return total;
}

/// The mark of row i in the low byte of a deficit.
template <int kN>
PIVOTRY_TINY_INLINE int row_mark(int i) {
  return kIsSmall<kN> ? 1 << i : i;
}

/// The total of a greedy matching, in which each column from the first or from the last on takes
/// its least deficit among the rows left. A deficit must have its row's mark.
template <bool kBackward, int kN>
PIVOTRY_TINY_INLINE int greedy_deficit(const int (&deficits)[kN][kN]) {
  int total = 0;
  int taken = 0;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int step = 0; step < kN; ++step) {
    int least = kIntMax;
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) {
      const int deficit = deficits[i][kBackward ? kN - 1 - step : step];
      if ((taken >> i & 1) == 0 && deficit < least) least = deficit;
    }
    taken |= kIsSmall<kN> ? least : 1 << (least & 0xff);
    total += least;
  }
  return total;
}

/// Seeks a matching whose entries fall short of their columns' largest by factors whose product is
/// within the margin `allowed`, and returns what is left of that. A factor 2 in each is normal, and
/// is not counted.
template <class V, int kN>
PIVOTRY_TINY_INLINE int matching_margin(const int (&sizes)[kN][kN], const SizeRange (&columns)[kN],
                                        int allowed) {
  constexpr int kShift = kIsSmall<kN> ? 3 : 4;  // So that a sum of N fits.
  int deficits[kN][kN];
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int e = 0; e < kN * kN; ++e) {
    const int i = e / kN;
    const int j = e % kN;
    const int deficit = columns[j].greatest - kBinade<V> - sizes[i][j];
    deficits[i][j] = ((deficit > 0 ? deficit : 0) >> kShift & ~0xff) | row_mark<kN>(i);
  }
  allowed >>= kShift;
  int total = tridiagonal_deficit(deficits);
  if (total > allowed) total = greedy_deficit<false>(deficits);
  if (total > allowed) total = greedy_deficit<true>(deficits);
  return total > allowed ? kNoMargin : (allowed - total) << kShift;
}

/// kNoMargin unless A is well scaled. The largest entry of each column must also lie within a
/// factor 2^kReach of 1. With kSolving a matching counts only as far as those entries are alike:
/// the errors that it allows are small beside the largest term aᵢⱼ·xⱼ, and must be so beside the
/// largest xⱼ.
template <bool kSolving, int kReach, class V, int kN>
PIVOTRY_TINY_INLINE int scaling_margin(const Matrix<V, kN>& a) {
  constexpr int kAllowed = kSlack<V> * kBinade<V>;
  int sizes[kN][kN];
  SizeRange all;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int e = 0; e < kN * kN; ++e) {
    sizes[e / kN][e % kN] = log_size(a.at[e / kN][e % kN]);
    all.include(sizes[e / kN][e % kN]);
  }
  if (!PIVOTRY_TINY_RARELY((all.width() > kAllowed) | !(is_within<kReach, V>(all.greatest)))) {
    return kAnyMargin;
  }

  SizeRange columns[kN];
  SizeRange maxima;
  bool alike = true;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = 0; j < kN; ++j) {
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) columns[j].include(sizes[i][j]);
    maxima.include(columns[j].greatest);
    alike &= columns[j].width() <= kAllowed;
  }
  if (!is_within<kReach, V>(maxima.least) || !is_within<kReach, V>(maxima.greatest))
    return kNoMargin;
  if (alike) return kAnyMargin;
  return matching_margin<V>(sizes, columns, kAllowed - (kSolving ? maxima.width() : 0));
}

/// Whether the entries of each column of X differ by no more than the margin.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE bool has_columns_within(int margin, const Matrix<V, kN, kColumns>& x) {
  bool within = true;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = 0; j < kColumns; ++j) {
    SizeRange column;
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) column.include(log_size(x.at[i][j]));
    within &= column.width() <= margin;
  }
  return within;
}

/// Whether the largest entry of each column of B is moderate, or 0.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE bool has_moderate_columns(const Matrix<V, kN, kColumns>& b) {
  bool moderate = true;
  PIVOTRY_TINY_UNROLL_SMALL(kN)
  for (int j = 0; j < kColumns; ++j) {
    SizeRange column;
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) column.include(log_size(b.at[i][j]));
    if (PIVOTRY_TINY_RARELY((!is_within<kModerate<V>, V>(column.greatest)))) {
      PIVOTRY_TINY_UNROLL
      for (int i = 0; i < kN; ++i) moderate &= is_zero(b.at[i][j]);
    }
  }
  return moderate;
}

}  // namespace pivotry::tiny::detail
