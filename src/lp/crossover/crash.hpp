// Crossover's first basis.
#pragma once

#include <span>
#include <vector>

#include "lp/model/columns_view.hpp"

namespace pivotry::lp::crossover {

/// Returns which variables are basic: as many as are independent of those with a weight above 0,
/// and logicals for the remaining rows. The heavier are preferred. After `most_work` of sparse
/// elimination, the other rows keep their logicals.
[[nodiscard]] std::vector<bool> crash(const ColumnsView& a, std::span<const double> weights,
                                      Index most_work);

}  // namespace pivotry::lp::crossover
