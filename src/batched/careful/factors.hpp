// LU with complete pivoting in double precision, of a matrix scaled to near its least condition
// number, for a team. Its pivots do not grow, and its verdict does not depend on A's units.
#pragma once

#include <cstddef>
#include <cstdint>

#include "batched/careful/matching.hpp"
#include "batched/team.hpp"
#include "core/criteria.hpp"

namespace pivotry::batched {

/// A true division where it is cheap, so that what is exact stays so.
template <class W>
PIVOTRY_HOST_DEVICE W divide(W x, W pivot) {
  if constexpr (core::kIsComplex<W>) {
    return core::multiply(x, core::reciprocal_or_zero(pivot));
  } else {
    return x / pivot;
  }
}

/// P·Â·Q = L·U for Â = R·A·C. W is double or its complex type.
template <class W, class Team>
class CompleteLu {
 public:
  /// Three matrices, one of them with two more columns, and ten vectors.
  [[nodiscard]] PIVOTRY_HOST_DEVICE static std::size_t workspace_bytes(int order) {
    const auto n = static_cast<std::size_t>(order);
    return n * ((3 * n + 2) * sizeof(W) + 2 * sizeof(double) + 8 * sizeof(int));
  }

  /// Copies `a`, whose entries must be finite.
  template <class T>
  PIVOTRY_HOST_DEVICE CompleteLu(const Team& team, int order, Item<const T> a, void* workspace)
      : team_(team),
        n_(order),
        a_{static_cast<W*>(workspace), order, 1},
        lu_{a_.data + order * order, order, 1},
        vectors_(lu_.data + order * order),
        weights_(reinterpret_cast<double*>(vectors_ + order * (order + 2))),
        sums_(weights_ + order),
        row_scales_(reinterpret_cast<int*>(sums_ + order)),
        column_scales_(row_scales_ + order),
        row_order_(column_scales_ + order),
        column_order_(row_order_ + order) {
    team_.for_each(n_, n_, [&](int i, int j) { a_(i, j) = core::convert<W>(a(i, j)); });
  }

  /// Returns false, with no factors, if A's zeros alone make it singular.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool run() {
    const auto exponent = [a = a_](int i, int j) { return core::exponent_of(a(i, j)); };
    if (!Matching(team_, n_, exponent, row_scales_, column_scales_, column_order_ + n_).run())
      return false;
    for (int round = 0;; ++round) {
      eliminate();
      invert();
      if (round == core::kScalingRounds || !rescale()) break;
    }
    measure();
    return true;
  }

  /// 1 / (‖Â‖₁·‖Â⁻¹‖₁), and ‖Â·Â⁻¹ − I‖₁ as computed.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double rcond() const { return rcond_; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double residual() const { return residual_; }

  /// Whether rcond is under `margin` unit roundoffs of T, or the residual proves no digit.
  template <class T>
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_singular(double margin) const {
    return !(rcond_ >= margin * core::kUnitRoundoff<T> && residual_ < 0.5);
  }

  /// det A, as a mantissa that is returned and a power of two.
  [[nodiscard]] PIVOTRY_HOST_DEVICE W determinant(int& exponent) const {
    W mantissa = W(odd_ ? -1 : 1);
    exponent = 0;
    for (int k = 0; k < n_; ++k) {
      mantissa = core::multiply(mantissa, lu_(k, k));
      const int shift = core::exponent_of(mantissa);
      mantissa = shifted(mantissa, -shift);
      exponent += shift - row_scales_[k] - column_scales_[k];
    }
    return mantissa;
  }

  // The rest is for any one member of the team.

