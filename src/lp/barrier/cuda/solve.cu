// Substitution with a sparse Cholesky factor: y = L⁻¹·b up the tree, and x = L⁻ᵀ·S·y down it. A
// block takes the unknowns of one tile. Its time is that of the chain from tile to tile, so a value
// is its own signal: all start as a NaN that none becomes, and a reader asks until it sees another.
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "lp/barrier/cholesky/fronts.hpp"
#include "lp/barrier/cuda/kernels.hpp"

namespace pivotry::lp::barrier::gpu {
namespace {

using cuda::kWarpSize;

constexpr int kWidth = kGpuTileWidth;
constexpr int kWarps = 8;
constexpr int kThreads = kWarps * kWarpSize;
// A warp's columns of a tile. A lane has two rows of each.
constexpr int kColumns = kWidth / kWarps;

struct Shared {
  /// Column j has what unknown j takes from the others, before it is divided by its pivot.
  double multipliers[kWidth][kWidth + 1];
  double inverses[kWidth];
  double sums[kWarps][kWidth];
  double known[2][kWidth];
  int ticket;
};

__device__ double await(const double* place) {
  double value = 0;
  do {
    value = *static_cast<const volatile double*>(place);
  } while (__double_as_longlong(value) == -1);
  return value;
}

__device__ void publish(double* place, double value) {
  *static_cast<volatile double*>(place) = __double_as_longlong(value) == -1 ? nan("") : value;
}

class Substitution {
 public:
  __device__ Substitution(const FactorView& view, Shared& shared, const Task& task)
      : view_(view),
        s_(shared),
        task_(task),
        front_(view.fronts[task.front]),
        tile_(front_, task, kWidth) {}

  __device__ __forceinline__ void go_forward(const double* b) {
    double* const y = view_.scratch + front_.first;
    double* const carried = view_.scratch + view_.unknowns;
    if (tile_.pivots > 0) load_diagonal(false);
    double* const own = s_.sums[cuda::warp_id()];
    for_each_row([&](int, int i) {
      own[i] = cuda::warp_id() == 0 && i < tile_.pivots ? b[front_.first + tile_.top + i] : 0;
    });
    for (int at = cuda::warp_id(); at < task_.pieces; at += kWarps) {
      const Piece piece = view_.pieces[task_.pieces_at + at];
      __syncwarp();
      for_each_row([&](int, int i) {
        if (i >= piece.rows) return;
        const int place = view_.places[piece.rows_at + i];
        own[place] += await(carried + piece.rows_at + i);
      });
    }
    __syncwarp();

    double t[2];
    for_each_row([&](int r, int i) { t[r] = own[i]; });
    for (int first = 0; first < tile_.earlier_pivots; first += kWidth) {
      double entries[kColumns][2];
      load(tile_.top, first, entries);
      const double* const known =
          share(first, first + thread() < front_.pivots ? y + first + thread() : nullptr);
#pragma unroll
      for (int c = 0; c < kColumns; ++c)
        for_each_row([&](int r, int) { t[r] = fma(-entries[c][r], known[column_of(c)], t[r]); });
    }
    for_each_row([&](int r, int i) { own[i] = t[r]; });
    __syncthreads();
    if (cuda::warp_id() > 0) return;

#pragma unroll
    for (int warp = 1; warp < kWarps; ++warp)
      for_each_row([&](int r, int i) { t[r] += s_.sums[warp][i]; });
#pragma unroll
    for (int j = 0; j < kWidth - 1; ++j) {
      if (j % 8 == 0 && j >= tile_.pivots) break;
      pass_on(j, t);
    }
    for_each_row([&](int r, int i) {
      if (i < tile_.pivots) {
        publish(y + tile_.top + i, t[r] * s_.inverses[i]);
      } else if (i < tile_.rows) {
        publish(carried + front_.rows_at + tile_.top + i - front_.pivots, t[r]);
      }
    });
  }

