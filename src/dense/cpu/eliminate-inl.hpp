// The pieces of elimination and substitution that are too small to repay a call of the BLAS.
#if defined(PIVOTRY_DENSE_CPU_ELIMINATE) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_ELIMINATE
#undef PIVOTRY_DENSE_CPU_ELIMINATE
#else
#define PIVOTRY_DENSE_CPU_ELIMINATE
#endif

#include "dense/cpu/kernels.hpp"
#include "dense/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE Vector magnitudes(Vector v) {
  v = hn::Abs(v);
  return core::kIsComplex<T> ? hn::Add(v, swap_parts(v)) : v;
}

template <class T>
Index index_of_largest(const T* x, Index size) {
  const double* const reals = reals_of(x);
  const Index count = size * kParts<T>;
  Vector largest = hn::Zero(Tag());
  for_each_vector(0, count, [&](Index at, auto piece) HWY_ATTR {
    largest = hn::Max(largest, magnitudes<T>(piece.load(reals + at)));
  });
  largest = hn::MaxOfLanes(Tag(), largest);
  for (Index at = 0; at < count; at += kLanes) {
    const Vector v =
        at + kLanes <= count ? Whole::load(reals + at) : Tail{count - at}.load(reals + at);
    const Index lane = hn::FindFirstTrue(Tag(), hn::Eq(magnitudes<T>(v), largest));
    if (lane >= 0) return std::min((at + lane) / kParts<T>, size - 1);
  }
  return 0;
}

// So many vectors of each row, from `at` on. Lanes of the first that are `kept` stay as they are.
template <int kVectors, class T>
HWY_INLINE void add_multiples_at(core::Block<T> lines, Index at, hn::Mask<Tag> kept, Index own,
                                 T scale, Index first, const T* multiples) {
  const auto update = [&](double* line, int v, Vector old, Vector fresh) HWY_ATTR {
    hn::Store(v == 0 ? hn::IfThenElse(kept, old, fresh) : fresh, Tag(), line + v * kLanes);
  };
  Vector factors[kVectors];
  double* const source = reals_of(&lines(own, 0)) + at;
  HWY_UNROLL(4)
  for (int v = 0; v < kVectors; ++v) {
    const Vector old = hn::Load(Tag(), source + v * kLanes);
    update(source, v, old, factors[v] = Factor<T>(scale).times(old));
  }
  for (Index j = first; j < lines.rows; ++j) {
    if (j == own) continue;
    const Factor<T> multiple(multiples[j]);
    double* const line = reals_of(&lines(j, 0)) + at;
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) {
      const Vector old = hn::Load(Tag(), line + v * kLanes);
      update(line, v, old, multiple.add_times(factors[v], old));
    }
  }
}

// The rows are padded to whole vectors, and what lands in the padding has no meaning.
template <class T>
void add_multiples(core::Block<T> lines, core::Range within, Index own, T scale, Index first,
                   const T* multiples) {
  const Index last = within.last * kParts<T>;
  Index at = within.first * kParts<T> / kLanes * kLanes;
  auto kept = hn::FirstN(Tag(), within.first * kParts<T> - at);
  for (; at + 3 * kLanes < last; at += 4 * kLanes, kept = hn::FirstN(Tag(), 0)) {
    add_multiples_at<4>(lines, at, kept, own, scale, first, multiples);
  }
  if (at + kLanes < last) {
    add_multiples_at<2>(lines, at, kept, own, scale, first, multiples);
    at += 2 * kLanes;
    kept = hn::FirstN(Tag(), 0);
  }
  if (at < last) add_multiples_at<1>(lines, at, kept, own, scale, first, multiples);
}

