// Elimination that is blind to the scales of rows and columns. It works in extended range, and
// takes each pivot from a maximum-product matching of the Schur complement. Some scaling makes the
// matched entries 1 and no other larger (Olschowka and Neumaier, 1996), so each step is one of
// complete pivoting in that scaling, which need not be formed.
#pragma once

#include "pivotry/tiny/assignment.hpp"
#include "pivotry/tiny/extended.hpp"
#include "pivotry/tiny/matrix.hpp"

namespace pivotry::tiny::detail {

/// About 256·log₂|x|, plus a constant. A zero outweighs all else, yet eight of them fit in an int.
template <class V>
PIVOTRY_TINY_INLINE int matching_weight(Extended<V> x) {
  if (is_zero(x.mantissa)) return -(1 << 27);
  return 256 * x.exponent +
         static_cast<int>(size_key(x.mantissa) / (Format<Real<V>>::kNormalKey / 256));
}

/// The row that a maximum-product matching of the block from (k, k) on gives to column k, by
/// dynamic programming over the sets of rows. Its entry is 0 only if the whole column is.
template <class V, int kN, IfSmall<kN> = 0>
PIVOTRY_TINY_OUTLINE int matched_row(const ExtendedLu<V, kN>& a, int k) {
  constexpr int kNone = -(1 << 30) - 1;
  const int order = kN - k;
  int weights[kN][kN];
  PIVOTRY_TINY_ROLLED
  for (int i = 0; i < order; ++i) {
    PIVOTRY_TINY_ROLLED
    for (int j = 0; j < order; ++j) weights[j][i] = matching_weight(a(k + i, k + j));
  }

  // best[S] is the greatest weight of a matching of the rows S to the last |S| columns.
  int best[1 << kN];
  best[0] = 0;
  const int all = (1 << order) - 1;
  PIVOTRY_TINY_ROLLED
  for (int rows = 1; rows < all; ++rows) {
    int column = order;
    for (int rest = rows; rest != 0; rest &= rest - 1) --column;
    int greatest = kNone;
    PIVOTRY_TINY_UNROLL
    for (int i = 0; i < kN; ++i) {
      if ((rows >> i & 1) == 0) continue;
      const int weight = weights[column][i] + best[rows ^ 1 << i];
      greatest = weight > greatest ? weight : greatest;
    }
    best[rows] = greatest;
  }

  int row = k;
  int greatest = kNone;
  PIVOTRY_TINY_ROLLED
  for (int i = 0; i < order; ++i) {
    const int weight = weights[0][i] + best[all ^ 1 << i];
    if (is_zero(a.plain.lu.at[k + i][k]) || weight <= greatest) continue;
    greatest = weight;
    row = k + i;
  }
  return row;
}

/// The same where the sets of rows are too many.
template <class V, int kN, IfLarge<kN> = 0>
PIVOTRY_TINY_OUTLINE int matched_row(const ExtendedLu<V, kN>& a, int k) {
  const auto cost = [&a, k](int i, int j) -> std::int64_t {
    const Extended<V> x = a(k + i, k + j);
    // A zero outweighs all else, and one in column k outweighs all other zeros.
    return is_zero(x.mantissa) ? std::int64_t{1} << (j == 0 ? 40 : 32) : -matching_weight(x);
  };
  return k + Assignment<kN>(kN - k, cost).row_of(0);
}

/// Replaces A, which `lu` holds as its plain entries, by its factors.
template <class V, int kN>
PIVOTRY_TINY_OUTLINE void factor_by_matching(ExtendedLu<V, kN>& lu) {
  if (!is_finite(lu.plain.lu)) {
    seal(lu.plain.lu, Status::not_finite);
    lu.plain.determinant = {not_a_number<V>(), 0};
    return;
  }
  Extended<V> determinant{from_real<V>(1), 0};
  PIVOTRY_TINY_ROLLED
  for (int k = 0; k < kN; ++k) {
    if (const int row = matched_row(lu, k); row != k) {
      lu.plain.exchanges.record(k, row);
      PIVOTRY_TINY_ROLLED
      for (int j = 0; j < kN; ++j) {
        const Extended<V> kept = lu(k, j);
        lu.set(k, j, lu(row, j));
        lu.set(row, j, kept);
      }
    }
    determinant = determinant.times(lu(k, k)).normalized();
    PIVOTRY_TINY_ROLLED
    for (int i = k + 1; i < kN; ++i) {
      if (is_zero(lu.plain.lu.at[i][k])) continue;
      const Extended<V> multiplier = quotient(lu(i, k), lu(k, k));
      lu.set(i, k, multiplier);
      PIVOTRY_TINY_ROLLED
      for (int j = k + 1; j < kN; ++j) lu.set(i, j, less_product(lu(i, j), multiplier, lu(k, j)));
    }
  }
  lu.plain.determinant = {negate_if(lu.plain.exchanges.odd(), determinant.mantissa),
                          determinant.exponent};
}

/// x ← U⁻¹·L⁻¹·x.
template <class V, int kN>
PIVOTRY_TINY_OUTLINE void substitute_column(const ExtendedLu<V, kN>& lu, Extended<V> (&x)[kN]) {
  PIVOTRY_TINY_ROLLED
  for (int i = 1; i < kN; ++i) {
    PIVOTRY_TINY_ROLLED
    for (int k = 0; k < i; ++k) x[i] = less_product(x[i], lu(i, k), x[k]);
  }
  PIVOTRY_TINY_ROLLED
  for (int i = kN - 1; i >= 0; --i) {
    PIVOTRY_TINY_ROLLED
    for (int k = kN - 1; k > i; --k) x[i] = less_product(x[i], lu(i, k), x[k]);
    x[i] = quotient(x[i], lu(i, i));
  }
}

/// x ← a row of U⁻¹·L⁻¹.
template <class V, int kN>
PIVOTRY_TINY_OUTLINE void row_of_inverse(const ExtendedLu<V, kN>& lu, int row,
                                         Extended<V> (&x)[kN]) {
  PIVOTRY_TINY_ROLLED
  for (int j = 0; j < kN; ++j) {
    x[j] = {from_real<V>(j == row ? 1 : 0), 0};
    PIVOTRY_TINY_ROLLED
    for (int k = row; k < j; ++k) x[j] = less_product(x[j], x[k], lu(k, j));
    if (j >= row) x[j] = quotient(x[j], lu(j, j));
  }
  PIVOTRY_TINY_ROLLED
  for (int j = kN - 2; j >= 0; --j) {
    PIVOTRY_TINY_ROLLED
    for (int k = j + 1; k < kN; ++k) x[j] = less_product(x[j], x[k], lu(k, j));
  }
}

/// Iterative refinement of x, the solution for one column of B, until |b − A·x| is within rounding
/// of |A|·|x| + |b| in every row (Skeel, 1980). Fill-in where A has zeros can leave it larger.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_INLINE void refine(const ExtendedLu<V, kN>& lu, const Matrix<V, kN>& a,
                                const Matrix<V, kN, kColumns>& b, int column,
                                Extended<V> (&x)[kN]) {
  constexpr int kSteps = 4;
  constexpr int kBits = sizeof(Real<V>) == 4 ? 22 : 51;
  PIVOTRY_TINY_ROLLED
  for (int step = 0; step < kSteps; ++step) {
    Extended<V> residual[kN];
    bool small = true;
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < kN; ++i) {
      const int row = lu.plain.exchanges.original_row(i);
      residual[i] = Extended<V>::of(b.at[row][column]);
      Magnitude terms = magnitude(residual[i]);
      PIVOTRY_TINY_ROLLED
      for (int j = 0; j < kN; ++j) {
        const auto entry = Extended<V>::of(a.at[row][j]);
        residual[i] = less_product(residual[i], entry, x[j]);
        terms = plus_product(terms, magnitude(entry), magnitude(x[j]));
      }
      const Magnitude size = magnitude(residual[i]);
      small = small && (size.mantissa == 0 || size.exponent <= terms.exponent - kBits);
    }
    if (small) return;
    substitute_column(lu, residual);
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < kN; ++i) x[i] = x[i].minus({-residual[i].mantissa, residual[i].exponent});
  }
}