  // The last rows belong to the highest ancestors, which are known first.
  __device__ __forceinline__ void go_backward(double* x) {
    load_diagonal(true);
    const auto place_of = [&](int top) -> const double* {
      const int i = top + thread();
      const bool counts = thread() < kWidth && i >= tile_.top + tile_.pivots && i < front_.size;
      return counts ? x + view_.unknown(front_, i) : nullptr;
    };
    const int last_top = (front_.size - 1) / kWidth * kWidth;
    const int first_top = tile_.pivots < tile_.rows ? tile_.top : tile_.top + kWidth;
    const double* place = place_of(last_top);
    if (const int j = thread(); j < kWidth) {
      s_.sums[1][j] = j < tile_.pivots ? front_.sign(tile_.left + j) *
                                             await(view_.scratch + front_.first + tile_.left + j)
                                       : 0;
    }
    double sums[kColumns] = {};
    for (int top = last_top; top >= first_top; top -= kWidth) {
      double entries[kColumns][2];
      load(top, tile_.left, entries);
      const double* const next = place_of(top - kWidth);
      const double* const known = share(top, place);
      place = next;
#pragma unroll
      for (int c = 0; c < kColumns; ++c)
        for_each_row([&](int r, int i) { sums[c] = fma(entries[c][r], known[i], sums[c]); });
    }
#pragma unroll
    for (int c = 0; c < kColumns; ++c) {
      const double sum = cuda::merge_lanes(sums[c], [](double a, double b) { return a + b; });
      if (cuda::lane_id() == 0) s_.sums[0][column_of(c)] = sum;
    }
    __syncthreads();
    if (cuda::warp_id() > 0) return;

    double t[2];
    for_each_row([&](int r, int j) { t[r] = s_.sums[1][j] - s_.sums[0][j]; });
#pragma unroll
    for (int band = kWidth - 8; band >= 0; band -= 8) {
      if (band >= tile_.pivots) continue;
#pragma unroll
      for (int j = band + 7; j >= band; --j) pass_on(j, t);
    }
    for_each_row([&](int r, int j) {
      if (j < tile_.pivots) publish(x + front_.first + tile_.left + j, t[r] * s_.inverses[j]);
    });
  }

 private:
  __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  __device__ static int column_of(int c) { return cuda::warp_id() * kColumns + c; }

  template <class Visit>
  __device__ __forceinline__ static void for_each_row(Visit visit) {
    visit(0, cuda::lane_id());
    visit(1, cuda::lane_id() + kWarpSize);
  }

  // A tile of L below the diagonal, and zeros elsewhere.
  __device__ __forceinline__ void load(int top, int left, double (&entries)[kColumns][2]) const {
#pragma unroll
    for (int c = 0; c < kColumns; ++c) {
      const int j = left + column_of(c);
      const double* const column = view_.factor + front_.factor_at + Index{j} * front_.size + top;
      for_each_row([&](int r, int i) {
        entries[c][r] =
            j < front_.pivots && top + i > j && top + i < front_.size ? __ldg(column + i) : 0;
      });
    }
  }

  __device__ __forceinline__ void load_diagonal(bool is_transposed) {
    double entries[kColumns][2];
    load(tile_.top, tile_.left, entries);
    if (const int j = thread(); j < kWidth)
      s_.inverses[j] = j < tile_.pivots ? view_.column(front_, tile_.left + j)[tile_.left + j] : 0;
    __syncthreads();
#pragma unroll
    for (int c = 0; c < kColumns; ++c) {
      for_each_row([&](int r, int i) {
        const int from = is_transposed ? i : column_of(c);
        const int to = is_transposed ? column_of(c) : i;
        s_.multipliers[from][to] = entries[c][r] * s_.inverses[from];
      });
    }
  }

  // The first threads each wait for a value of the tile from `first`, or take zero.
  __device__ __forceinline__ const double* share(int first, const double* place) {
    double* const known = s_.known[first / kWidth % 2];
    if (thread() < kWidth) known[thread()] = place != nullptr ? await(place) : 0;
    __syncthreads();
    return known;
  }

  __device__ __forceinline__ void pass_on(int j, double (&t)[2]) const {
    const double known = cuda::shuffle(t[j / kWarpSize], j % kWarpSize);
    for_each_row([&](int r, int i) { t[r] = fma(-s_.multipliers[j][i], known, t[r]); });
  }

  const FactorView& view_;
  Shared& s_;
  const Task task_;
  const Front front_;
  const Tile tile_;
};

__global__ void __launch_bounds__(kThreads, 4)
    substitute_tiles(const __grid_constant__ FactorView view, const double* const b,
                     double* const x) {
  auto& shared = *cuda::dynamic_shared<Shared>();
  if (threadIdx.x == 0) shared.ticket = static_cast<int>(atomicAdd(view.counters, 1));
  __syncthreads();
  if (const int ticket = shared.ticket; ticket < view.forward.count) {
    Substitution(view, shared, view.forward.tasks[ticket]).go_forward(b);
  } else {
    Substitution(view, shared, view.backward.tasks[ticket - view.forward.count]).go_backward(x);
  }
}

}  // namespace

void solve(cuda::Backend& backend, const FactorView& view, const double* b, double* x) {
  fill_bytes(backend, view.counters, 0, sizeof(unsigned));
  fill_bytes(backend, view.scratch, 0xff, (view.unknowns + view.row_count) * sizeof(double));
  fill_bytes(backend, x, 0xff, view.unknowns * sizeof(double));
  cuda::launch(backend, "substitute_tiles", substitute_tiles,
               {view.forward.count + view.backward.count, kThreads, sizeof(Shared)}, view, b, x);
}

}  // namespace pivotry::lp::barrier::gpu
