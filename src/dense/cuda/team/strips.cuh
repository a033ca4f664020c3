// What one block does to a strip in registers: eliminate it, or substitute with its triangle. Each
// function ends with the block's barrier, and is not inlined, since it needs every register.
#pragma once

#include "dense/cuda/team/augmented.cuh"

namespace pivotry::dense::team {

struct Pivoting {
  /// By place, what a row's entries are multiplied by when they are compared. Null for ones.
  const double* weights;
  /// Step k exchanged row k with row exchanges[k].
  int* exchanges;
};

/// A thread's rows of a strip, under partial pivoting.
template <class W, int kRows, int kWidth>
class StripRows {
  static constexpr int kEach = Packet<W>::kSize;
  using PivotRow = typename Shared<W>::PivotRow;

 public:
  __device__ __forceinline__ StripRows(const Augmented<W>& m, Indices strip, const double* weights)
      : m_(m), strip_(strip), warps_(warps_for(m, strip)) {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      positions_[r] = strip.first + static_cast<int>(threadIdx.x) * kRows + r;
      places_[r] = m.places()[min(positions_[r], m.order - 1)];
      weights_[r] = weights == nullptr ? 1 : weights[places_[r]];
    }
    for_each_packet([](W* own, W* place, bool is_inside) {
      const Packet<W> packet = is_inside ? Packet<W>::of(place) : Packet<W>{};
#pragma unroll
      for (int e = 0; e < kEach; ++e) own[e] = packet.at[e];
    });
  }

  __device__ static int warps_for(const Augmented<W>& m, Indices strip) {
    return (m.order - strip.first + kRows * kWarpSize - 1) / (kRows * kWarpSize);
  }

  __device__ __forceinline__ void eliminate(int* exchanges) {
    int exchange = 0;
#pragma unroll
    for (int k = 0; k < kWidth; ++k) {
      if (k == strip_.size()) break;
      PivotRow& pivot = Shared<W>::get().search.rows[k % 2];
      choose(k, pivot);
      sync();
      if (threadIdx.x == k) exchange = pivot.position;
      clear(k, pivot);
    }
    if (threadIdx.x < strip_.size()) exchanges[strip_.first + threadIdx.x] = exchange;
  }

  __device__ __forceinline__ void store() {
    for_each_packet([](const W* own, W* place, bool is_inside) {
      Packet<W> packet;
#pragma unroll
      for (int e = 0; e < kEach; ++e) packet.at[e] = own[e];
      if (is_inside) Packet<W>::of(place) = packet;
    });
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      if (positions_[r] < m_.order) m_.places()[positions_[r]] = places_[r];
    }
  }

 private:
  template <class Visit>
  __device__ __forceinline__ void for_each_packet(Visit visit) {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      W* const row = m_.stored(places_[r]) + strip_.first;
#pragma unroll
      for (int j = 0; j < kWidth; j += kEach)
        visit(&rows_[r][j], row + j, positions_[r] < m_.order && j < padded(strip_.size()));
    }
  }

  __device__ void sync() const { warps_ > 1 ? __syncthreads() : __syncwarp(); }

  __device__ __forceinline__ void choose(int k, PivotRow& pivot) const {
    gpu::Key key = 0;
    int best = 0;
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const bool waits = positions_[r] >= strip_.first + k && positions_[r] < m_.order;
      const gpu::Key own = waits ? gpu::key_of(core::magnitude(rows_[r][k]) * weights_[r]) : 0;
      best = own > key ? r : best;
      key = max(key, own);
    }
    const W inverse = reciprocal(best == 0 ? rows_[0][k] : rows_[kRows - 1][k]);
    key = gpu::largest_with_lane(key);
    bool wins = cuda::lane_id() == gpu::lane_of(key);
    if (warps_ > 1) {
      gpu::Key* const keys = Shared<W>::get().search.keys;
      if (wins) keys[cuda::warp_id()] = key & ~gpu::kTieBits;
      sync();
      key = gpu::largest_with_lane(cuda::lane_id() < warps_ ? keys[cuda::lane_id()] : 0);
      wins = wins && cuda::warp_id() == gpu::lane_of(key);
    }
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      if (!wins || best != r) continue;
      pivot.position = positions_[r];
