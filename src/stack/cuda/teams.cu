// The screen with a team for each matrix: a warp, a block, or for a few large matrices many blocks.
#include <complex>

#include "cuda/launch.cuh"
#include "dense/cuda/team/elimination.cuh"
#include "pivotry/error.hpp"
#include "stack/cuda/condition.cuh"
#include "stack/cuda/deliver.cuh"
#include "stack/cuda/kernels.hpp"
#include "stack/cuda/load.cuh"
#include "stack/cuda/plan.cuh"
#include "stack/cuda/residuals.cuh"

namespace pivotry::stack::gpu {
namespace {

// A team's barrier has a cache line to itself.
constexpr int kArrivalStride = 32;

// From Z = U⁻¹ to Z·D·Zᴴ, which is exactly Hermitian, as in dense/hermitian.cpp. Z takes the place
// of A, and −D·Zᴴ goes to the last columns.
template <class W>
__device__ __noinline__ void multiply_inverse_factors() {
  const Workspace<W>& w = Workspace<W>::get();
  const int n = w.order();
  const int side = w.first_side();
  const int shift = side + kGrain;
  const auto m = w.matrix;
  for_each_entry(
      w.team, n, n,
      [&](int k, int j) {
        return core::times_real(core::conjugate(m[j][side + k]), -core::real_part(m[k][k]));
      },
      [&](int k, int j, W entry) { m[k][side + shift + j] = entry; });
  w.team.sync();
  for_each_entry(
      w.team, n, n, [&](int i, int k) { return m[i][side + k]; },
      [&](int i, int k, W entry) {
        m[i][k] = entry;
        m[i][side + k] = W(0);
      });
  w.team.sync();
  update(&w.team, w.matrix,
         {.rows = {0, n}, .columns = {side, 2 * side}, .depth = {0, n}, .shift = shift});
  for_each_entry(
      w.team, n, n, [&](int i, int j) { return j <= i ? m[j][side + i] : W(0); },
      [&](int i, int j, W entry) {
        if (j <= i) m[i][side + j] = hermitian_entry(entry, i, j, true);
      });
  w.team.sync();
}

template <class W>
class TeamScreen {
 public:
  __device__ __forceinline__ void run(const Task& task, const Plan& plan) {
    const Stage stage = plan.stage;
    Status status = Status::ok;
    if (stage != Stage::judge) status = factor(task, plan);
    if (status == Status::ok)
      status = task.goal == Goal::inverse ? judge_inverse(task) : judge_factors(task, stage);
    if (status == Status::ok || status == Status::singular) {
      w().team.sync();
      status = deliver<W>(status);
    }
    if (w().team.rank() == 0) deliver_findings(task, w().item, status, condition_, residual_);
  }

 private:
  __device__ static Workspace<W>& w() { return Workspace<W>::get(); }

  // Cholesky's method comes first, where that is tried.
  __device__ __forceinline__ static Status factor(const Task& task, const Plan& plan) {
    const bool is_whole = plan.stage == Stage::whole;
    const bool inverts = task.goal == Goal::inverse;
    bool is_hermitian = task.is_by_triangle || (task.tries_cholesky && looks_hermitian(w()));
#pragma unroll 1
    for (;; is_hermitian = false) {
      const bool is_good = load<W>(is_hermitian, plan.stage);
      if (!is_hermitian) {
        if (!is_good) return kLeft;
        // The dense steps compare pivots as they are.
        if (!is_whole) return w().has_like_rows() ? kLoaded : kLeft;
        // The caller's own factors have LAPACK's pivots, unless the rows' units forbid that.
        if (threadIdx.x == 0)
          w().pivoting.weights =
              task.goal == Goal::lu && w().has_like_rows() ? nullptr : w().row_scales;
        __syncthreads();
        w().lu(w().columns, inverts);
        return Status::ok;
      }
      if (is_good && !is_whole && !plan.factors_hermitian) return kLoadedAsHermitian;
      const bool skips_sides = inverts && task.is_by_triangle;
      if (is_good &&
          w().cholesky(skips_sides ? w().first_side() : w().columns, inverts && !skips_sides))
        return is_whole || task.goal == Goal::cholesky ? Status::ok : kFactored;
      if (task.is_by_triangle) return kLeft;
    }
  }

  __device__ __forceinline__ Status judge_factors(const Task& task, Stage stage) {
    const bool is_cholesky = task.goal == Goal::cholesky;
    const auto passes = [](float inverse_norm) {
      return w().tests().passes_at_first_sight(w()[Figure::norm] * inverse_norm, kProbes);
    };
    if (is_cholesky) {
      const Forms forms = compare_forms<W>();
      residual_ = forms.error;
      if (!w().tests().is_stable(residual_)) return kLeft;
      if (passes(forms.inverse_norm)) return Status::ok;
    }
    if (stage != Stage::judge || is_cholesky) w().substitute_back({w().first_side(), w().columns});
    if (!is_cholesky) {
      check_solutions<W>();
      residual_ = w()[Figure::error];
      if (!w().tests().is_stable(residual_) || w().bits(Figure::doubt) != 0) return kLeft;
      if (passes(w()[Figure::inverse_norm])) return Status::ok;
    }
    const Estimate estimate = estimate_condition<W>();
    condition_ = w()[Figure::norm] * estimate.inverse_norm;
    return w().tests().verdict(condition_, estimate.sensitivity);
  }

