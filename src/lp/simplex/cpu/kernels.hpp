// The vectorised pieces of an iteration. Lengths are multiples of 8.
#pragma once

#include <array>

#include "core/block.hpp"

namespace pivotry::lp::cpu {

/// Rows are read this many at a time, which keeps more of them on their way from memory.
inline constexpr int kGroup = 4;
using RowGroup = std::array<const double*, kGroup>;
inline constexpr Index kProductColumns = 16;

struct Kernels {
  /// Each row's dot product with v.
  std::array<double, kGroup> (*dots)(const RowGroup& rows, const double* v, Index length);
  /// row −= multiple · v. Returns the row's new squared norm. Meanwhile it prefetches the row that
  /// starts `ahead` entries on.
  double (*subtract)(double* row, double multiple, const double* v, Index length, Index ahead);
  /// C −= U·V, for a short V whose columns are a multiple of kProductColumns. It is not left to
  /// OpenBLAS, which falls back to slow kernels on a processor that it does not recognise.
  void (*subtract_product)(core::Block<const double> u, core::Block<const double> v,
                           core::Block<double> c);
};

/// For the best instruction set that this CPU has.
[[nodiscard]] const Kernels& best_kernels();

}  // namespace pivotry::lp::cpu