#pragma unroll
      for (int j = k; j < kWidth; ++j) pivot.entries[j] = j == k ? inverse : rows_[r][j];
    }
  }

  __device__ __forceinline__ void clear(int k, const PivotRow& pivot) {
    const int step = strip_.first + k;
    W multipliers[kRows];
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      int& position = positions_[r];
      position = position == pivot.position ? step : position == step ? pivot.position : position;
      multipliers[r] = position > step ? core::multiply(rows_[r][k], pivot.entries[k]) : W(0);
      if (position > step) rows_[r][k] = multipliers[r];
    }
#pragma unroll
    for (int j = k + 1; j < kWidth; ++j) {
#pragma unroll
      for (int r = 0; r < kRows; ++r)
        rows_[r][j] = minus_product(rows_[r][j], multipliers[r], pivot.entries[j]);
    }
  }

  static_assert(kRows <= 2);
  const Augmented<W>& m_;
  Indices strip_;
  int warps_;
  W rows_[kRows][kWidth];
  int positions_[kRows];
  int places_[kRows];
  double weights_[kRows];
};

/// LU of the strip's columns, from its first row down. Those are at most kRows for each thread.
template <int kRows, int kWidth, class W>
__device__ __noinline__ void eliminate_strip(const Augmented<W>& matrix, const Indices strip,
                                             const Pivoting& pivoting) {
  const Augmented<W> m = matrix;
  using Rows = StripRows<W, kRows, kWidth>;
  const int warps = Rows::warps_for(m, strip);
  if (cuda::warp_id() < warps) {
    Rows rows(m, strip, pivoting.weights);
    rows.eliminate(pivoting.exchanges);
    rows.store();
  } else if (warps > 1) {
#pragma unroll 1
    for (int barrier = 0; barrier < 2 * strip.size(); ++barrier) __syncthreads();
  }
  __syncthreads();
}

/// Cholesky's form within the strip's diagonal block, with a column of U in each lane.
template <class W>
__device__ __noinline__ void eliminate_hermitian_strip(const Augmented<W>& matrix,
                                                       const Indices strip) {
  if (cuda::warp_id() == 0) {
    const Augmented<W> m = matrix;
    const int j = cuda::lane_id() % kStripWidth;
    // The second half of the warp repeats the first, and writes L while that writes U.
    const bool writes_lower = cuda::lane_id() >= kStripWidth;
    W* const corner = m.stored(strip.first) + strip.first;
    W column[kStripWidth];
#pragma unroll
    for (int i = 0; i < kStripWidth; ++i)
      column[i] =
          j < strip.size() && i <= j ? *skip(corner + j, i, m.row_bytes) : W(i == j ? 1 : 0);
#pragma unroll
    for (int k = 0; k < kStripWidth; ++k) {
      W* const row = Shared<W>::get().triangle.columns[k];
      if (!writes_lower) row[j] = column[k];
      __syncwarp();
      const double pivot = positive_or_nan(row[k]);
      const W scaled = core::times_real(column[k], reciprocal(pivot));
#pragma unroll
      for (int i = k + 1; i < kStripWidth; ++i)
        column[i] = minus_product(column[i], core::conjugate(row[i]), scaled);
      if (writes_lower) column[k] = core::conjugate(scaled);
      if (j == k) column[k] = W(pivot);
    }
    W* const first = writes_lower ? skip(corner, j, m.row_bytes) : corner + j;
    const int step = writes_lower ? static_cast<int>(sizeof(W)) : m.row_bytes;
#pragma unroll
    for (int k = 0; k < kStripWidth; ++k) {
      if (j < strip.size() && k < (writes_lower ? j : j + 1)) *skip(first, k, step) = column[k];
    }
  }
  __syncthreads();
}

