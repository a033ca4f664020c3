// The textbook's LU and Cholesky factors of Â = R·A·C in double precision, by a block. The scales
// are powers of two, so A may be in any units.
#pragma once

#include "batched/careful/factors.hpp"
#include "batched/cuda/teams.cuh"
#include "batched/equilibrated_copy.hpp"
#include "batched/team.hpp"
#include "stack/cuda/callers.cuh"

namespace pivotry::stack::gpu {

/// Each `room` holds the factors, by rows.
template <class T>
class PlainFactors {
  using W = core::Wide<T>;
  using Given = batched::Item<const T>;

 public:
  /// With memory for the exponents of R and C.
  __device__ PlainFactors(int order, int* scales)
      : n_(order), rows_(scales), columns_(scales + order) {}

  __device__ void equilibrate(Given a) const {
    const auto balancing = [&](auto exponent) {
      const int largest = batched::largest_exponent(n_, exponent);
      return largest < core::kZeroExponent / 2 ? 0 : -largest;
    };
    team_.for_each(n_, [&](int i) {
      rows_[i] = balancing([&](int j) { return core::exponent_of(a(i, j)); });
    });
    team_.for_each(n_, [&](int j) {
      columns_[j] = balancing([&](int i) { return core::exponent_of(a(i, j)) + rows_[i]; });
    });
  }

  __device__ void equilibrate_hermitian(Given a) const {
    team_.for_each(n_, [&](int k) {
      const int exponent = core::exponent_of(a(k, k));
      rows_[k] = columns_[k] = exponent == core::kZeroExponent ? 0 : -(exponent >> 1);
    });
  }

  template <class Factors>
  __device__ void take_scales(const Factors& other) const {
    team_.for_each(n_, [&](int k) {
      rows_[k] = other.row_scale(k);
      columns_[k] = other.column_scale(k);
    });
  }

  [[nodiscard]] __device__ W scaled(W entry, int i, int j) const {
    return core::times_power_of_two(entry, rows_[i] + columns_[j]);
  }

  /// Returns false if a pivot is zero, and goes on past it. R's entries move with their rows.
  __device__ bool lu(Given a, W* room, int* exchanges) const {
    const batched::Item<W> m = load(a, room);
    bool has_pivots = true;
    for (int k = 0; k < n_; ++k) {
      const std::uint64_t best = team_.largest(n_ - k, [&](int i) {
        return batched::key_of(core::magnitude(m(k + i, k))) >> 32 << 32 |
               ~static_cast<unsigned>(i);
      });
      const int row = k + static_cast<int>(~static_cast<unsigned>(best));
      team_.for_each(n_, [&](int j) {
        batched::exchange(m(k, j), m(row, j));
        if (j == 0) batched::exchange(rows_[k], rows_[row]);
        if (j == 0 && exchanges != nullptr) exchanges[k] = row;
      });
      if (core::is_negligible(m(k, k))) {
        has_pivots = false;
        continue;
      }
      const int next = k + 1;
      team_.for_each(n_ - next,
                     [&](int i) { m(next + i, k) = batched::divide(m(next + i, k), m(k, k)); });
      team_.for_each(n_ - next, n_ - next, [&](int i, int j) {
        W& entry = m(next + i, next + j);
        entry = core::multiply_add(core::negate(m(next + i, k)), m(k, next + j), entry);
      });
    }
    team_.sync();
    return has_pivots;
  }

  /// Whether U has grown beyond what the backward error's limit allows for.
  [[nodiscard]] __device__ bool have_pivots_grown(const W* room) const {
    return !(batched::worst(team_, n_ * n_, [&](int e) { return core::magnitude(room[e]); }) <=
             30 * n_ * largest_);
  }

  /// Of L or U, in A's units.
  [[nodiscard]] __device__ W lu_entry(const W* room, int i, int j) const {
    return core::times_power_of_two(room[i * n_ + j], (j < i ? rows_[j] : -columns_[j]) - rows_[i]);
  }

  /// Returns whether A is positive definite.
  __device__ bool cholesky(Given a, W* room) const {
    const batched::Item<W> m = load(a, room);
    for (int k = 0; k < n_; ++k) {
      const double root = sqrt(core::real_part(m(k, k)));
      team_.sync();
      if (!(root > 0)) return false;
      team_.for_each(n_ - k, [&](int i) {
        m(k + i, k) = i == 0 ? W(root) : batched::divide(m(k + i, k), W(root));
      });
      const int next = k + 1;
      team_.for_each(n_ - next, n_ - next, [&](int i, int j) {
        W& entry = m(next + i, next + j);
        if (j <= i)
          entry = core::multiply_add(core::negate(m(next + i, k)), core::conjugate(m(next + j, k)),
                                     entry);
      });
    }
    return true;
  }

  /// Of the lower factor, in A's units.
  [[nodiscard]] __device__ W cholesky_entry(const W* room, int i, int j) const {
    return j <= i ? core::times_power_of_two(room[i * n_ + j], -rows_[i]) : W(0);
  }

 private:
  __device__ batched::Item<W> load(Given a, W* room) const {
    const batched::Item<W> m{room, n_, 1};
    team_.for_each(n_, n_, [&](int i, int j) { m(i, j) = scaled(widen(a(i, j)), i, j); });
    largest_ =
        fmax(1.0, batched::worst(team_, n_ * n_, [&](int e) { return core::magnitude(room[e]); }));
    return m;
  }

  batched::gpu::BlockTeam team_;
  int n_;
  int* rows_;
  int* columns_;
  /// The largest size in Â, and at least that of L's entries.
  mutable double largest_ = 1;
};

}  // namespace pivotry::stack::gpu
