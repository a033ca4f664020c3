// A block sums a tile in shared memory, updates it on the tensor cores, and eliminates it in
// registers. Tickets go in the order in which blocks start, so one waits only for those that run.
#include "cuda/counters.cuh"
#include "cuda/launch.cuh"
#include "cuda/tensor.cuh"
#include "lp/barrier/cholesky/fronts.hpp"
#include "lp/barrier/cuda/kernels.hpp"

namespace pivotry::lp::barrier::gpu {
namespace {

constexpr int kWidth = kGpuTileWidth;
constexpr int kThreads = 4 * kWidth;
// The columns of both operands that are staged at once.
constexpr int kDepth = 16;
constexpr int kStride = kWidth + 4;
constexpr int kPiecesAtOnce = 8;

struct Shared {
  /// By columns. It holds the tile, or two stages of the operands, or the diagonal tile.
  double tile[kWidth][kStride];
  /// The least pivots, and then the inverted roots of the pivots.
  double least[kWidth];
  double inverses[kWidth];
  Piece pieces[kWidth];
  int news;
};

// NOLINTNEXTLINE(readability-non-const-parameter)
__device__ int await(const unsigned* counter, int least) {
  int count = 0;
  while ((count = static_cast<int>(cuda::read_and_acquire(counter))) < least) {
  }
  return count;
}

class TileMaker {
 public:
  __device__ TileMaker(const FactorView& view, Shared& shared, const Task& task)
      : view_(view),
        s_(shared),
        task_(task),
        front_(view.fronts[task.front]),
        tile_(front_, task, kWidth) {}

  __device__ __forceinline__ void run() {
    load();
    if (task_.pieces > 0) add_pieces();
    if (tile_.earlier_pivots > 0) subtract_earlier();
    // A thread has every fourth entry of a row.
    double entries[kWidth / 4];
#pragma unroll
    for (int c = 0; c < kWidth / 4; ++c) entries[c] = s_.tile[4 * c + thread() % 4][thread() / 4];
    if (thread() == 0) {
      if (tile_.pivots < tile_.columns && front_.after >= 0)
        await(view_.finished(front_.after), view_.fronts[front_.after].tasks);
      if (tile_.pivots > 0 && !tile_.is_diagonal())
        await(view_.ready(front_, task_.column), task_.column + 1);
    }
    __syncthreads();
    if (tile_.is_diagonal()) {
      eliminate(entries);
    } else if (tile_.pivots > 0) {
      substitute(entries);
    }
    store(entries);
    __syncthreads();
    if (thread() == 0 && tile_.pivots > 0) cuda::add_and_release(view_.ready(front_, task_.row), 1);
    if (thread() == 32) cuda::add_and_release(view_.finished(task_.front), 1);
    if (thread() == 64 && front_.parent >= 0)
      cuda::add_and_release(view_.arrived(front_.parent), 1);
  }

 private:
  __device__ static int thread() { return static_cast<int>(threadIdx.x); }

  __device__ const double* factor(int i, int j) const {
    return view_.factor + front_.factor_at + Index{j} * front_.size + i;
  }

  // The tile's columns with pivots, in the rows from `top`, and zeros elsewhere.
  __device__ __forceinline__ void copy_in(int top, int rows) {
    const int i = thread() % kWidth;
    double entries[kWidth / 4];
#pragma unroll
    for (int c = 0; c < kWidth / 4; ++c) {
      const int j = 4 * c + thread() / kWidth;
      entries[c] = i < rows && j < tile_.pivots ? __ldcg(factor(top + i, tile_.left + j)) : 0;
    }
#pragma unroll
    for (int c = 0; c < kWidth / 4; ++c) s_.tile[4 * c + thread() / kWidth][i] = entries[c];
    __syncthreads();
  }

  __device__ __forceinline__ void load() {
    copy_in(tile_.top, tile_.rows);
    if (thread() < kWidth)
      s_.least[thread()] = kLeastPivotShare * fabs(s_.tile[thread()][thread()]);
  }

