// The entry-by-entry passes over Hermitian matrices and over factors, for both back ends. Each is
// called once for every entry of its first block.
#pragma once

#include "core/block.hpp"
#include "core/scalar.hpp"

namespace pivotry::dense {

/// L₂₁ = U₁₂ᴴ·D⁻¹.
template <class T>
struct MirrorMultipliers {
  core::Block<T> to;
  core::Block<const T> from;
  const T* reciprocals;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    to(i, j) = core::times_real(core::conjugate(from(j, i)), core::real_part(reciprocals[j]));
  }
};

/// Zeros, but for the diagonal that ends at the bottom right.
template <class T>
struct SetDiagonal {
  core::Block<T> to;
  const T* diagonal;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    to(i, j) = to.rows - i == to.columns - j ? diagonal[j] : T(0);
  }
};

/// Fills one triangle from the other, and makes the diagonal real.
template <class T>
struct MakeHermitian {
  core::Block<T> to;
  bool keeps_upper;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    if (i == j) {
      to(i, i) = T(core::real_part(to(i, i)));
    } else if ((i > j) == keeps_upper) {
      to(i, j) = core::conjugate(to(j, i));
    }
  }
};

/// Sets *differs to 1 unless the matrix is exactly Hermitian, with finite entries.
template <class T>
struct FindAsymmetry {
  core::Block<const T> to;
  int* differs;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    if (i <= j &&
        core::magnitude(core::add(to(i, j), core::negate(core::conjugate(to(j, i))))) != 0)
      *differs = 1;
  }
};

/// From S·A·S = L·U with U = D·Lᴴ, the factor D^(−½)·U·S⁻¹ of A or its mirror image S⁻¹·L·D^½.
template <class T>
struct TakeCholeskyFactor {
  core::Block<T> to;
  core::Block<const T> lu;
  bool is_upper;
  /// The diagonals of D^½, of the power of D that the triangle takes, and of S⁻¹.
  const core::Real<T>* roots;
  const core::Real<T>* inner;
  const core::Real<T>* outer;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    if (i == j) {
      to(i, i) = T(roots[i] * outer[i]);
    } else if ((i < j) == is_upper) {
      to(i, j) =
          core::times_real(core::times_real(lu(i, j), inner[i < j ? i : j]), outer[i < j ? j : i]);
    } else {
      to(i, j) = T(0);
    }
  }
};

/// From P·R·A·C = L·U, the factors of P·A, in place. `rows` has R's exponents in the order of P·A.
template <class T>
struct TakeLuFactors {
  core::Block<T> to;
  const int* rows;
  const int* columns;
  /// Set to 1 for a row in which an entry overflowed, or lost digits that matter to underflow.
  int* is_lost;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    const int exponent = (j < i ? rows[j] : -columns[j]) - rows[i];
    const T scaled = to(i, j);
    to(i, j) = core::times_power_of_two(scaled, exponent);
    const T loss = core::add(core::times_power_of_two(to(i, j), -exponent), core::negate(scaled));
    if (!(core::magnitude(loss) <= core::kUnitRoundoff<T>)) is_lost[i] = 1;
  }
};

template <class T>
struct Conjugate {
  core::Block<T> to;

  PIVOTRY_HOST_DEVICE void operator()(Index i, Index j) const {
    to(i, j) = core::conjugate(to(i, j));
  }
};

}  // namespace pivotry::dense
