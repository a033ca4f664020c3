// Elimination of one matrix of any order by a team, in a workspace. It serves the orders that are
// too large for registers.
#pragma once

#include <cmath>
#include <cstdint>

#include "batched/determinant.hpp"
#include "batched/task.hpp"
#include "batched/team.hpp"

namespace pivotry::batched {

/// The workspace, in entries: the matrix with rows of odd length, which spreads a column over the
/// banks of shared memory, and three vectors.
PIVOTRY_HOST_DEVICE constexpr Index workspace_entries(int order) {
  return Index{order} * ((order | 1) + 3);
}

template <class T, class Team>
class Eliminator {
  using V = arithmetic::Number<T>;
  using Pivot = arithmetic::Pivot<V>;
  using Product = arithmetic::Product<V>;

 public:
  PIVOTRY_HOST_DEVICE Eliminator(const Team& team, int order, V* workspace)
      : team_(team),
        n_(order),
        w_{workspace, order | 1, 1},
        multipliers_(workspace + order * (order | 1)),
        diagonal_(multipliers_ + order),
        pivot_rows_(reinterpret_cast<int*>(diagonal_ + order)) {}

  PIVOTRY_HOST_DEVICE void run(const Task<T>& task, Index item) const {
    const Item<const T> a = task.a[item];
    team_.for_each(n_, n_, [&](int i, int j) { w_(i, j) = arithmetic::to_number(a(i, j)); });
    if (task.operation == Operation::determinant) {
      const Product product = triangulate({}, 0);
      team_.for_each(1, [&](int) { deliver_determinant(task, item, product); });
      return;
    }
    const Item<T> x = task.x[item];
    const int columns = task.x.columns;
    Status status = task.operation == Operation::inverse ? invert(x)
                    : task.operation == Operation::solve ? solve(x, columns)
                                                         : cholesky(x);
    if (status == Status::ok && !is_finite(x, columns)) status = Status::out_of_range;
    if (status != Status::ok) {
      team_.for_each(n_, columns,
                     [&](int i, int j) { put(x(i, j), arithmetic::not_a_number<V>()); });
    }
    team_.for_each(1, [&](int) { task.status[item] = status; });
  }

 private:
  PIVOTRY_HOST_DEVICE static V get(T entry) { return arithmetic::to_number(entry); }
  PIVOTRY_HOST_DEVICE static void put(T& entry, V x) { entry = arithmetic::same_bits<T>(x); }

  template <class U>
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_finite(Item<U> m, int columns) const {
    return team_.largest(n_ * columns, [&](int e) {
      return arithmetic::size_key(arithmetic::to_number(m(e / columns, e % columns)));
    }) < arithmetic::Format<arithmetic::Real<T>>::kInfiniteKey;
  }

  // Brings the largest entry of column k, from row k down, to row k, and returns the row it was in.
  [[nodiscard]] PIVOTRY_HOST_DEVICE int choose_pivot(int k) const {
    const std::uint64_t best = team_.largest(n_ - k, [&](int i) {
      return std::uint64_t{arithmetic::size_key(w_(k + i, k))} << 32 | ~static_cast<unsigned>(i);
    });
    const int row = k + static_cast<int>(~static_cast<unsigned>(best));
    if (row != k) team_.for_each(n_, [&](int j) { batched::exchange(w_(k, j), w_(row, j)); });
    return row;
  }