  __device__ __forceinline__ Status judge_inverse(const Task& task) {
    w().substitute_back({w().first_side(), 2 * w().first_side()});
    if (task.is_by_triangle) multiply_inverse_factors<W>();
    check_inverse<W>();
    condition_ = w()[Figure::norm] * w()[Figure::inverse_norm];
    residual_ = w()[Figure::residual];
    const Tests tests = w().tests();
    // No units change what Cholesky's method does, so its norms suffice.
    const bool holds = w().is_hermitian || tests.is_entrywise_stable(w()[Figure::error]);
    if (!holds || !tests.is_explained(residual_, condition_) || w().bits(Figure::doubt) != 0)
      return kLeft;
    if (tests.verdict(condition_, 0) == Status::ok) return Status::ok;
    return tests.verdict(condition_, sensitivity_of<W>());
  }

  float condition_ = 0;
  float residual_ = 0;
};

template <class W>
__device__ __forceinline__ Workspace<W> workspace_for(const Task& task, const Plan& plan,
                                                      int number) {
  using Matrix = dense::team::Augmented<W>;
  const Parts& parts = plan.parts;
  std::byte* const shared = cuda::dynamic_shared<std::byte>() + plan.shared_start;
  std::byte* const memory = parts.is_shared ? shared : plan.workspaces + number * parts.bytes;
  const auto point = [&]<class U>(U*& pointer, std::size_t offset) {
    pointer = reinterpret_cast<U*>(memory + offset);
  };
  Workspace<W> w{};
  w.team = {plan.blocks_each, static_cast<int>(blockIdx.x) - number * plan.blocks_each,
            plan.arrivals + number * kArrivalStride};
  w.matrix = Matrix::of(reinterpret_cast<W*>(memory + parts.matrix), parts.stride, task.order);
  w.panel_width = plan.panel_width;
  w.band_start = static_cast<int>(plan.band_start);
  w.task = task;
  w.item = number;
  w.is_hermitian = plan.is_hermitian;
  w.columns = parts.columns;
  point(w.figures, 0);
  point(w.row_scales, parts.row_scales);
  point(w.column_scales, parts.column_scales);
  point(w.line_sums, parts.line_sums);
  point(w.vectors[0], parts.vectors);
  w.vectors[1] = w.vectors[0] + task.order;
  point(w.origins, parts.origins);
  point(w.pivoting.exchanges, parts.exchanges);
  return w;
}

template <class W>
__global__ void __launch_bounds__(kMostThreads, 1)
    screen_by_teams(const __grid_constant__ Task task, const __grid_constant__ Plan plan) {
  Workspace<W>& w = Workspace<W>::get();
  if (threadIdx.x == 0)
    w = workspace_for<W>(task, plan, static_cast<int>(blockIdx.x / plan.blocks_each));
  __syncthreads();
#pragma unroll 1
  while (w.item < task.count) {
    if (!task.is_second_try || task.status[w.item] == kLeft) TeamScreen<W>().run(task, plan);
    __syncthreads();
    if (threadIdx.x == 0) w.item += plan.teams;
    __syncthreads();
  }
}

}  // namespace

template <class W>
Teams<W>::Teams(cuda::Backend& backend, const Task& task)
    : backend_(backend), order_(task.order), plan_(plan_for<cuda::Native<W>>(backend, task)) {
  if (plan_.parts.is_shared) return;
  const std::size_t barrier_bytes = plan_.teams * kArrivalStride * sizeof(unsigned);
  // Fewer teams give the same bits.
  while (memory_.data() == nullptr) {
    try {
      memory_ = {backend, static_cast<Index>(barrier_bytes + plan_.teams * plan_.parts.bytes)};
    } catch (const MemoryError&) {
      if (plan_.teams == 1) throw;
      plan_.teams /= 2;
    }
  }
  plan_.arrivals = reinterpret_cast<unsigned*>(memory_.data());
  plan_.workspaces = memory_.data() + barrier_bytes;
  if (plan_.blocks_each > 1)
    cuda::check(cudaMemsetAsync(plan_.arrivals, 0, barrier_bytes, backend.stream()),
                "clearing the barriers");
}

template <class W>
void Teams<W>::launch(const Task& task, Stage stage, bool is_hermitian) const {
  Plan plan = plan_;
  plan.stage = stage;
  plan.is_hermitian = is_hermitian;
  cuda::launch(backend_, "screen_by_teams", screen_by_teams<cuda::Native<W>>,
               {plan.teams * plan.blocks_each, plan.threads, plan.shared_bytes,
                plan.blocks_each > 1 ? cuda::Grouping::cooperative : cuda::Grouping::independent},
               task, plan);
}

template <class W>
core::Block<W> Teams<W>::matrix() const {
  const Parts& parts = plan_.parts;
  return {reinterpret_cast<W*>(plan_.workspaces + parts.matrix), order_, parts.columns,
          parts.stride};
}

template <class W>
int* Teams<W>::origins() const {
  return reinterpret_cast<int*>(plan_.workspaces + plan_.parts.origins);
}

template <class W>
int* Teams<W>::exchanges() const {
  return reinterpret_cast<int*>(plan_.workspaces + plan_.parts.exchanges);
}

template class Teams<double>;
template class Teams<std::complex<double>>;

}  // namespace pivotry::stack::gpu
