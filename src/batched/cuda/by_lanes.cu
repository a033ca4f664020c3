// Part of a warp for each matrix, with a lane for each row. The broadcast of the pivot row through
// shared memory bounds these kernels.
#include "batched/cuda/kernels.hpp"
#include "batched/cuda/lane_rows.cuh"
#include "core/block.hpp"
#include "cuda/launch.cuh"

namespace pivotry::batched::gpu {
namespace {

// What one group of lanes does. A group past the end of the batch keeps step with its warp by
// repeating the last matrix, and writes nothing.
template <class V, int kWidth, Operation kOperation>
class Group {
  using Rows =
      LaneRows<V, kWidth, kOperation == Operation::solve || kOperation == Operation::cholesky>;
  using Pivot = arithmetic::Pivot<V>;

 public:
  static constexpr int kLanes = Rows::kLanes;
  /// A solve keeps L in a second tile.
  static constexpr int kSharedEntries =
      Rows::kTileEntries + (kOperation == Operation::solve ? kWidth * kLanes : 0);

  __device__ __forceinline__ Group(const Task<V>& task, Index item, V* shared)
      : task_(task),
        item_(item < task.count ? item : task.count - 1),
        n_(task.order()),
        lane_(Rows::lane()),
        writes_(item < task.count && lane_ < n_),
        rows_(shared, task.a, item_) {}

  __device__ __forceinline__ void determinant() {
    rows_.for_each_shrinking_step([&]<int kLive>(int k) {
      rows_.template choose_pivot<kLive>(k);
      lu_step<kLive>(k);
    });
    const auto product = rows_.determinant();
    if (writes_ && lane_ == 0) deliver_determinant(task_, item_, product);
  }

  // Row operations take [A | I] to [D | Y]. Step k shifts in the column of Y that it changes first,
  // which is the winning lane's.
  __device__ __forceinline__ void invert() {
    V* const row = rows_.row();
#pragma unroll 1
    for (int k = 0; k < n_; ++k) {
      rows_.template choose_pivot<kWidth>(k);
      const bool won = rows_.step() == k;
      const V multiplier = rows_.template eliminate<kWidth>(
          k, [&](V pivot) { return won ? V{} : Pivot(pivot).divide(row[0]); });
      row[kWidth - 1] = won ? arithmetic::from_real<V>(1) : -multiplier;
    }
    const Status status = rows_.determinant().status();

    V* const line = rows_.line(rows_.step());
    const Pivot diagonal(*line);
#pragma unroll
    for (int j = 0; j < kWidth; ++j) row[j] = diagonal.divide(row[j]);
    __syncwarp();
    if (rows_.has_row()) write_run<kWidth>(row, line);
    __syncwarp();
    const int place = kWidth - n_ + rows_.step();
    store(status, [&](int i, int j) { return rows_.line(i)[Rows::from_lane(place, j)]; });
  }

  __device__ __forceinline__ void solve() {
    V* const lower = rows_.line(0) + Rows::kTileEntries;  // A line for each step, by lane.
    int origin = 0;
    rows_.for_each_shrinking_step([&]<int kLive>(int k) {
      const int winner = rows_.template choose_pivot<kLive>(k);
      if (lane_ == k) origin = winner;
      lower[k * kLanes + lane_] = lu_step<kLive>(k);
    });
    __syncwarp();
    const Status status = rows_.determinant().status();

    const Sizes sizes = 3 * task_.x.columns < n_ ? substitute_by_rows(lower, origin)
                                                 : substitute_by_columns(lower, origin);
    finish(all_finite(sizes.sides) ? status : Status::not_finite, sizes.solutions);
  }

