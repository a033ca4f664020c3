#include "lp/simplex/cpu/tableau.hpp"

#include <algorithm>
#include <cmath>

#include "lp/simplex/cpu/kernels.hpp"
#include "lp/simplex/cpu/sharing.hpp"

namespace pivotry::lp::cpu {
namespace {

constexpr Index kDelay = 32;
// A multiply-add in pricing takes as long as about this many in a matrix product.
constexpr Index kGain = 4;

Index padded_columns(const ColumnsView& a) {
  const Index columns = core::round_up(a.columns, kProductColumns);
  return columns % 64 == 0 ? columns + kProductColumns : columns;  // Or rows share few cache sets.
}

bool can_repay(const ColumnsView& a) {
  return a.dense() && a.rows <= a.columns;
}

Index delayed_entries(const ColumnsView& a) {
  return kDelay * (padded_columns(a) + a.rows);
}

}  // namespace

// Nothing is gained if what is priced fits the nearest caches. Waiting for as long as it takes to
// build bounds the loss in a run that ends, or inverts again, soon after.
bool Tableau::repays(const ColumnsView& a, Index active, Index iterations) {
  constexpr Index kCachedEntries = Index{1} << 15;
  return can_repay(a) && active * a.columns > kCachedEntries && kGain * active >= a.rows &&
         kGain * iterations >= a.rows;
}

double Tableau::bytes(const ColumnsView& a) {
  return can_repay(a) ? static_cast<double>(delayed_entries(a) * sizeof(double)) : 0;
}

Tableau::Tableau(core::Backend& backend, double* storage, const ColumnsView& a, const State& state,
                 const Slots& slots, core::Block<const double> inverse)
    : columns_(a.columns),
      table_{storage, a.rows, padded_columns(a), padded_columns(a)},
      delayed_(backend, delayed_entries(a)) {
  const Index stride = table_.stride;
  std::fill_n(delayed_.data(), delayed_entries(a), 0.0);
  pivot_rows_ = {delayed_.data(), kDelay, stride, stride};
  multiples_ = {delayed_.data() + kDelay * stride, a.rows, kDelay, kDelay};

  // A basic logical's row of B⁻¹ has a −1 that is not stored.
  share_out(a.rows, a.entries(), [&](Range share) {
    for (Index i = share.first; i < share.last; ++i) {
      std::fill_n(&table_(i, 0), stride, 0.0);
      const int own_row = state.basic[i] - a.columns;
      if (own_row < 0) continue;
      for (Index j = 0; j < columns_; ++j) table_(i, j) = -a.values[a.start(j) + own_row];
    }
  });
  // A's active rows pass through V, negated.
  for (Index first = 0; first < slots.active; first += kDelay) {
    const Range part = Range{first, slots.active}.head(kDelay);
    share_out(a.columns, kDelay * a.columns, [&](Range share) {
      for (Index j = share.first; j < share.last; ++j) {
        for (Index slot = part.first; slot < part.last; ++slot) {
          pivot_rows_(slot - first, j) = -a.values[a.start(j) + slots.row_at[slot]];
        }
      }
    });
    subtract_product(inverse({0, a.rows}, part), pivot_rows_({0, part.size()}, {0, stride}));
  }
}

void Tableau::subtract_product(core::Block<const double> u, core::Block<const double> v) {
  constexpr Index kPanel = 1024;  // This many columns of V stay in the cache.
  share_out(table_.rows, table_.rows * table_.columns * kDelay / kGain, [&](Range share) {
    for (Index first = 0; first < table_.columns; first += kPanel) {
      const Range panel = Range{first, table_.columns}.head(kPanel);
      best_kernels().subtract_product(u(share, {0, u.columns}), v({0, v.rows}, panel),
                                      table_(share, panel));
    }
  });
}

void Tableau::price(int position, double* row) {
  const Kernels& kernels = best_kernels();
  double* const next = &pivot_rows_(waiting_, 0);
  std::copy_n(&table_(position, 0), table_.columns, next);
  share_out(table_.columns / kProductColumns, waiting_ * table_.columns, [&](Range share) {
    const Index first = share.first * kProductColumns;
    const Index length = share.size() * kProductColumns;
    for (Index step = 0; step < waiting_; ++step) {
      const double multiple = multiples_(position, step);
      if (multiple != 0)
        kernels.subtract(next + first, multiple, &pivot_rows_(step, first), length, 0);
    }
  });
  std::copy_n(next, columns_, row);
}

void Tableau::exchange(const Swap& swap, std::span<const double> column) {
  const double reciprocal = 1 / swap.pivot;
  for (Index i = 0; i < table_.rows; ++i) {
    multiples_(i, waiting_) = std::abs(column[i]) < kNoise ? 0 : column[i] / swap.pivot;
  }
  // The pivot row is replaced at once: taking 1 − 1/pivot of it away would cancel.
  for (Index j = 0; j < columns_; ++j) {
    table_(swap.position, j) = pivot_rows_(waiting_, j) * reciprocal;
  }
  std::fill_n(&multiples_(swap.position, 0), ++waiting_, 0.0);
  if (waiting_ < kDelay) return;
  subtract_product(multiples_, pivot_rows_);
  waiting_ = 0;
}

}  // namespace pivotry::lp::cpu
