// The screen with a team for each matrix: a warp, a block, or for a few large matrices many blocks.
#include <algorithm>
#include <bit>
#include <complex>
#include <cstdlib>

#include "cuda/launch.cuh"
#include "dense/cuda/team/elimination.cuh"
#include "stack/cuda/condition.cuh"
#include "stack/cuda/deliver.cuh"
#include "stack/cuda/kernels.hpp"
#include "stack/cuda/load.cuh"
#include "stack/cuda/residuals.cuh"

namespace pivotry::stack::gpu {
namespace {

using dense::team::kMostThreads;
using dense::team::kStripWidth;

// A team's barrier has a cache line to itself.
constexpr int kArrivalStride = 32;

template <class W>
class TeamScreen {
 public:
  __device__ __forceinline__ TeamScreen(const Plan& plan, const Workspace<W>& workspace) : plan_(plan), w_(workspace) {}

  __device__ __forceinline__ void run() {
    Status status = Status::ok;
    if (plan_.stage != Stage::judge) status = factor();
    if (plan_.stage == Stage::whole && status == Status::ok && inverts()) {
      status = judge_inverse();
    } else if (plan_.stage != Stage::load && status == Status::ok) {
      status = judge_factors();
    }
    if (status == Status::ok || status == Status::singular) {
      w_.team.sync();
      status = deliver(w_, status);
    }
    if (w_.team.rank() == 0) deliver_findings(w_.task, w_.item, status, condition_, residual_);
  }

 private:
  [[nodiscard]] __device__ bool inverts() const { return w_.task.goal == Goal::inverse; }

  [[nodiscard]] __device__ dense::team::Elimination<W> elimination() const {
    return {w_.team, w_.matrix(), {plan_.panel_width, plan_.staged_columns},
            reinterpret_cast<W*>(cuda::dynamic_shared<std::byte>() + plan_.shared_start)};
  }

  // Cholesky's method comes first, where that is tried.
  __device__ __forceinline__ Status factor() {
    const Task& task = w_.task;
    const bool is_loaded = plan_.stage == Stage::eliminate;
    w_.is_hermitian = is_loaded || task.is_by_triangle || (task.tries_cholesky && looks_hermitian(w_));
#pragma unroll 1
    for (;; w_.is_hermitian = false) {
      const bool is_good = is_loaded || load(w_);
      if (is_good && plan_.stage == Stage::load)
        return w_.is_hermitian ? kLoadedAsHermitian : w_.has_like_rows() ? kLoaded : kLeft;
      if (!w_.is_hermitian) {
        if (!is_good) return kLeft;
        // The caller's own factors have LAPACK's pivots, unless the rows' units forbid that.
        const bool weighs = task.goal != Goal::lu || !w_.has_like_rows();
        elimination().lu(w_.parts.columns, inverts(), {weighs ? w_.row_scales() : nullptr, w_.exchanges()}, w_.origins());
        return Status::ok;
      }
      const bool skips_sides = inverts() && task.is_by_triangle;
      if (is_good && elimination().cholesky(skips_sides ? w_.first_side() : w_.parts.columns, inverts() && !skips_sides))
        return Status::ok;
      if (is_loaded || task.is_by_triangle) return kLeft;
    }
  }

  __device__ __forceinline__ Status judge_factors() {
    const Tests tests = w_.tests();
    const bool is_cholesky = w_.task.goal == Goal::cholesky;
    if (is_cholesky) {
      const Forms forms = compare_forms(w_);
      residual_ = forms.error;
      if (!tests.is_stable(residual_)) return kLeft;
      if (tests.passes_at_first_sight(w_[Figure::norm] * forms.inverse_norm, kProbes)) return Status::ok;
    }
    if (plan_.stage != Stage::judge || is_cholesky) elimination().substitute_back({w_.first_side(), w_.parts.columns});
    if (!is_cholesky) {
      check_solutions(w_);
      residual_ = w_[Figure::error];
      if (!tests.is_stable(residual_) || w_.bits(Figure::doubt) != 0) return kLeft;
      if (tests.passes_at_first_sight(w_[Figure::norm] * w_[Figure::inverse_norm], kProbes)) return Status::ok;
    }
    const Estimate estimate = estimate_condition(w_);
    condition_ = w_[Figure::norm] * estimate.inverse_norm;
    return tests.verdict(condition_, estimate.sensitivity);
  }

