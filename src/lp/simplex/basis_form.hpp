// Which form of basis a model starts with. docs/performance.md has the measurements.
#pragma once

#include "core/cost_model.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

using cost::Shape;

/// A dense matrix counts as full.
[[nodiscard]] Shape shape_of(const Model& model);

/// A matrix with more nonzeros is dense, since an indexed entry costs about five to price.
[[nodiscard]] inline Index most_sparse_entries(Index rows, Index columns) {
  return rows * columns / 5;
}

/// Dense or sparse: the form to start with, for a context on this device.
[[nodiscard]] BasisForm first_form(const Shape& shape, Device device);

}  // namespace pivotry::lp
