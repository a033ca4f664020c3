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

/// Dense or sparse, for a context on this device.
[[nodiscard]] BasisForm faster_form(const Shape& shape, Device device);

/// Whether a dense inverse on a GPU beats this form on the CPU by more than a GPU takes to start.
[[nodiscard]] bool repays_starting_gpu(const Shape& shape, BasisForm form);

}  // namespace pivotry::lp