  __device__ __forceinline__ Status judge_inverse() {
    const Tests tests = w_.tests();
    elimination().substitute_back({w_.first_side(), 2 * w_.first_side()});
    if (w_.task.is_by_triangle) multiply_inverse_factors();
    check_inverse(w_);
    condition_ = w_[Figure::norm] * w_[Figure::inverse_norm];
    residual_ = w_[Figure::residual];
    // No units change what Cholesky's method does, so its norms suffice.
    const bool holds = w_.is_hermitian || tests.is_entrywise_stable(w_[Figure::error]);
    if (!holds || !tests.is_explained(residual_, condition_) || w_.bits(Figure::doubt) != 0) return kLeft;
    return tests.verdict(condition_, tests.is_singular(condition_) ? sensitivity_of(w_) : 0);
  }

  // From Z = U⁻¹ to Z·D·Zᴴ, which is exactly Hermitian, as in dense/hermitian.cpp. Z takes the place
  // of A, and −D·Zᴴ goes to the last columns.
  __device__ __forceinline__ void multiply_inverse_factors() const {
    const int n = w_.order();
    const int side = w_.first_side();
    const int shift = side + kGrain;
    const auto m = w_.matrix();
    const auto& team = w_.team;
    for_each_entry(
        team, n, n,
        [&](int k, int j) { return core::times_real(core::conjugate(m[j][side + k]), -core::real_part(m[k][k])); },
        [&](int k, int j, W entry) { m[k][side + shift + j] = entry; });
    team.sync();
    for_each_entry(
        team, n, n, [&](int i, int k) { return m[i][side + k]; },
        [&](int i, int k, W entry) {
          m[i][k] = entry;
          m[i][side + k] = W(0);
        });
    team.sync();
    dense::team::update(team, m, {.rows = {0, n}, .columns = {side, 2 * side}, .depth = {0, n}, .shift = shift});
    for_each_entry(
        team, n, n, [&](int i, int j) { return j <= i ? m[j][side + i] : W(0); },
        [&](int i, int j, W entry) {
          if (j <= i) m[i][side + j] = hermitian_entry(entry, i, j, true);
        });
    team.sync();
  }