  [[nodiscard]] PIVOTRY_HOST_DEVICE int order() const { return n_; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE W given(int row, int column) const { return a_(row, column); }
  /// The row and the column of pivot k, and the exponents of R and C.
  [[nodiscard]] PIVOTRY_HOST_DEVICE int row(int k) const { return row_order_[k]; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int column(int k) const { return column_order_[k]; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int row_scale(int row) const { return row_scales_[row]; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int column_scale(int j) const { return column_scales_[j]; }
  /// One of n + 2 vectors, which are the caller's after run().
  [[nodiscard]] PIVOTRY_HOST_DEVICE W* vector(int index) const { return vectors_ + index * n_; }

  /// y ← U⁻¹·L⁻¹·y.
  PIVOTRY_HOST_DEVICE void substitute(W* y) const {
    for (int i = 0; i < n_; ++i) y[i] = less_products(y, i, 0, i);
    for (int i = n_ - 1; i >= 0; --i) y[i] = divide(less_products(y, i, i + 1, n_), lu_(i, i));
  }

 private:
  [[nodiscard]] PIVOTRY_HOST_DEVICE W less_products(const W* y, int i, int first, int last) const {
    W sum = y[i];
    for (int k = first; k < last; ++k) sum = core::multiply_add(core::negate(lu_(i, k)), y[k], sum);
    return sum;
  }

  // An entry of P·Â·Q.
  [[nodiscard]] PIVOTRY_HOST_DEVICE W scaled(int i, int j) const {
    return core::times_power_of_two(a_(row(i), column(j)),
                                    row_scales_[row(i)] + column_scales_[column(j)]);
  }

  PIVOTRY_HOST_DEVICE void eliminate() {
    team_.for_each(n_, [&](int k) { row_order_[k] = column_order_[k] = k; });
    team_.for_each(n_, n_, [&](int i, int j) { lu_(i, j) = scaled(i, j); });
    odd_ = false;
    for (int k = 0; k < n_; ++k) {
      choose_pivot(k);
      const int next = k + 1;
      team_.for_each(n_ - next,
                     [&](int i) { lu_(next + i, k) = divide(lu_(next + i, k), lu_(k, k)); });
      team_.for_each(n_ - next, n_ - next, [&](int i, int j) {
        W& entry = lu_(next + i, next + j);
        entry = core::multiply_add(core::negate(lu_(next + i, k)), lu_(k, next + j), entry);
      });
    }
  }

  // Brings the largest entry that is left to (k, k). A zero becomes less than a rounding error, so
  // that there is an inverse to show whether other units would do better.
  PIVOTRY_HOST_DEVICE void choose_pivot(int k) {
    const std::uint64_t best = team_.largest(n_ - k, [&](int i) {
      double largest = 0;
      int place = 0;
      for (int j = 0; j < n_ - k; ++j) {
        const double size = core::magnitude(lu_(k + i, k + j));
        if (size > largest) largest = size, place = j;
      }
      return key_of(largest) >> 32 << 32 | ~static_cast<unsigned>(i * n_ + place);
    });
    const int place = static_cast<int>(~static_cast<unsigned>(best));
    const int pivot_row = k + place / n_;
    const int pivot_column = k + place % n_;
    if ((pivot_row != k) != (pivot_column != k)) odd_ = !odd_;
    team_.for_each(n_, [&](int j) { batched::exchange(lu_(k, j), lu_(pivot_row, j)); });
    team_.for_each(n_, [&](int i) { batched::exchange(lu_(i, k), lu_(i, pivot_column)); });
    team_.for_each(1, [&](int) {
      batched::exchange(row_order_[k], row_order_[pivot_row]);
      batched::exchange(column_order_[k], column_order_[pivot_column]);
      if (core::is_negligible(lu_(k, k))) lu_(k, k) = W(core::kUnitRoundoff<W> / 16);
    });
  }

  // Vector j gets column j of (P·Â·Q)⁻¹.
  PIVOTRY_HOST_DEVICE void invert() const {
    team_.for_each(n_, [&](int j) {
      for (int i = 0; i < n_; ++i) vector(j)[i] = W(i == j ? 1 : 0);
      substitute(vector(j));
    });
  }

  // Row i of |Â⁻¹|·|Â|·weights, after sum_rows().
  [[nodiscard]] PIVOTRY_HOST_DEVICE double sensitivity(int i) const {
    double sum = 0;
    for (int j = 0; j < n_; ++j) sum += core::magnitude(vector(j)[i]) * sums_[j];
    return sum;
  }

  PIVOTRY_HOST_DEVICE void sum_rows() const {
    team_.for_each(n_, [&](int i) {
      sums_[i] = 0;
      for (int j = 0; j < n_; ++j) sums_[i] += core::magnitude(scaled(i, j)) * weights_[j];
    });
  }

  // One step towards Bauer's scaling, which core/criteria.hpp describes, if that is worth taking.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool rescale() const {
    team_.for_each(n_, [&](int j) { weights_[j] = 1; });
    sum_rows();
    const double before = worst(team_, n_, [&](int i) { return weights_[i] = sensitivity(i); });
    if (!std::isfinite(before)) return false;
    sum_rows();
    const double after = worst(team_, n_, [&](int i) { return sensitivity(i) / weights_[i]; });
    if (!(before > core::kWorthRescaling * after)) return false;
    team_.for_each(n_, [&](int k) {
      column_scales_[column(k)] += core::exponent_of(weights_[k]);
      row_scales_[row(k)] -= core::exponent_of(sums_[k]);
    });
    return true;
  }

  PIVOTRY_HOST_DEVICE void measure() {
    const auto one_norm = [&](auto entry) {
      return worst(team_, n_, [&](int j) {
        double sum = 0;
        for (int i = 0; i < n_; ++i) sum += std::sqrt(core::squared_modulus(entry(i, j)));
        return sum;
      });
    };
    const double condition = one_norm([&](int i, int j) { return scaled(i, j); }) *
                             one_norm([&](int i, int j) { return vector(j)[i]; });
    rcond_ = condition > 1 ? 1 / condition : condition <= 1 ? 1 : 0;
    residual_ = one_norm([&](int i, int j) {
      W sum = W(i == j ? -1 : 0);
      for (int k = 0; k < n_; ++k) sum = core::multiply_add(scaled(i, k), vector(j)[k], sum);
      return sum;
    });
  }

  Team team_;
  int n_;
  Item<W> a_;
  Item<W> lu_;
  W* vectors_;
  double* weights_;
  double* sums_;
  int* row_scales_;
  int* column_scales_;
  int* row_order_;
  int* column_order_;
  bool odd_ = false;
  double rcond_ = 0;
  double residual_ = 0;
};

}  // namespace pivotry::batched