  // The threads cover as many columns of a piece as they can. Returns the entry's place, or −1.
  __device__ __forceinline__ int fetch(const Piece& piece, int round, double& value) const {
    const int shift = 32 - __clz(piece.rows - 1);
    const int i = thread() & ((1 << shift) - 1);
    const int j = (round * kThreads + thread()) >> shift;
    if (i >= piece.rows || j >= piece.columns || piece.rows_at + i < piece.columns_at + j)
      return -1;
    value = __ldcg(view_.updates + piece.update_at + Index{j} * piece.stride + i);
    return view_.places[piece.columns_at + j] * kStride + view_.places[piece.rows_at + i];
  }

  // Pieces may overlap, so they are added in turn. But several loads are in flight together: of
  // different pieces if those are small, and else of one.
  __device__ __forceinline__ void add_pieces() {
    double* const tile = &s_.tile[0][0];
    for (int first = 0; first < task_.pieces; first += kWidth) {
      const int count = min(kWidth, task_.pieces - first);
      if (thread() < count) s_.pieces[thread()] = view_.pieces[task_.pieces_at + first + thread()];
      if (thread() == 0 && first == 0) await(view_.arrived(task_.front), front_.childrens_tasks);
      __syncthreads();
      for (int at = 0, round = 0; at < count;) {
        double values[kPiecesAtOnce];
        int places[kPiecesAtOnce];
        unsigned ends = 0;
#pragma unroll
        for (int load = 0; load < kPiecesAtOnce; ++load) {
          places[load] = -1;
          if (at == count) continue;
          const Piece& piece = s_.pieces[at];
          places[load] = fetch(piece, round, values[load]);
          if (++round * kThreads < piece.columns << (32 - __clz(piece.rows - 1))) continue;
          ends |= 1U << load;
          round = 0;
          ++at;
        }
#pragma unroll
        for (int load = 0; load < kPiecesAtOnce; ++load) {
          if (places[load] >= 0) tile[places[load]] += values[load];
          if ((ends >> load & 1) != 0) __syncthreads();
        }
      }
    }
  }

  // A warp has 32 rows and 16 columns, as four of the tensor cores' tiles.
  template <class Visit>
  __device__ __forceinline__ void for_each_sum(double (&sums)[4][4], Visit visit) {
    const int top = cuda::warp_id() % 2 * 32 + cuda::lane_id() / 4;
    const int left = cuda::warp_id() / 2 * 16 + cuda::lane_id() % 4 * 2;
#pragma unroll
    for (int at = 0; at < 16; ++at) {
      const int part = at / 4;
      const int e = at % 4;
      visit(sums[part][e], s_.tile[left + part / 2 * 8 + e % 2][top + part % 2 * 16 + e / 2 * 8]);
    }
  }

  __device__ __forceinline__ void subtract_earlier() {
    double sums[4][4];
    for_each_sum(sums, [](double& sum, double entry) { sum = entry; });
    for (int first = 0; first < tile_.earlier_pivots;) {
      if (thread() == 0) {
        const int least = first / kWidth + 1;
        s_.news = min(await(view_.ready(front_, task_.column), least),
                      await(view_.ready(front_, task_.row), least));
      }
      __syncthreads();
      const int last = min(s_.news * kWidth, tile_.earlier_pivots);
      subtract_product(first, last, sums);
      first = last;
    }
    for_each_sum(sums, [](double sum, double& entry) { entry = sum; });
    __syncthreads();
  }

  // The next stage is on its way to registers while this one is multiplied.
  __device__ __forceinline__ void subtract_product(int first, int last, double (&sums)[4][4]) {
    constexpr int kShare = kDepth / 4;
    const int i = thread() % kWidth;
    const int k = thread() / kWidth;
    const double* const left = factor(tile_.top + min(i, tile_.rows - 1), 0);
    const double* const right = factor(tile_.left + min(i, tile_.columns - 1), 0);
    double a[kShare];
    double b[kShare];
    const auto fetch_stage = [&](int start) {
#pragma unroll
      for (int c = 0; c < kShare; ++c) {
        const int j = start + 4 * c + k;
        a[c] = j < last ? __ldcg(left + Index{j} * front_.size) : 0;
        b[c] = j < last ? __ldcg(right + Index{j} * front_.size) : 0;
      }
    };
    fetch_stage(first);
    for (int start = first; start < last; start += kDepth) {
      double(*const stage)[kStride] = s_.tile + start / kDepth % 2 * 2 * kDepth;
#pragma unroll
      for (int c = 0; c < kShare; ++c) {
        stage[4 * c + k][i] = a[c];
        stage[kDepth + 4 * c + k][i] = start + 4 * c + k < front_.negatives ? b[c] : -b[c];
      }
      __syncthreads();
      fetch_stage(start + kDepth);
#pragma unroll
      for (int step = 0; step < kDepth; step += 4) {
        const int at = step + cuda::lane_id() % 4;
        const double* const x = stage[at] + cuda::warp_id() % 2 * 32 + cuda::lane_id() / 4;
        const double* const y = stage[kDepth + at] + cuda::warp_id() / 2 * 16 + cuda::lane_id() / 4;
#pragma unroll
        for (int part = 0; part < 4; ++part) {
          cuda::tensor_multiply_add(x[part % 2 * 16], x[part % 2 * 16 + 8], y[part / 2 * 8],
                                    sums[part]);
        }
      }
    }
    __syncthreads();
  }

