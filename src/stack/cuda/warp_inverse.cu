// A first try at real inverses up to order 32: Gauss-Jordan elimination by a warp, with a row in
// each lane's registers. Nothing is scaled, so it leaves a matrix in unlike units to a team.
//
// Row operations keep Y·M − I small, so M is Aᵀ for the right side. Rows never move. Step k shifts
// the pivot's column out of each row and a column of Y in, which is that of the lane that won.
#include "cuda/launch.cuh"
#include "dense/cuda/pivot_search.cuh"
#include "stack/cuda/callers.cuh"
#include "stack/cuda/kernels.hpp"
#include "stack/cuda/verdict.cuh"

namespace pivotry::stack::gpu {
namespace {

constexpr int kWarps = 4;

// The identity fills a matrix up to kWidth.
template <class T, int kWidth>
class WarpInverse {
 public:
  struct alignas(16) Shared {
    /// The pivots' rows, in turn.
    double lines[2][kWidth];
    /// By step: the winner's entry of M·v, and its lane.
    double products[kWidth];
    int winners[kWidth];
  };

  __device__ __forceinline__ WarpInverse(const Task& task, Index item, Shared& shared)
      : task_(task), item_(item), shared_(shared) {}

  __device__ __forceinline__ void run() {
    load();
#pragma unroll 2
    for (int k = 0; k < kWidth; ++k) eliminate(k);
    const bool passes = check();
    if (passes) deliver();
    if (lane_ == 0) task_.status[item_] = passes ? Status::ok : kLeft;
  }

 private:
  [[nodiscard]] __device__ Strided<T> oriented(Matrices all) const {
    return Strided<T>::of(all, item_, n_, n_).transposed(!task_.transposes);
  }
  [[nodiscard]] __device__ float largest_of_rows(double figure) const {
    return __uint_as_float(
        cuda::warp_max(lane_ < n_ ? __float_as_uint(static_cast<float>(figure)) : 0));
  }

  __device__ __forceinline__ void load() {
    const Strided<T> m = oriented(task_.a);
    T entries[kWidth];
#pragma unroll
    for (int j = 0; j < kWidth; ++j)
      entries[j] = lane_ < n_ && j < n_ ? m(lane_, j) : T(lane_ == j ? 1 : 0);
    double sum = 0;
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      row_[j] = entries[j];
      sum += fabs(row_[j]);
      product_ = fma(row_[j], core::screen_probe(j, 0), product_);
    }
    norm_ = largest_of_rows(sum);
  }

  __device__ __forceinline__ void eliminate(int k) {
    using dense::gpu::kTieBits;
    const bool waits = step_ == kWaiting;
    const unsigned key = waits ? dense::gpu::key_of(fabs(row_[0])) : 0;
    const int best = dense::gpu::lane_of(cuda::warp_max(key | (kTieBits - lane_)));
    const bool wins = lane_ == best;
    // A row that wins later than one below it is an inversion of the permutation.
    is_odd_ = is_odd_ != (waits && lane_ < best);
    auto* const line = reinterpret_cast<double2*>(shared_.lines[k % 2]);
    if (wins) {
      step_ = k;
      pivot_ = row_[0];
#pragma unroll
      for (int j = 0; j < kWidth; j += 2) line[j / 2] = {row_[j], row_[j + 1]};
    }
    __syncwarp();
    const double2 head = line[0];
    const double multiplier = wins ? 0 : row_[0] * dense::team::reciprocal(head.x);
    row_[0] = fma(-multiplier, head.y, row_[1]);
#pragma unroll
    for (int j = 2; j < kWidth; j += 2) {
      const double2 pair = line[j / 2];
      row_[j - 1] = fma(-multiplier, pair.x, row_[j]);
      row_[j] = fma(-multiplier, pair.y, row_[j + 1]);
    }
    row_[kWidth - 1] = wins ? 1 : -multiplier;
  }

  // By Y·(M·v) − v. Figures that leave the range of float, or are NaN, fail.
  __device__ __forceinline__ bool check() {
    if (cuda::ballot(lane_ < kWidth && (step_ == kWaiting || (step_ < n_) != (lane_ < n_))) != 0)
      return false;
    if (lane_ < kWidth) {
      shared_.products[step_] = product_;
      shared_.winners[step_] = lane_;
    }
    __syncwarp();
    const double inverse = dense::team::reciprocal(pivot_);
    double residual = -core::screen_probe(step_, 0);
    double sum = 0;
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      row_[j] *= inverse;
      sum += fabs(row_[j]);
      residual = fma(row_[j], shared_.products[j], residual);
    }
    const float inverse_norm = largest_of_rows(sum);
    const float condition = norm_ * inverse_norm;
    const Tests tests(task_, false, true);
    if (!(fmaxf(norm_, inverse_norm) < 0x1p100F) ||
        !tests.is_explained(largest_of_rows(fabs(residual)), condition))
      return false;
    // Scaling might raise the condition number by a factor of about n, and so to a warning.
    if (task_.is_single) return condition <= 0x1p20F;
    return tests.owes_little_to_units(condition, 0) ||
           (condition <= 0x1p36F && tests.owes_little_to_units(condition, sensitivity()));
  }

  // Σ|mᵢⱼ|·|yⱼᵢ|.
  [[nodiscard]] __device__ __forceinline__ float sensitivity() const {
    const Strided<T> m = oriented(task_.a);
    double sum = 0;
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      if (lane_ < n_ && j < n_) sum += fabs(row_[j] * m(shared_.winners[j], step_));
    }
    return cuda::merge_lanes(static_cast<float>(sum), [](float x, float y) { return x + y; });
  }

  __device__ __forceinline__ void deliver() const {
    if (task_.has_determinant()) {
      const auto product = cuda::merge_lanes(Product<double>::of(is_odd_ ? -pivot_ : pivot_),
                                             [](auto p, auto q) { return p.times(q); });
      if (lane_ == 0) deliver_determinant(task_, item_, product, Status::ok);
    }
    const Strided<T> y = oriented(task_.x);
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      if (lane_ < n_ && j < n_) y(step_, shared_.winners[j]) = static_cast<T>(row_[j]);
    }
  }

  static constexpr int kWaiting = -1;

  const Task& task_;
  Index item_;
  Shared& shared_;
  int n_ = task_.order;
  int lane_ = cuda::lane_id();
  int step_ = lane_ < kWidth ? kWaiting : kWidth;
  double row_[kWidth];
  double pivot_ = 1;
  double product_ = 0;
  float norm_ = 0;
  bool is_odd_ = false;
};

template <class T, int kWidth>
__global__ void __launch_bounds__(kWarps* cuda::kWarpSize, 5)
    invert_by_warps(const __grid_constant__ Task task) {
  __shared__ typename WarpInverse<T, kWidth>::Shared shared[kWarps];
  const Index item = Index{blockIdx.x} * kWarps + cuda::warp_id();
  if (item < task.count) WarpInverse<T, kWidth>(task, item, shared[cuda::warp_id()]).run();
}

template <class T>
auto kernel_for(int order) {
  return order <= 20   ? invert_by_warps<T, 20>
         : order <= 26 ? invert_by_warps<T, 26>
                       : invert_by_warps<T, 32>;
}

}  // namespace

void invert_in_warps(cuda::Backend& backend, const Task& task) {
  cuda::launch(backend, "invert_by_warps",
               task.is_single ? kernel_for<float>(task.order) : kernel_for<double>(task.order),
               {core::divide_up(task.count, kWarps), kWarps * cuda::kWarpSize}, task);
}

}  // namespace pivotry::stack::gpu