/// With Cholesky's, forward substitution in A's columns also gives L₂₁ = U₁₂ᴴ·D⁻¹.
enum class Sweep : std::uint8_t { forward, cholesky, backward };

/// Brings the strip's diagonal block to shared memory, with zeros for the rows that it lacks.
template <class W>
__device__ __forceinline__ void share_triangle(const Augmented<W>& m, Indices strip) {
  constexpr int kEach = Packet<W>::kSize;
  constexpr int kHalf = kStripWidth / 2;
  auto& triangle = Shared<W>::get().triangle;
  const int i = cuda::lane_id() % kStripWidth;
  const int half = cuda::lane_id() / kStripWidth * kHalf;
  const bool has_row = i < strip.size();
  const int place = m.place(strip.first + (has_row ? i : 0));
  W* const row = m.stored(place) + strip.first;
  const W diagonal = has_row ? row[i] : W(1);
  Packet<W> packets[kHalf / kEach] = {};
#pragma unroll
  for (int k = 0; k < kHalf; k += kEach) {
    if (has_row && half < strip.size()) packets[k / kEach] = Packet<W>::of(row + half + k);
  }
#pragma unroll
  for (int k = 0; k < kHalf; ++k) triangle.columns[half + k][i] = packets[k / kEach].at[k % kEach];
  if (half != 0) return;
  triangle.places[i] = place;
  triangle.reciprocals[i] = reciprocal(diagonal);
}

/// Solves with the strip's triangle of L or of U, with a column in each thread.
template <class W>
__device__ __noinline__ void substitute(const Augmented<W>& matrix, const Indices strip,
                                        const Indices columns, const Sweep sweep) {
  const Augmented<W> m = matrix;
  const auto& triangle = Shared<W>::get().triangle;
  if (cuda::warp_id() == 0) share_triangle(m, strip);
  __syncthreads();

#pragma unroll 1
  for (int j = columns.first + static_cast<int>(threadIdx.x); j < columns.last;
       j += static_cast<int>(blockDim.x)) {
    // A row that the strip lacks reads its first one again, which has no effect.
    const auto entry = [&](int i) -> W& {
      return *skip(m.data + j, triangle.places[i], m.row_bytes);
    };
    W x[kStripWidth];
#pragma unroll
    for (int i = 0; i < kStripWidth; ++i) x[i] = entry(i);
    if (sweep == Sweep::backward) {
#pragma unroll
      for (int k = kStripWidth - 1; k >= 0; --k) {
        x[k] = core::multiply(x[k], triangle.reciprocals[k]);
#pragma unroll
        for (int i = k - 1; i >= 0; --i) x[i] = minus_product(x[i], triangle.columns[k][i], x[k]);
      }
    } else {
#pragma unroll
      for (int k = 0; k < kStripWidth; ++k) {
#pragma unroll
        for (int i = k + 1; i < kStripWidth; ++i)
          x[i] = minus_product(x[i], triangle.columns[k][i], x[k]);
      }
    }
    asm volatile("" ::: "memory");  // The addresses are found again, and not kept in registers.
#pragma unroll
    for (int i = 0; i < kStripWidth; ++i) {
      if (i < strip.size()) entry(i) = x[i];
    }
    if (sweep != Sweep::cholesky || j >= m.order) continue;
#pragma unroll
    for (int k = 0; k < kStripWidth; k += Packet<W>::kSize) {
      Packet<W> packet;
#pragma unroll
      for (int e = 0; e < Packet<W>::kSize; ++e)
        packet.at[e] = core::times_real(core::conjugate(x[k + e]),
                                        core::real_part(triangle.reciprocals[k + e]));
      Packet<W>::of(m.stored(j) + strip.first + k) = packet;
    }
  }
  __syncthreads();
}

}  // namespace pivotry::dense::team