  // Takes a multiple of column j of the tile in shared memory from the later entries.
  __device__ __forceinline__ void clear(int j, double multiplier, double (&entries)[kWidth / 4]) {
#pragma unroll
    for (int c = j / 4; c < kWidth / 4; ++c) {
      const int later = 4 * c + thread() % 4;
      if (c > j / 4 || later > j) entries[c] = fma(-multiplier, s_.tile[j][later], entries[c]);
    }
  }

  // The square roots wait until the chain of pivots has ended.
  __device__ __forceinline__ void eliminate(double (&entries)[kWidth / 4]) {
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      if (j >= tile_.pivots) break;
      if (thread() % 4 == j % 4) s_.tile[j][thread() / 4] = entries[j / 4];
      __syncthreads();
      const double pivot = s_.tile[j][j];
      const bool counts = front_.sign(tile_.left + j) * pivot > s_.least[j];
      const double inverse = __drcp_rn(pivot);
      clear(j, counts ? s_.tile[j][thread() / 4] * inverse : 0, entries);
    }
    if (const int j = thread(); j < tile_.pivots) {
      const double pivot = front_.sign(tile_.left + j) * s_.tile[j][j];
      s_.inverses[j] = pivot > s_.least[j] ? rsqrt(pivot) : 0;
    }
    __syncthreads();
  }

  __device__ __forceinline__ void substitute(double (&entries)[kWidth / 4]) {
    copy_in(tile_.left, tile_.columns);
    if (thread() < kWidth) s_.inverses[thread()] = s_.tile[thread()][thread()];
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      if (j >= tile_.pivots) break;
      const double entry = cuda::shuffle(entries[j / 4], cuda::lane_id() / 4 * 4 + j % 4);
      clear(j, entry * s_.tile[j][j], entries);
    }
    __syncthreads();
  }

  __device__ __forceinline__ void store(const double (&entries)[kWidth / 4]) {
    const int i = tile_.top + thread() / 4;
#pragma unroll
    for (int c = 0; c < kWidth / 4; ++c) {
      const int own = 4 * c + thread() % 4;
      const int j = tile_.left + own;
      if (i >= front_.size || i < j) continue;
      const double scale = own < tile_.pivots ? front_.sign(j) * s_.inverses[own] : 1;
      view_.column(front_, j)[i] = i == j && own < tile_.pivots ? fabs(scale) : entries[c] * scale;
    }
  }

  const FactorView& view_;
  Shared& s_;
  const Task task_;
  const Front front_;
  const Tile tile_;
};

__global__ void __launch_bounds__(kThreads, 3) make_tiles(const __grid_constant__ FactorView view) {
  auto& shared = *cuda::dynamic_shared<Shared>();
  if (threadIdx.x == 0) shared.news = static_cast<int>(atomicAdd(view.counters, 1));
  __syncthreads();
  TileMaker(view, shared, view.factoring.tasks[shared.news]).run();
}

}  // namespace

void factor(cuda::Backend& backend, const FactorView& view) {
  fill_bytes(backend, view.counters, 0, view.counter_count * sizeof(unsigned));
  cuda::launch(backend, "make_tiles", make_tiles, {view.factoring.count, kThreads, sizeof(Shared)},
               view);
}

}  // namespace pivotry::lp::barrier::gpu
