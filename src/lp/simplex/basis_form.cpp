#include "lp/simplex/basis_form.hpp"

namespace pivotry::lp {

Shape shape_of(const Model& model) {
  if (const auto* const sparse = std::get_if<SparseView>(&model.matrix)) {
    return {sparse->pattern.rows, sparse->pattern.columns, std::ssize(sparse->values)};
  }
  const auto& dense = std::get<MatrixView<const double>>(model.matrix);
  return {dense.rows(), dense.columns(), dense.rows() * dense.columns()};
}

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

}  // namespace pivotry::lp