  // Takes [A | B] to [U | L⁻¹·P·B], and returns det A.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Product triangulate(Item<T> b, int sides) const {
    Product product{arithmetic::from_real<V>(1), 0};
    for (int k = 0; k < n_; ++k) {
      const int row = choose_pivot(k);
      const Pivot pivot(w_(k, k));
      product = product.times(as_product(pivot)).normalized();
      if (row != k) product.mantissa = -product.mantissa;

      const int next = k + 1;
      team_.for_each(n_ - next, [&](int i) { multipliers_[i] = pivot.divide(w_(next + i, k)); });
      team_.for_each(n_ - next, n_ - next, [&](int i, int j) {
        V& entry = w_(next + i, next + j);
        entry = arithmetic::minus_product(entry, multipliers_[i], w_(k, next + j));
      });
      if (sides == 0) continue;
      team_.for_each(sides, [&](int j) { batched::exchange(b(k, j), b(row, j)); });
      team_.for_each(n_ - next, sides, [&](int i, int j) {
        T& entry = b(next + i, j);
        put(entry, arithmetic::minus_product(get(entry), multipliers_[i], get(b(k, j))));
      });
    }
    return product;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE Status solve(Item<T> b, int sides) const {
    if (!is_finite(b, sides)) return Status::not_finite;
    const Status status = triangulate(b, sides).status();
    for (int k = n_ - 1; k >= 0; --k) {
      const Pivot pivot(w_(k, k));
      team_.for_each(sides, [&](int j) { put(b(k, j), pivot.divide(get(b(k, j)))); });
      team_.for_each(k, sides, [&](int i, int j) {
        put(b(i, j), arithmetic::minus_product(get(b(i, j)), w_(i, k), get(b(k, j))));
      });
    }
    return status;
  }

  // Row operations take [P·A | I] to [D | Y], with Y in A's place, and A⁻¹ = D⁻¹·Y·P.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Status invert(Item<T> x) const {
    Product product{arithmetic::from_real<V>(1), 0};
    for (int k = 0; k < n_; ++k) {
      const int row = choose_pivot(k);
      team_.for_each(1, [&](int) {
        pivot_rows_[k] = row;
        diagonal_[k] = w_(k, k);
      });
      const Pivot pivot(diagonal_[k]);
      product = product.times(as_product(pivot)).normalized();
      team_.for_each(n_, [&](int i) {
        multipliers_[i] = pivot.divide(w_(i, k));
        w_(i, k) = arithmetic::from_real<V>(i == k ? 1 : 0);
      });
      team_.for_each(n_, n_, [&](int i, int j) {
        if (i != k) w_(i, j) = arithmetic::minus_product(w_(i, j), multipliers_[i], w_(k, j));
      });
    }
    team_.for_each(n_, [&](int i) {
      const Pivot pivot(diagonal_[i]);
      for (int k = n_ - 1; k >= 0; --k) {
        w_(i, k) = pivot.divide(w_(i, k));
        batched::exchange(w_(i, k), w_(i, pivot_rows_[k]));
      }
    });
    team_.for_each(n_, n_, [&](int i, int j) { put(x(i, j), w_(i, j)); });
    return product.status();
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE Status cholesky(Item<T> l) const {
    team_.for_each(n_, n_, [&](int i, int j) {
      if (j >= i) w_(i, j) = arithmetic::from_real<V>(j == i ? arithmetic::real_part(w_(i, i)) : 0);
    });
    if (!is_finite(w_, n_)) return Status::not_finite;
    for (int k = 0; k < n_; ++k) {
      const auto square = arithmetic::real_part(w_(k, k));
      if (!(square > 0)) return Status::not_positive_definite;
      const auto root = std::sqrt(square);
      const auto reciprocal = arithmetic::plain_reciprocal(root);
      team_.for_each(n_, [&](int i) {
        multipliers_[i] = i == k ? arithmetic::from_real<V>(root) : w_(i, k) * reciprocal;
        put(l(i, k), multipliers_[i]);
      });
      const int next = k + 1;
      team_.for_each(n_ - next, n_ - next, [&](int i, int j) {
        if (j > i) return;
        V& entry = w_(next + i, next + j);
        entry = arithmetic::minus_product(entry, multipliers_[next + i],
                                          arithmetic::conjugate(multipliers_[next + j]));
      });
    }
    return Status::ok;
  }

  Team team_;
  int n_;
  Item<V> w_;
  V* multipliers_;
  V* diagonal_;
  int* pivot_rows_;
};

}  // namespace pivotry::batched
