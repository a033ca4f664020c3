// The shape of a launch of the screen's teams, and of their workspaces. Both were tuned on Hopper.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "stack/cuda/workspace.cuh"

namespace pivotry::stack::gpu {

using dense::team::kMostThreads;
using dense::team::kStripWidth;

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
    return std::exchange(parts.bytes,
                         parts.bytes + core::round_up(static_cast<Index>(bytes), line));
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

/// Many matrices get as few threads as hold a strip, since a step's barriers then cost the least. A
/// few get more, and so do those that Cholesky's bands suit.
template <class W>
int threads_for(const Task& task, bool is_few) {
  const int n = task.order;
  if (is_few) return n > cuda::kWarpSize ? kMostThreads : kMostThreads / 2;
  if (task.is_by_triangle && n > 100) return kMostThreads;
  const bool takes_two_rows =
      !core::kIsComplex<W> && n > 64 && task.goal != Goal::inverse && !task.is_by_triangle;
  const auto rows = static_cast<int>(std::bit_ceil<unsigned>(n));
  return std::clamp(takes_two_rows                  ? rows / 2
                    : task.is_by_triangle && n > 48 ? 2 * rows
                                                    : rows,
                    cuda::kWarpSize, kMostThreads);
}

/// A workspace is in shared memory unless that would halve the resident teams. Otherwise a few
/// matrices share out the multiprocessors.
template <class W>
Plan plan_for(const cuda::Backend& backend, const Task& task) {
  // Beyond it the dense steps are faster, with their deeper products.
  constexpr int kMostHermitianOrder = 3072;
  constexpr Index kLeastEntriesOfBlock = 2048;
  const int n = task.order;
  const Index multiprocessors = backend.limits().multiprocessors;
  const bool is_few = task.count <= multiprocessors;
  Plan plan{};
  plan.threads = threads_for<W>(task, is_few);
  plan.factors_hermitian = n <= kMostHermitianOrder;
  plan.shared_start = dense::team::kFixedBytes<W> +
                      core::round_up(std::min(n, kMostTeamOrder) * sizeof(std::uint16_t), 16);
  if (plan.threads == kMostThreads && (task.is_by_triangle || task.tries_cholesky)) {
    plan.band_start = plan.shared_start;
    plan.shared_start += sizeof(typename dense::team::Band<W>::Shared);
  }

  const Index resident = kMostThreads / plan.threads;
  plan.parts = parts_for<W>(task, true);
  plan.shared_bytes = plan.shared_start + plan.parts.bytes;
  plan.blocks_each = 1;
  plan.panel_width = kStripWidth;
  // Most teams of a second try find nothing to do, so each looks at several matrices.
  plan.teams = task.is_second_try ? core::divide_up(task.count, 8) : task.count;
  const std::size_t shared_bytes = plan.shared_bytes * (is_few ? 1 : (resident + 1) / 2);
  if (std::cmp_less_equal(shared_bytes, backend.limits().shared_bytes_per_block)) return plan;

  plan.parts = parts_for<W>(task, false);
  plan.shared_bytes = plan.shared_start;
  const Index useful = Index{n} * plan.parts.columns / kLeastEntriesOfBlock;
  if (is_few)
    plan.blocks_each = static_cast<int>(std::clamp<Index>(useful, 1, multiprocessors / task.count));
  // With many blocks, the leader's own products in a panel would keep the others waiting.
  plan.panel_width = n <= 128 || plan.blocks_each > 8 ? 32 : 64;
  const Index fitting = std::max<Index>(backend.allowed_bytes() / 2 / plan.parts.bytes, 1);
  plan.teams = std::min({task.count, multiprocessors * resident / plan.blocks_each, fitting});
  return plan;
}

}  // namespace pivotry::stack::gpu
