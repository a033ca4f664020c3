// The kernels of the explicit inverse on the GPU, and what they work on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/block.hpp"
#include "lp/model/columns_view.hpp"
#include "lp/simplex/slots.hpp"
#include "lp/simplex/steps.hpp"

namespace pivotry::lp::gpu {

/// What a grid barrier reduces over the blocks: a maximum, a count and a maximum.
struct alignas(16) Reduction {
  unsigned long long best;  // NOLINT(google-runtime-int): the type that atomicMax takes.
  int breakpoints;
  float row_error;
};

/// Triple buffering: one is written, the one before is read, and the next is cleared.
inline constexpr int kReductionBuffers = 3;

struct Report {
  Run run;
  int active = 0;
};

/// All in device memory.
struct Arrays {
  ColumnsView a;
  core::Block<double> inverse;
  core::Block<double> active_columns;
  double* weights;
  Slots slots;

  /// A row of B⁻¹·[A −I], and a column.
  double* row;
  double* column;
  Breakpoint* breakpoints;
  std::uint32_t* slope_drops;
  Reduction* reductions;
  Report* report;
  /// Each block's own vectors, or null if they are in its shared memory.
  std::byte* block_vectors;
};

/// The grid, which stays on the device for a whole run.
struct Grid {
  int blocks = 0;
  int threads = 0;
  std::size_t vector_bytes = 0;  ///< For each block.
  bool vectors_are_shared = false;
};

[[nodiscard]] Grid plan_grid(const cuda::Backend& backend, const ColumnsView& a,
                             const Tuning& tuning);

/// Makes a run of iterations in one launch. It leaves a report, and the slots' new permutation.
void iterate(cuda::Backend& backend, const Grid& grid, Iteration kind, const Arrays& arrays,
             const State& state, const Rules& rules);

/// The steps of ExplicitInverse that have these names.
void gather(cuda::Backend& backend, const Arrays& arrays, const int* basic,
            core::Block<double> inactive);
void weigh_rows(cuda::Backend& backend, const Arrays& arrays);

}  // namespace pivotry::lp::gpu
