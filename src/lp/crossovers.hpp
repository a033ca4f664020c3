// Which form of basis, and which device, is the faster for a model. docs/performance.md has the
// measurements.
#pragma once

#include "pivotry/lp.hpp"

namespace pivotry::lp {

struct Shape {
  Index rows = 0;
  Index columns = 0;
  Index nonzeros = 0;
};

/// A matrix with more nonzeros is dense, since an indexed entry costs about five to price.
[[nodiscard]] inline Index most_sparse_entries(Index rows, Index columns) {
  return rows * columns / 5;
}

/// Dense or sparse: the form to start with, for a context on this device.
[[nodiscard]] BasisForm first_form(const Shape& shape, Device device);

/// Whether a run in this form gains more from a GPU, from its start, than a GPU takes to start.
[[nodiscard]] bool repays_starting_gpu(const Shape& shape, BasisForm form);

/// A model of a dense inverse's speed on the benchmarks' machine. Its times follow from counts
/// alone, so the choices that are made from them repeat from run to run.
struct DenseSpeed {
  [[nodiscard]] static DenseSpeed on_cpu(int threads);
  [[nodiscard]] static DenseSpeed on_gpu();

  /// With `basic` columns of A in the basis.
  [[nodiscard]] double iteration_seconds(const Shape& shape, Index basic) const;
  [[nodiscard]] double inversion_seconds(const Shape& shape, Index basic) const;

  /// In seconds.
  double per_iteration;
  double per_row;
  double per_column;
  double per_nonzero;
  double per_inverse_entry;
  double per_inversion;
  double per_flop;
};

inline constexpr double kSecondsToStartGpu = 1;
/// For one unit of the work that the sparse basis counts.
inline constexpr double kSecondsPerSparseWork = 3e-9;

}  // namespace pivotry::lp