// kRows rows from `top` on, in kVectors vectors of B from `at` on.
template <int kRows, int kVectors, class T, class Piece>
HWY_INLINE void substitute_tile(core::Block<const T> l, core::Block<T> b, Index top, Index at,
                                Piece piece) {
  const auto place = [&](Index row, int v) { return reals_of(&b(row, 0)) + at + v * kLanes; };
  Vector tile[kRows][kVectors];
  HWY_UNROLL(4)
  for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) tile[r][v] = piece.load(place(top + r, v));
  }
  const auto subtract = [&](int r, Index k, const Vector(&known)[kVectors]) HWY_ATTR {
    const Factor<T> factor(l(top + r, k));
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) tile[r][v] = factor.subtract_times(known[v], tile[r][v]);
  };
  for (Index k = 0; k < top; ++k) {
    Vector known[kVectors];
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) known[v] = piece.load(place(k, v));
    HWY_UNROLL(4)
    for (int r = 0; r < kRows; ++r) subtract(r, k, known);
  }
  HWY_UNROLL(4)
  for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(4)
    for (int k = 0; k < r; ++k) subtract(r, top + k, tile[k]);
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) piece.store(tile[r][v], place(top + r, v));
  }
}

template <int kVectors, class T, class Piece>
HWY_INLINE void substitute_strip(core::Block<const T> l, core::Block<T> b, Index at, Piece piece) {
  Index top = 0;
  for (; top + 4 <= b.rows; top += 4) substitute_tile<4, kVectors>(l, b, top, at, piece);
  for (; top < b.rows; ++top) substitute_tile<1, kVectors>(l, b, top, at, piece);
}

template <class T>
void solve_unit_lower(core::Block<const T> l, core::Block<T> b) {
  const Index last = b.columns * kParts<T>;
  Index at = 0;
  for (; at + 2 * kLanes <= last; at += 2 * kLanes) substitute_strip<2>(l, b, at, Whole());
  for (; at < last; at += kLanes) substitute_strip<1>(l, b, at, Tail{std::min(kLanes, last - at)});
}

/// From the sums of the lanes' products with x, and with x's parts swapped.
template <class T>
HWY_INLINE T dot_of(Vector straight, [[maybe_unused]] Vector crossed) {
  const std::complex<double> pair = fold(straight);
  if constexpr (core::kIsComplex<T>) {
    const std::complex<double> mixed = fold(crossed);
    return {pair.real() - pair.imag(), mixed.real() + mixed.imag()};
  } else {
    return pair.real() + pair.imag();
  }
}

template <int kRows, class T>
HWY_INLINE void subtract_dots(core::Block<const T> a, Index top, const T* x, T* y) {
  Vector straight[kRows];
  Vector crossed[kRows];
  for (int r = 0; r < kRows; ++r) straight[r] = crossed[r] = hn::Zero(Tag());
  for_each_vector(0, a.columns * kParts<T>, [&](Index at, auto piece) HWY_ATTR {
    const Vector known = piece.load(reals_of(x) + at);
    HWY_UNROLL(4)
    for (int r = 0; r < kRows; ++r) {
      const Vector v = piece.load(reals_of(&a(top + r, 0)) + at);
      straight[r] = hn::MulAdd(v, known, straight[r]);
      if constexpr (core::kIsComplex<T>) crossed[r] = hn::MulAdd(v, swap_parts(known), crossed[r]);
    }
  });
  HWY_UNROLL(4)
  for (int r = 0; r < kRows; ++r) y[top + r] -= dot_of<T>(straight[r], crossed[r]);
}

template <class T>
void subtract_product(core::Block<const T> a, const T* x, T* y) {
  Index top = 0;
  for (; top + 4 <= a.rows; top += 4) subtract_dots<4>(a, top, x, y);
  for (; top < a.rows; ++top) subtract_dots<1>(a, top, x, y);
}

// It suits a few rows.
template <class T>
void subtract_transposed_product(core::Block<const T> a, const T* x, T* y) {
  for_each_vector(0, a.columns * kParts<T>, [&](Index at, auto piece) HWY_ATTR {
    Vector sum = piece.load(reals_of(y) + at);
    for (Index i = 0; i < a.rows; ++i) {
      sum = Factor<T>(x[i]).subtract_times(piece.load(reals_of(&a(i, 0)) + at), sum);
    }
    piece.store(sum, reals_of(y) + at);
  });
}

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
