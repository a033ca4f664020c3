// A block of a GPU as a team of lp/batch/team.hpp. Its size is a power of two, from one warp on.
#pragma once

#include "cuda/warp.cuh"
#include "lp/batch/team.hpp"
#include "lp/batch/workspace.hpp"

namespace pivotry::lp::batch::gpu {

inline constexpr int kMostThreads = 512;

class Block {
  static constexpr int kWarp = cuda::kWarpSize;

  struct alignas(16) Partial {
    std::byte bytes[32];
  };

 public:
  /// Two sets of the warps' partial results, so that one barrier serves a merge, and a sum of
  /// squares for each thread.
  __host__ __device__ static int scratch_bytes(int threads) {
    return threads == kWarp ? 0 : 2 * (threads / kWarp) * sizeof(Partial) + threads * sizeof(float);
  }

  __device__ explicit Block(std::byte* scratch) : partials_(reinterpret_cast<Partial*>(scratch)) {}

  template <class Body>
  __device__ void for_each(int count, Body body) const {
#pragma unroll 1
    for (int at = rank(); at < count; at += size()) body(at);
  }

  template <class Body>
  __device__ void for_each(int rows, int columns, Body body) const {
    const int width = width_for(columns);
    for (int j = rank() & (width - 1); j < columns; j += width) {
#pragma unroll 4
      for (int i = rank() / width; i < rows; i += size() / width) body(i, j);
    }
  }

  __device__ static void sync() { __syncthreads(); }

  template <class Value>
  __device__ Value merged(Value value) {
    return across_warps(value, [](Value own) {
      return cuda::merge_lanes(own, [](const Value& a, const Value& b) { return a.merged(b); });
    });
  }

  __device__ std::uint64_t largest(std::uint64_t value) {
    return across_warps(value, [](std::uint64_t own) {
      const auto high = static_cast<unsigned>(own >> 32);
      const unsigned most = cuda::warp_max(high);
      return std::uint64_t{most} << 32 |
             cuda::warp_max(high == most ? static_cast<unsigned>(own) : 0);
    });
  }

  // Neighbouring lanes share a line, where there are more threads than lines.
  template <class Sum, class Counts, class Add, class Finish>
  __device__ void sum_lines(int lines, int length, Counts counts, Add add, Finish finish) const {
    const int parts = min(kWarp, size() / width_for(lines));
#pragma unroll 1
    for (int first = 0; first < lines; first += size() / parts) {
      const int line = first + rank() / parts;
      const int part = rank() & (parts - 1);
      Sum sum{};
#pragma unroll 2
      for (int k = part; k < length && line < lines; k += parts) {
        if (counts(k)) add(sum, line, k);
      }
#pragma unroll 1
      for (int mask = parts / 2; mask > 0; mask /= 2)
        sum = sum.merged(cuda::shuffle_xor(sum, mask));
      if (part == 0 && line < lines) finish(line, sum);
    }
  }

  template <Norms kNorms>
  __device__ void eliminate(const Tableau& t, const double* column, const double* row,
                            float* weights) const {
    if constexpr (kNorms == Norms::of_rows) {
      eliminate_by_rows(t, column, row, weights);
    } else {
      eliminate_by_columns(t, column, row, weights);
    }
  }

 private:
  static constexpr int kAtOnce = 8;

  __device__ static int rank() { return static_cast<int>(threadIdx.x); }
  __device__ static int size() { return static_cast<int>(blockDim.x); }
  __device__ static int warps() { return size() / kWarp; }

  // The least power of two that covers the count, or the whole block.
  __device__ static int width_for(int count) { return min(size(), 1 << (32 - __clz(count - 1))); }

  template <class Value, class MergeWarp>
  __device__ Value across_warps(Value value, MergeWarp merge_warp) {
    static_assert(sizeof(Value) <= sizeof(Partial));
    value = merge_warp(value);
    if (warps() == 1) {
      __syncwarp();
      return value;
    }
    Partial* const partials = partials_ + (turn_ ^= 1) * warps();
    const auto of_warp = [&](int warp) -> Value& {
      return *reinterpret_cast<Value*>(partials + warp);
    };
    if (cuda::lane_id() == 0) of_warp(cuda::warp_id()) = value;
    sync();
    return merge_warp(cuda::lane_id() < warps() ? of_warp(cuda::lane_id()) : Value{});
  }

