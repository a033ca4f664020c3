// A scaled matrix's rows, and the sums along its rows or its columns. Their order is fixed,
// whichever lines a call takes.
#if defined(PIVOTRY_DENSE_CPU_SUMS) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_SUMS
#undef PIVOTRY_DENSE_CPU_SUMS
#else
#define PIVOTRY_DENSE_CPU_SUMS
#endif

#include "dense/cpu/kernels.hpp"
#include "dense/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

inline bool scale_row(const Reals& a, Index row, const double* from, double* to) {
  const double* const column_factors = a.column_factors;
  const Vector row_factor = broadcast(a.row_factors[row]);
  Vector nans = hn::Zero(Tag());
  for_each_vector(0, a.stored.columns, [&](Index j, auto piece) HWY_ATTR {
    const Vector v =
        hn::Mul(piece.load(from + j), hn::Mul(row_factor, piece.load(column_factors + j)));
    piece.store(v, to + j);
    nans = hn::Or(nans, hn::Mul(v, hn::Zero(Tag())));
  });
  return hn::AllTrue(Tag(), hn::Eq(nans, hn::Zero(Tag())));
}

template <Sums kKind, int kEach>
struct Totals {
  static constexpr int kCount = count_of(kKind, kEach);

  template <class Weight>
  HWY_INLINE void add(Vector v, Weight weight) {
    if constexpr (kKind == Sums::largest) {
      sums[0] = hn::Max(sums[0], hn::Abs(v));
      sums[1] = hn::MulAdd(v, hn::Zero(Tag()), sums[1]);
    } else if constexpr (kKind == Sums::moduli) {
      const Vector squares = hn::Mul(v, v);
      sums[0] = hn::Add(sums[0],
                        kEach == 1 ? hn::Abs(v) : hn::Sqrt(hn::Add(squares, swap_parts(squares))));
    } else {
      HWY_UNROLL(8)
      for (int k = 0; k < kCount; ++k) {
        const bool takes_size = kKind == Sums::residual && k == kEach;
        sums[k] = hn::MulAdd(takes_size ? hn::Abs(v) : v, weight(k), sums[k]);
      }
    }
  }

  Vector sums[kCount];
};

// Where line i's part of the triangle ends, if it is on the left, and otherwise where it starts.
inline Index edge_of(core::Triangle triangle, bool is_on_left, Index i) {
  return i + int{is_on_left != core::is_unit(triangle)};
}

template <Sums kKind, int kEach>
HWY_NOINLINE void sum_rows(const Summation& job, core::Range rows) {
  const core::Block<const double> a = job.a.stored;
  const core::Block<const double> weights = job.weights;
  const double* const column_factors = job.a.column_factors;
  for (Index i = rows.first; i < rows.last; ++i) {
    Totals<kKind, kEach> totals;
    for (Vector& sum : totals.sums) sum = hn::Zero(Tag());
    const Vector row_factor = broadcast(job.a.row_factors[i]);
    core::Range within{0, a.columns};
    if (job.triangle) {
      const bool is_on_left = !core::is_upper(*job.triangle);
      (is_on_left ? within.last : within.first) = kEach * edge_of(*job.triangle, is_on_left, i);
    }
    for_each_vector(within.first, within.last, [&](Index j, auto piece) HWY_ATTR {
      const Vector factor = hn::Mul(row_factor, piece.load(column_factors + j));
      totals.add(hn::Mul(piece.load(&a(i, j)), factor),
                 [&](int k) HWY_ATTR { return piece.load(&weights(k, j)); });
    });
    HWY_UNROLL(8)
    for (int k = 0; k < totals.kCount; ++k) {
      const bool is_largest = kKind == Sums::largest && k == 0;
      const std::complex<double> pair =
          is_largest ? fold<true>(totals.sums[k]) : fold(totals.sums[k]);
      if constexpr (kEach == 2) {
        job.sums(k, 2 * i) = pair.real();
        job.sums(k, 2 * i + 1) = pair.imag();
      } else {
        job.sums(k, i) =
            is_largest ? std::max(pair.real(), pair.imag()) : pair.real() + pair.imag();
      }
    }
  }
}

// A few rows at a time, so that the sums stay in registers and the matrix is read in its order.
template <Sums kKind, int kEach>
HWY_NOINLINE void sum_columns(const Summation& job, core::Range columns) {
  constexpr Index kRows = 8;
  const core::Block<const double> a = job.a.stored;
  const core::Block<const double> weights = job.weights;
  const core::Block<double> sums = job.sums;
  const double* const row_factors = job.a.row_factors;
  const bool is_part = (kKind == Sums::probes || kKind == Sums::residual) && job.triangle;
  const core::Triangle triangle = job.triangle.value_or(core::Triangle::upper);
  const bool is_on_left = core::is_upper(triangle);
  for (Index top = 0; top < a.rows; top += kRows) {
    const Index bottom = std::min(top + kRows, a.rows);
    const Index first = std::max(columns.first, is_part && !is_on_left ? top : 0);
    const Index last = std::min(columns.last, is_part && is_on_left ? bottom : columns.last);
    for_each_vector(first * kEach, last * kEach, [&](Index j, auto piece) HWY_ATTR {
      Totals<kKind, kEach> totals;
      HWY_UNROLL(8)
      for (int k = 0; k < totals.kCount; ++k) totals.sums[k] = piece.load(&sums(k, j));
      const Vector column_factor = piece.load(job.a.column_factors + j);
      const bool meets_diagonal = is_part && j < bottom * kEach && j + kLanes > top * kEach;
      for (Index i = top; i < bottom; ++i) {
        Vector v = hn::Mul(piece.load(&a(i, j)), hn::Mul(column_factor, broadcast(row_factors[i])));
        if (meets_diagonal) {
          const Index edge = edge_of(triangle, is_on_left, i) * kEach;
          const auto is_left = hn::FirstN(Tag(), std::clamp<Index>(edge - j, 0, kLanes));
          v = is_on_left ? hn::IfThenElseZero(is_left, v) : hn::IfThenZeroElse(is_left, v);
        }
        totals.add(v, [&](int k) HWY_ATTR {
          return kEach == 1 ? broadcast(weights(k, i)) : hn::LoadDup128(Tag(), &weights(k, 2 * i));
        });
      }
      HWY_UNROLL(8)
      for (int k = 0; k < totals.kCount; ++k) piece.store(totals.sums[k], &sums(k, j));
    });
  }
}

template <Sums kKind, int kEach>
void sum_lines(const Summation& job, core::Range lines) {
  job.is_transposed ? sum_columns<kKind, kEach>(job, lines) : sum_rows<kKind, kEach>(job, lines);
}

template <int kEach>
void sum(const Summation& job, core::Range lines) {
  switch (job.kind) {
    case Sums::largest:
      return sum_lines<Sums::largest, kEach>(job, lines);
    case Sums::moduli:
      return sum_lines<Sums::moduli, kEach>(job, lines);
    case Sums::probes:
      return sum_lines<Sums::probes, kEach>(job, lines);
    case Sums::residual:
      return sum_lines<Sums::residual, kEach>(job, lines);
  }
}

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