  // Line k of the tile gets column k of L, from the diagonal down.
  __device__ __forceinline__ void cholesky() {
    const V* const row = rows_.row();
    unsigned largest = 0;
    if (rows_.has_row()) {
      const V* const given = rows_.line(lane_);
      largest = arithmetic::size_key(arithmetic::real_part(given[lane_]));
      for (int j = 0; j < lane_; ++j) largest = arithmetic::larger_key(largest, given[j]);
    }
    __syncwarp();
    bool positive = true;
    rows_.for_each_shrinking_step([&]<int kLive>(int k) {
      const auto square = Rows::from_lane(arithmetic::real_part(row[0]), k);
      positive = positive && square > 0;
      const auto root = std::sqrt(square);
      const V entry =
          lane_ == k ? arithmetic::from_real<V>(root) : row[0] * arithmetic::plain_reciprocal(root);
      if (lane_ >= k && rows_.has_row()) rows_.line(k)[lane_ - k] = entry;
      __syncwarp();
      rows_.template eliminate<kLive, true>(k, [&](V /*root*/) { return entry; });
    });
    store(!all_finite(largest) ? Status::not_finite
          : positive           ? Status::ok
                               : Status::not_positive_definite,
          [&](int i, int j) { return i >= j ? rows_.line(j)[i - j] : V{}; });
  }

 private:
  // The keys of the largest entries that a lane has met.
  struct Sizes {
    unsigned sides = 0;
    unsigned solutions = 0;
  };

  // Lane k works on row k of P·B, which is row `origin` of B.
  __device__ __forceinline__ Sizes substitute_by_rows(const V* lower, int origin) const {
    const V* const upper = rows_.line(rows_.has_row() ? lane_ : 0);
    const Pivot diagonal(*upper);
    const Item<V> b = task_.x[item_];
    Sizes sizes;
    for (int j = 0; j < task_.x.columns; ++j) {
      V x = writes_ ? b(origin, j) : V{};
      sizes.sides = arithmetic::larger_key(sizes.sides, x);
      for (int k = 0; k < n_ - 1; ++k) {
        const V known = Rows::from_lane(x, k);
        if (lane_ > k) x = arithmetic::minus_product(x, lower[k * kLanes + origin], known);
      }
      for (int k = n_ - 1; k > 0; --k) {
        const V known = Rows::from_lane(diagonal.divide(x), k);
        if (lane_ < k) x = arithmetic::minus_product(x, upper[k - lane_], known);
      }
      x = diagonal.divide(x);
      sizes.solutions = arithmetic::larger_key(sizes.solutions, x);
      __syncwarp();
      if (writes_) b(lane_, j) = x;
    }
    return sizes;
  }

  // Each lane takes a whole column into its registers, so that no step waits for another lane.
  __device__ __forceinline__ Sizes substitute_by_columns(const V* lower, int origin) const {
    const Item<V> b = task_.x[item_];
    Sizes sizes;
#pragma unroll 1
    for (int first = 0; first < task_.x.columns; first += n_) {
      const int j = first + lane_;
      const bool has_column = writes_ && j < task_.x.columns;
      V x[kWidth];
#pragma unroll
      for (int i = 0; i < kWidth; ++i) {
        const int row = Rows::from_lane(origin, i);
        x[i] = has_column && i < n_ ? b(row, j) : V{};
        sizes.sides = arithmetic::larger_key(sizes.sides, x[i]);
      }
#pragma unroll
      for (int i = 1; i < kWidth; ++i) {
        if (i >= n_) break;
        const V* const multipliers = lower + Rows::from_lane(origin, i);
#pragma unroll
        for (int k = 0; k < i; ++k)
          x[i] = arithmetic::minus_product(x[i], multipliers[k * kLanes], x[k]);
      }
#pragma unroll
      for (int k = kWidth - 1; k >= 0; --k) {
        if (k >= n_) continue;
        x[k] = Pivot(*rows_.line(k)).divide(x[k]);
        sizes.solutions = arithmetic::larger_key(sizes.solutions, x[k]);
        if (has_column) b(k, j) = x[k];
#pragma unroll
        for (int i = 0; i < k; ++i)
          x[i] = arithmetic::minus_product(x[i], rows_.line(i)[k - i], x[k]);
      }
    }
    return sizes;
  }