  // entries[k·step] −= factors[k·factor_step]·common. The loads go first, since no compiler can
  // tell that the stores leave them alone. Returns the sum of the new squares.
  __device__ static float subtract(double* entries, int step, const double* factors,
                                   int factor_step, int count, double common) {
    double squares = 0;
    int k = 0;
#pragma unroll 1
    for (; k + kAtOnce <= count; k += kAtOnce) {
      double found[kAtOnce];
#pragma unroll
      for (int u = 0; u < kAtOnce; ++u)
        found[u] = fma(-factors[(k + u) * factor_step], common, entries[(k + u) * step]);
#pragma unroll
      for (int u = 0; u < kAtOnce; ++u) {
        entries[(k + u) * step] = found[u];
        squares = fma(found[u], found[u], squares);
      }
    }
    if (k == count) return static_cast<float>(squares);
    double found[kAtOnce - 1];
#pragma unroll
    for (int u = 0; u < kAtOnce - 1; ++u)
      found[u] =
          k + u < count ? fma(-factors[(k + u) * factor_step], common, entries[(k + u) * step]) : 0;
#pragma unroll
    for (int u = 0; u < kAtOnce - 1; ++u) {
      if (k + u < count) entries[(k + u) * step] = found[u];
      squares = fma(found[u], found[u], squares);
    }
    return static_cast<float>(squares);
  }

  // How many of first, first + step, … are below the end. The step is a power of two.
  __device__ static int count_of(int first, int step, int end) {
    return max(0, end - first + step - 1) >> (31 - __clz(step));
  }

  // kParts lanes share a row. As a constant, it puts every entry at a fixed offset.
  template <int kParts>
  __device__ static void subtract_from_rows(const Tableau& t, double* rows, int count,
                                            const double* column, const double* row,
                                            float* weights) {
    const int part = rank() % kParts;
    const int each = count_of(part, kParts, t.slots);
#pragma unroll 1
    for (int first = 0; first < count; first += size() / kParts) {
      const int i = first + rank() / kParts;
      float squares = 0;
      if (i < count)
        squares =
            subtract(rows + (i * t.stride + part), kParts, row + part, kParts, each, column[i]);
#pragma unroll
      for (int mask = kParts / 2; mask > 0; mask /= 2) squares += cuda::shuffle_xor(squares, mask);
      if (part == 0 && i < count) weights[i] = 1 + squares;
    }
  }

  // A lane has about kAtOnce entries or more.
  __device__ static void eliminate_by_rows(const Tableau& t, const double* column,
                                           const double* row, float* weights) {
    const int fast = t.fast_rows;
    if (fast < t.rows)
      subtract_from_rows<16>(t, t.slow, t.rows - fast, column + fast, row, weights + fast);
    if (t.slots < 8 * kAtOnce) {
      subtract_from_rows<2>(t, t.fast, fast, column, row, weights);
    } else if (t.slots < 16 * kAtOnce) {
      subtract_from_rows<8>(t, t.fast, fast, column, row, weights);
    } else {
      subtract_from_rows<16>(t, t.fast, fast, column, row, weights);
    }
  }

  // A thread has a column, or every few rows of one.
  __device__ void eliminate_by_columns(const Tableau& t, const double* column, const double* row,
                                       float* weights) const {
    const int width = max(kWarp, width_for(t.slots));
    const int groups = size() / width;
    const int group = rank() / width;
    auto* const sums = reinterpret_cast<float*>(partials_ + 2 * warps());
    for (int slot = rank() & (width - 1); slot < t.slots; slot += width) {
      const auto take = [&](double* rows, int first, int count) {
        return subtract(rows + group * t.stride + slot, groups * t.stride, column + first + group,
                        groups, count_of(group, groups, count), row[slot]);
      };
      float squares = take(t.fast, 0, t.fast_rows);
      if (t.fast_rows < t.rows) squares += take(t.slow, t.fast_rows, t.rows - t.fast_rows);
      if (groups == 1) {
        weights[slot] = 1 + squares;
      } else {
        sums[rank()] = squares;
      }
    }
    if (groups == 1) return;
    sync();
    if (rank() >= t.slots) return;
    float weight = 1;
    for (int other = 0; other < groups; ++other) weight += sums[other * width + rank()];
    weights[rank()] = weight;
  }

  Partial* partials_;
  int turn_ = 0;
};

}  // namespace pivotry::lp::batch::gpu
