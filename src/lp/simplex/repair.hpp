// Basis repair: makes a nonsingular basis of any choice of basic variables.
#pragma once

#include <vector>

#include "lp/model/columns_view.hpp"

namespace pivotry::lp {

/// `basic` has a flag for each column and then each row. Keeps the basic rows, and the basic
/// columns that elimination finds a pivot of at least `threshold` for. The rows left over become
/// basic.
void repair_basis(const ColumnsView& a, double threshold, std::vector<bool>& basic);

}  // namespace pivotry::lp
