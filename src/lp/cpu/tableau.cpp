#include "lp/cpu/tableau.hpp"

#include <algorithm>
#include <cmath>

#include "core/blas.hpp"
#include "lp/cpu/kernels.hpp"
#include "lp/cpu/sharing.hpp"

namespace pivotry::lp::cpu {
namespace {

constexpr Index kDelay = 32;
constexpr Index kVector = 8;  // The kernels' unit of length.

bool can_repay(const ColumnsView& a) {
  return a.dense() && a.rows <= a.columns;
}

Index delayed_entries(const ColumnsView& a) {
  return kDelay * (core::round_up(a.columns, kVector) + a.rows);
}

}  // namespace

// A multiply-add in a matrix product takes a quarter of the time of one in pricing, or less, unless
// what is priced fits the nearest caches. Waiting for as long as it takes to build bounds the loss
// in a run that ends, or inverts again, soon after.
bool Tableau::repays(const ColumnsView& a, Index active, Index iterations) {
  constexpr Index kGain = 4;
  constexpr Index kCachedEntries = Index{1} << 15;
  return can_repay(a) && active * a.columns > kCachedEntries && kGain * active >= a.rows &&
         kGain * iterations >= a.rows;
}

double Tableau::bytes(const ColumnsView& a) {
  return can_repay(a) ? static_cast<double>(delayed_entries(a) * sizeof(double)) : 0;
}

Tableau::Tableau(core::Backend& backend, double* storage, const ColumnsView& a, const State& state,
                 const Slots& slots, core::Block<const double> inverse)
    : table_{storage, a.rows, a.columns, a.columns}, delayed_(backend, delayed_entries(a)) {
  const Index stride = core::round_up(a.columns, kVector);
  std::fill_n(delayed_.data(), delayed_entries(a), 0.0);
  pivot_rows_ = {delayed_.data(), kDelay, a.columns, stride};
  multiples_ = {delayed_.data() + kDelay * stride, a.rows, kDelay, kDelay};

  // A basic logical's row of B⁻¹ has a −1 that is not stored.
  share_out(a.columns, a.entries(), [&](Range share) {
    for (Index first = share.first; first < share.last; first += kDelay) {
      const Range panel = Range{first, share.last}.head(kDelay);
      for (Index i = 0; i < a.rows; ++i) {
        const int own_row = state.basic[i] - a.columns;
        for (Index j = panel.first; j < panel.last; ++j) {
          table_(i, j) = own_row < 0 ? 0 : -a.values[a.start(j) + own_row];
        }
      }
    }
  });
  // A's active rows pass through V.
  for (Index first = 0; first < slots.active; first += kDelay) {
    const Range part = Range{first, slots.active}.head(kDelay);
    share_out(a.columns, kDelay * a.columns, [&](Range share) {
      for (Index j = share.first; j < share.last; ++j) {
        for (Index slot = part.first; slot < part.last; ++slot) {
          pivot_rows_(slot - first, j) = a.values[a.start(j) + slots.row_at[slot]];
        }
      }
    });
    core::blas::multiply_add<double>(+1, inverse({0, a.rows}, part),
                                     pivot_rows_({0, part.size()}, {0, a.columns}), table_);
  }
}

void Tableau::price(int position, double* row) {
  const Kernels& kernels = best_kernels();
  double* const next = &pivot_rows_(waiting_, 0);
  std::fill(std::copy_n(&table_(position, 0), table_.columns, next), next + pivot_rows_.stride,
            0.0);
  share_out(pivot_rows_.stride / kVector, waiting_ * table_.columns, [&](Range share) {
    const Index first = share.first * kVector;
    for (Index step = 0; step < waiting_; ++step) {
      const double multiple = multiples_(position, step);
      if (multiple == 0) continue;
      kernels.subtract(next + first, multiple, &pivot_rows_(step, first), share.size() * kVector,
                       0);
    }
  });
  std::copy_n(next, table_.columns, row);
}

void Tableau::exchange(const Swap& swap, std::span<const double> column) {
  const double reciprocal = 1 / swap.pivot;
  for (Index i = 0; i < table_.rows; ++i) {
    multiples_(i, waiting_) = std::abs(column[i]) < kNoise ? 0 : column[i] / swap.pivot;
  }
  // The pivot row is replaced at once: taking 1 − 1/pivot of it away would cancel.
  for (Index j = 0; j < table_.columns; ++j) {
    table_(swap.position, j) = pivot_rows_(waiting_, j) * reciprocal;
  }
  std::fill_n(&multiples_(swap.position, 0), ++waiting_, 0.0);
  if (waiting_ < kDelay) return;
  core::blas::multiply_add<double>(-1, multiples_, pivot_rows_, table_);
  waiting_ = 0;
}

}  // namespace pivotry::lp::cpu
