// A team of one thread whose matrices are in registers, which only unrolled loops can index.
#pragma once

#include <cstdint>

#include "batched/team.hpp"

namespace pivotry::batched {

/// A count that is known from its type.
template <int kCount>
struct Fixed {
  __host__ __device__ constexpr explicit Fixed(int /*count*/) {}
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for an int.
  __host__ __device__ constexpr operator int() const { return kCount; }
};

template <int N>
struct Unrolled {
  template <class Count, class Body>
  __device__ __forceinline__ void for_each(Count count, Body body) const {
#pragma unroll
    for (int i = 0; i < count; ++i) body(i);
  }

  template <class Rows, class Columns, class Body>
  __device__ __forceinline__ void for_each(Rows rows, Columns columns, Body body) const {
    for_each(rows, [&](int i) { for_each(columns, [&](int j) { body(i, j); }); });
  }

  template <class Count, class Key>
  [[nodiscard]] __device__ __forceinline__ std::uint64_t largest(Count count, Key key) const {
    std::uint64_t best = 0;
    for_each(count, [&](int i) {
      const std::uint64_t other = key(i);
      best = other > best ? other : best;
    });
    return best;
  }
};

template <int N>
struct OrderOf<Unrolled<N>> {
  using Type = Fixed<N>;
};

}  // namespace pivotry::batched
