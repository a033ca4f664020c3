#include "lp/crossovers.hpp"

#include <algorithm>
#include <cmath>

namespace pivotry::lp {

// Between a fifth and a hundredth of nonzeros, it is the fill that decides, and no shape foretells
// that. The sparse basis starts, since it loses less when it is wrong and can then make way.
BasisForm first_form(const Shape& shape, Device device) {
  // Of [A −I]. Up to this, an iteration takes the CPU a few microseconds in either form.
  constexpr Index kSmallArea = 20'000;
  const bool is_small = shape.rows * (shape.rows + shape.columns) <= kSmallArea;
  const bool is_dense = shape.nonzeros > most_sparse_entries(shape.rows, shape.columns);
  const bool suits_dense = device.is_cuda() ? is_dense && !is_small : is_dense || is_small;
  return suits_dense ? BasisForm::dense : BasisForm::sparse;
}

// An iteration updates the dense inverse and prices the matrix, and a run takes about as many
// iterations as the basis has columns to take in.
bool repays_starting_gpu(const Shape& shape, BasisForm form) {
  constexpr double kLeastWork = 1e9;
  if (form == BasisForm::automatic) form = first_form(shape, Device::cuda());
  const auto rows = static_cast<double>(shape.rows);
  const auto iterations = static_cast<double>(std::min(shape.rows, shape.columns));
  const double work = (rows * rows + static_cast<double>(shape.nonzeros)) * iterations;
  return form == BasisForm::dense && work > kLeastWork;
}

// The passes are bound by the caches, so 16 threads make them only about four times as fast.
DenseSpeed DenseSpeed::on_cpu(int threads) {
  const double gain = std::sqrt(threads);
  return {.per_iteration = threads > 1 ? 15e-6 : 2e-6,
          .per_row = 35e-9,
          .per_column = 15e-9,
          .per_nonzero = 1.7e-9 / gain,
          .per_inverse_entry = 0.45e-9 / gain,
          .per_inversion = 2e-4,
          .per_flop = 1 / (2e10 * threads)};
}

DenseSpeed DenseSpeed::on_gpu() {
  return {.per_iteration = 15e-6,
          .per_row = 2e-9,
          .per_column = 0.6e-9,
          .per_nonzero = 0.01e-9,
          .per_inverse_entry = 0.003e-9,
          .per_inversion = 5e-3,
          .per_flop = 1 / 2e13};
}

double DenseSpeed::iteration_seconds(const Shape& shape, Index basic) const {
  const auto rows = static_cast<double>(shape.rows);
  return per_iteration + per_row * rows + per_column * static_cast<double>(shape.columns) +
         per_nonzero * static_cast<double>(shape.nonzeros) +
         per_inverse_entry * rows * static_cast<double>(basic);
}

double DenseSpeed::inversion_seconds(const Shape& shape, Index basic) const {
  const auto order = static_cast<double>(basic);
  return per_inversion + per_flop * 2 * order * order * static_cast<double>(shape.rows);
}

}  // namespace pivotry::lp
