#include "lp/crossovers.hpp"

#include <algorithm>

namespace pivotry::lp {

BasisForm faster_form(const Shape& shape, Device /*device*/) {
  return shape.nonzeros * 10 > shape.rows * shape.columns ? BasisForm::dense : BasisForm::sparse;
}

bool repays_starting_gpu(const Shape& shape, BasisForm form) {
  constexpr double kLeastWork = 1e9;
  if (form == BasisForm::automatic) form = faster_form(shape, Device::cuda());
  const auto rows = static_cast<double>(shape.rows);
  const auto iterations = static_cast<double>(std::min(shape.rows, shape.columns));
  const double work = (rows * rows + static_cast<double>(shape.nonzeros)) * iterations;
  return form == BasisForm::dense && work > kLeastWork;
}

}  // namespace pivotry::lp
