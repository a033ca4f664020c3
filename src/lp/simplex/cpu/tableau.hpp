// B⁻¹·A for a dense model, which gets every row operation that the inverse gets.
//
// Pricing reads A's active rows in every iteration, and so is bound by the caches. Here the row
// operations wait, as T − U·V, until one matrix product makes many. A row then costs only a pass
// over V. The basic columns are kept too, since what they hold shows the drift.
#pragma once

#include <span>

#include "core/block.hpp"
#include "core/buffer.hpp"
#include "lp/model/columns_view.hpp"
#include "lp/simplex/slots.hpp"

namespace pivotry::lp::cpu {

class Tableau {
 public:
  static constexpr Index kMostPadding = 32;

  /// Whether to start one, after this many iterations without it.
  [[nodiscard]] static bool repays(const ColumnsView& a, Index active, Index iterations);
  /// What it allocates beside `storage`.
  [[nodiscard]] static double bytes(const ColumnsView& a);

  /// `storage` has room for A with kMostPadding more columns. `inverse` is the stored part of B⁻¹.
  Tableau(core::Backend& backend, double* storage, const ColumnsView& a, const State& state,
          const Slots& slots, core::Block<const double> inverse);

  /// Writes that row of B⁻¹·A.
  void price(int position, double* row);
  /// Pivots about the row last priced. `column` is the entering one.
  void exchange(const Swap& swap, std::span<const double> column);

 private:
  void subtract_product(core::Block<const double> u, core::Block<const double> v);

  Index columns_;  // Of A. The padding of the blocks is zero.
  core::Block<double> table_;
  core::Buffer<double> delayed_;
  core::Block<double> pivot_rows_;  // V
  core::Block<double> multiples_;   // U
  Index waiting_ = 0;
};

}  // namespace pivotry::lp::cpu