  const Plan& plan_;
  Workspace<W> w_;
  float condition_ = 0;
  float residual_ = 0;
};

template <class W>
__global__ void __launch_bounds__(kMostThreads, 1)
    screen_by_teams(const __grid_constant__ Task task, const __grid_constant__ Plan plan) {
  const int number = static_cast<int>(blockIdx.x) / plan.blocks_each;
  const dense::team::Team team{plan.blocks_each, static_cast<int>(blockIdx.x) % plan.blocks_each,
                               plan.arrivals + number * kArrivalStride};
  std::byte* const memory = plan.parts.is_shared
                                ? cuda::dynamic_shared<std::byte>() + plan.shared_start
                                : plan.workspaces + number * plan.parts.bytes;
  auto* const places = task.order <= kMostTeamOrder ? dense::team::Shared<W>::template rest<std::uint16_t>() : nullptr;
#pragma unroll 1
  for (Index item = number; item < task.count; item += plan.teams)
    TeamScreen<W>(plan, {task, plan.parts, team, memory, item, places, plan.is_hermitian}).run();
}

int knob(const char* name, int usual) {  // TUNE
  const char* const value = std::getenv(name);  // TUNE
  return value != nullptr && std::atoi(value) >= 0 ? std::atoi(value) : usual;  // TUNE
}  // TUNE

template <class W>
Parts parts_for(const Task& task, bool is_shared) {
  const int n = task.order;
  Parts parts{};
  parts.is_shared = is_shared;
  parts.columns = padded(n) + (task.goal != Goal::inverse ? padded(kProbes + task.sides)
                                : task.is_by_triangle      ? 2 * padded(n) + kGrain
                                                           : padded(n) + kGrain);
  const Index line = (is_shared ? 16 : 128);
  parts.stride = is_shared ? dense::team::shared_stride<W>(parts.columns)
                            : static_cast<int>(core::round_up(parts.columns, line / sizeof(W)));
  const auto cut = [&](std::size_t bytes) {
    return std::exchange(parts.bytes, parts.bytes + core::round_up(static_cast<Index>(bytes), line));
  };
  cut(static_cast<int>(Figure::count) * sizeof(unsigned));
  parts.row_scales = cut(n * sizeof(double));
  parts.column_scales = cut((n + task.sides) * sizeof(double));
  parts.line_sums = cut(n * sizeof(double));
  parts.vectors = cut(2 * sizeof(W) * n);
  parts.origins = cut(n * sizeof(int));
  parts.exchanges = cut(n * sizeof(int));
  parts.matrix = cut(sizeof(W) * n * parts.stride);
  return parts;
}

// Many matrices get as few threads as hold a strip, since a step's barriers then cost the least.
// A few get more, and past what shared memory holds they share out the multiprocessors.
template <class W>
Plan plan_for(const cuda::Backend& backend, const Task& task) {
  const int n = task.order;
  const Index multiprocessors = backend.limits().multiprocessors;
  const auto shared_room = static_cast<std::size_t>(backend.limits().shared_bytes_per_block);
  const bool is_few = task.count <= multiprocessors || n > kMostTeamOrder;
  Plan plan{};
  plan.threads = std::clamp<int>(std::bit_ceil<unsigned>(is_few ? 4 * n : n), cuda::kWarpSize, kMostThreads);
  plan.threads = std::max<int>(knob("PV_THREADS", plan.threads), std::min<int>(512, std::bit_ceil<unsigned>(n) / 2));
  plan.shared_start = sizeof(dense::team::Shared<W>) + core::round_up(std::min(n, kMostTeamOrder) * sizeof(std::uint16_t), 16);
  const Index resident = kMostThreads / plan.threads;

  plan.parts = parts_for<W>(task, true);
  plan.shared_bytes = plan.shared_start + plan.parts.bytes;
  plan.blocks_each = 1;
  plan.panel_width = kStripWidth;
  plan.teams = std::min<Index>(task.count, 1 << 30);
  if (plan.shared_bytes <= shared_room && knob("PV_SHARED", plan.shared_bytes * (is_few ? 1 : (resident + 1) / 2) <= shared_room) != 0) {
    plan.panel_width = knob("PV_PANEL", plan.panel_width);
    return plan;
  }

  plan.parts = parts_for<W>(task, false);
  plan.shared_bytes = plan.shared_start;
  plan.panel_width = knob("PV_PANEL", n > 128 ? 64 : 32);
  const Index entries = Index{n} * plan.parts.columns;
  if (is_few) plan.blocks_each = static_cast<int>(std::clamp<Index>(entries / knob("PV_EACH", 4096), 1, std::max<Index>(multiprocessors / task.count, 1)));
  if (plan.blocks_each > 1) plan.threads = std::max(plan.threads, 128);  // As Team requires.
  const Index fitting = std::max<Index>(backend.allowed_bytes() / 2 / plan.parts.bytes, 1);
  plan.teams = std::min({task.count, multiprocessors * knob("PV_RESIDENT", resident) / plan.blocks_each, fitting});

  const int share = padded(static_cast<int>(core::divide_up(padded(n) + padded(kProbes + task.sides), plan.blocks_each)));
  const std::size_t stage_bytes = sizeof(W) * plan.panel_width * dense::team::shared_stride<W>(plan.panel_width + share);
  if (knob("PV_STAGED", 1) != 0 && plan.blocks_each > 1 && (task.is_by_triangle || task.tries_cholesky) && share <= 72 &&
      plan.shared_start + stage_bytes <= shared_room) {
    plan.staged_columns = share;
    plan.shared_bytes += stage_bytes;
  }
  return plan;
}

}  // namespace

template <class W>
Teams<W>::Teams(cuda::Backend& backend, const Task& task)
    : backend_(backend), order_(task.order), plan_(plan_for<cuda::Native<W>>(backend, task)) {
  if (plan_.parts.is_shared) return;
  const std::size_t barrier_bytes = plan_.teams * kArrivalStride * sizeof(unsigned);
  memory_ = {backend, static_cast<Index>(barrier_bytes + plan_.teams * plan_.parts.bytes)};
  plan_.arrivals = reinterpret_cast<unsigned*>(memory_.data());
  plan_.workspaces = memory_.data() + barrier_bytes;
  if (plan_.blocks_each > 1)
    cuda::check(cudaMemsetAsync(plan_.arrivals, 0, barrier_bytes, backend.stream()), "clearing the barriers");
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
  return {reinterpret_cast<W*>(plan_.workspaces + parts.matrix), order_, parts.columns, parts.stride};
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