/// As substitute(). If `a` is not null it is the matrix, and the solutions are refined.
template <class V, int kN, int kColumns>
PIVOTRY_TINY_OUTLINE Status substitute_extended(const ExtendedLu<V, kN>& lu, Status status,
                                                Matrix<V, kN, kColumns>& b,
                                                const Matrix<V, kN>* a = nullptr) {
  if (!is_finite(b)) status = Status::not_finite;
  PIVOTRY_TINY_ROLLED
  for (int j = 0; j < kColumns && status == Status::ok; ++j) {
    Extended<V> x[kN];
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < kN; ++i)
      x[i] = Extended<V>::of(b.at[lu.plain.exchanges.original_row(i)][j]);
    substitute_column(lu, x);
    if (a != nullptr) refine(lu, *a, b, j, x);
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < kN; ++i) b.at[i][j] = x[i].value();
  }
  return seal(b, status);
}

/// As invert().
template <class V, int kN>
PIVOTRY_TINY_OUTLINE Status invert_extended(const ExtendedLu<V, kN>& lu, Status status,
                                            Matrix<V, kN>& inverse) {
  PIVOTRY_TINY_ROLLED
  for (int i = 0; i < kN && status == Status::ok; ++i) {
    Extended<V> x[kN];
    row_of_inverse(lu, i, x);
    PIVOTRY_TINY_ROLLED
    for (int j = 0; j < kN; ++j) inverse.at[i][lu.plain.exchanges.original_row(j)] = x[j].value();
  }
  return seal(inverse, status);
}

/// The factors L·D⁻¹ and D·Lᴴ, for Cholesky's L and its diagonal D.
template <class V, int kN>
PIVOTRY_TINY_OUTLINE ExtendedLu<V, kN> lu_of_cholesky(const Matrix<V, kN>& l) {
  ExtendedLu<V, kN> lu{};
  PIVOTRY_TINY_ROLLED
  for (int k = 0; k < kN; ++k) {
    const auto diagonal = Extended<V>::of(l.at[k][k]);
    PIVOTRY_TINY_ROLLED
    for (int i = k; i < kN; ++i) {
      lu.set(k, i, diagonal.times(Extended<V>::of(conjugate(l.at[i][k]))));
      if (i > k) lu.set(i, k, quotient(Extended<V>::of(l.at[i][k]), diagonal));
    }
  }
  return lu;
}

}  // namespace pivotry::tiny::detail