  template <int kLive>
  __device__ __forceinline__ V lu_step(int k) {
    return rows_.template eliminate<kLive>(
        k, [&](V pivot) { return Pivot(pivot).divide(rows_.row()[0]); });
  }

  [[nodiscard]] __device__ bool all_finite(unsigned largest_key) const {
    return !Rows::any(writes_ && !arithmetic::is_finite_key<V>(largest_key));
  }

  // Writes entry(row, column) for the whole matrix, with neighbouring lanes side by side in memory.
  template <class Entry>
  __device__ __forceinline__ void store(Status status, Entry entry) const {
    V* const stored = task_.x[item_].data + lane_;
    const int own = rows_.has_row() ? lane_ : 0;
    const bool transposed = task_.x.column_major;
    unsigned largest = 0;
#pragma unroll 8
    for (int i = 0; i < n_; ++i) {
      const V x = entry(transposed ? own : i, transposed ? i : own);
      largest = arithmetic::larger_key(largest, x);
      if (writes_) stored[i * n_] = x;
    }
    finish(status, largest);
  }

  // Writes the status, and unless it is ok, NaN over the answer.
  __device__ __forceinline__ void finish(Status status, unsigned largest_key) const {
    if (!all_finite(largest_key) && status == Status::ok) status = Status::out_of_range;
    __syncwarp();
    if (!writes_) return;
    if (lane_ == 0) task_.status[item_] = status;
    if (status == Status::ok) return;
#pragma unroll 1
    for (int e = lane_; e < task_.x.size(); e += n_) {
      task_.x[item_].data[e] = arithmetic::not_a_number<V>();
    }
  }

  const Task<V>& task_;
  Index item_;
  int n_;
  int lane_;
  bool writes_;
  Rows rows_;
};

template <class V, int kWidth, Operation kOperation>
__global__ void __launch_bounds__(kMostLaneThreads) eliminate_in_lanes(const Task<V> task) {
  using Lanes = Group<V, kWidth, kOperation>;
  const Index thread = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if ((thread - cuda::lane_id()) / Lanes::kLanes >= task.count) return;
  Lanes group(task, thread / Lanes::kLanes,
              cuda::dynamic_shared<V>() + threadIdx.x / Lanes::kLanes * Lanes::kSharedEntries);
  if constexpr (kOperation == Operation::determinant) group.determinant();
  if constexpr (kOperation == Operation::inverse) group.invert();
  if constexpr (kOperation == Operation::solve) group.solve();
  if constexpr (kOperation == Operation::cholesky) group.cholesky();
}

template <class V, Operation kOperation, int kWidth, int... kWider>
void launch_narrowest(cuda::Backend& backend, const Task<V>& task) {
  if constexpr (sizeof...(kWider) > 0) {
    if (task.order() > kWidth) return launch_narrowest<V, kOperation, kWider...>(backend, task);
  }
  if constexpr (kWidth > thread_order<V>(kOperation)) {
    using Lanes = Group<V, kWidth, kOperation>;
    constexpr std::size_t kGroupBytes = Lanes::kSharedEntries * sizeof(V);
    constexpr int kThreads = threads_for(cuda::kWarpSize / Lanes::kLanes * kGroupBytes);
    constexpr int kGroups = kThreads / Lanes::kLanes;
    cuda::launch(backend, "eliminate_in_lanes", eliminate_in_lanes<V, kWidth, kOperation>,
                 {core::divide_up(task.count, kGroups), kThreads, kGroups * kGroupBytes}, task);
  }
}

}  // namespace

template <class V>
void eliminate_by_lanes(cuda::Backend& backend, const Task<V>& task) {
  for_operation(task.operation, [&](auto known) {
    launch_narrowest<V, decltype(known)::value, 8, 12, 16, 24, kWarpOrder>(backend, task);
  });
}

#define PIVOTRY_INSTANTIATE(V) template void eliminate_by_lanes(cuda::Backend&, const Task<V>&);
PIVOTRY_FOR_EACH_NUMBER(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
