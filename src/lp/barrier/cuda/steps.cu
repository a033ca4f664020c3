// Only the sums of a pass cross to the host, a few numbers for each block.
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "lp/barrier/cuda/kernels.hpp"
#include "lp/barrier/steps.hpp"

namespace pivotry::lp::barrier {
namespace gpu {
namespace {

using core::Block;
using core::Range;
using cuda::kWarpSize;

constexpr int kThreads = 512;
constexpr int kLanesOfLine = 4;

// The first thread gets the block's values, merged.
template <class T, class Merge>
__device__ T merge_block(T value, Merge merge) {
  constexpr int kWarps = kThreads / kWarpSize;
  auto* const of_warps = cuda::dynamic_shared<T>();
  value = cuda::merge_lanes(value, merge);
  if (cuda::lane_id() == 0) of_warps[cuda::warp_id()] = value;
  __syncthreads();
  if (cuda::warp_id() > 0) return value;
  return cuda::merge_lanes<kWarps>(of_warps[cuda::lane_id() % kWarps], merge);
}

template <class P>
__global__ void __launch_bounds__(kThreads)
    run_pass(const P pass, const Vectors v, const Range nodes, Sums* const of_blocks) {
  Sums sums;  // NOLINT(misc-const-correctness): some passes write it.
  for (Index k = nodes.first + blockIdx.x * kThreads + threadIdx.x; k < nodes.last;
       k += gridDim.x * kThreads) {
    if constexpr (Summing<P>) {
      pass(v, static_cast<int>(k), sums);
    } else {
      pass(v, static_cast<int>(k));
    }
  }
  if constexpr (Summing<P>) {
    sums = merge_block(sums, [](Sums a, const Sums& b) {
      a.add(b);
      return a;
    });
    if (threadIdx.x == 0) of_blocks[blockIdx.x] = sums;
  }
}

// The first blocks take a long line each.
__global__ void __launch_bounds__(kThreads)
    multiply_lines(const LinesView a, const double* const x, double* const y) {
  const bool is_long = blockIdx.x < a.long_count;
  const int team = is_long ? kThreads : kLanesOfLine;
  const Index line = is_long ? a.long_lines[blockIdx.x]
                             : ((blockIdx.x - a.long_count) * kThreads + threadIdx.x) / team;
  const Index first = a.offsets[min(line, a.count - 1)];
  const Index last = a.offsets[min(line + 1, a.count)];
  const bool is_own = line < a.count && (is_long || last - first <= kLongLine);
  double sum = 0;
  for (Index at = first + threadIdx.x % team; is_own && at < last; at += team)
    sum = fma(a.values[at], x[a.indices[at]], sum);
  const auto plus = [](double p, double q) { return p + q; };
  sum = is_long ? merge_block(sum, plus) : cuda::merge_lanes<kLanesOfLine>(sum, plus);
  if (is_own && threadIdx.x % team == 0) y[a.targets != nullptr ? a.targets[line] : line] = sum;
}

__global__ void __launch_bounds__(kThreads)
    weigh_rows(const Block<const double> a, const double* const weights, double* const weighted) {
  const Index at = Index{blockIdx.x} * kThreads + threadIdx.x;
  if (at < a.rows * a.columns) weighted[at] = sqrt(weights[at / a.columns]) * a.data[at];
}

class CudaSteps final : public Steps {
 public:
  explicit CudaSteps(cuda::Backend& backend) : gpu_(backend) {}

  Sums run(const Pass& pass, const Vectors& vectors, Range nodes) override {
    return std::visit([&](const auto& own) { return launch_pass(own, vectors, nodes); }, pass);
  }

  void multiply(const LinesView& a, const double* x, double* y) override {
    cuda::launch(gpu_, "multiply_lines", multiply_lines,
                 shape_of(a.long_count + core::divide_up(a.count * kLanesOfLine, kThreads)), a, x,
                 y);
  }

  void multiply(Block<const double> a, bool is_transposed, const double* x, double* y) override {
    gpu_.cublas().multiply_vector(
        is_transposed ? core::Operation::transpose : core::Operation::none, a, x, y);
  }

  void clear(const FactorView& view) override {
    fill_bytes(gpu_, view.factor, 0, view.factor_size * sizeof(double));
  }

  void add_gram(Block<const double> a, const double* weights, double* scratch,
                const FactorView& view) override {
    cuda::launch(gpu_, "weigh_rows", weigh_rows,
                 {core::divide_up(a.rows * a.columns, kThreads), kThreads}, a, weights, scratch);
    gpu_.cublas().add_gram({scratch, a.rows, a.columns, a.columns},
                           {view.factor, a.columns, a.columns, a.columns});
  }

  void factor(const FactorView& view) override { gpu::factor(gpu_, view); }

  void solve(const FactorView& view, const double* b, double* x) override {
    gpu::solve(gpu_, view, b, x);
  }

 private:
  static cuda::Shape shape_of(Index blocks) {
    return {blocks, kThreads, kThreads / kWarpSize * sizeof(Sums)};
  }

  template <class P>
  Sums launch_pass(const P& pass, const Vectors& vectors, Range nodes) {
    Index blocks = core::divide_up(nodes.size(), kThreads);
    if (Summing<P>) blocks = std::min<Index>(blocks, cuda::Backend::kMailboxBytes / sizeof(Sums));
    auto* const of_blocks = static_cast<Sums*>(gpu_.mailbox());
    cuda::launch(gpu_, "run_pass", run_pass<P>, shape_of(blocks), pass, vectors, nodes, of_blocks);
    Sums sums;
    if (!Summing<P>) return sums;
    gpu_.wait();
    for (Index block = 0; block < blocks; ++block) sums.add(of_blocks[block]);
    return sums;
  }

  cuda::Backend& gpu_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend) {
  return std::make_unique<gpu::CudaSteps>(backend);
}

}  // namespace pivotry::lp::barrier
