#include "lp/repair.hpp"

#include <algorithm>
#include <cmath>

#include "core/blas.hpp"

namespace pivotry::lp {

// Left-looking elimination with partial pivoting. A column that the earlier ones span is dropped
// without a trace, and a sparse one skips most of them.
void repair_basis(const ColumnsView& a, double threshold, std::vector<bool>& basic) {
  std::vector<int> rows;
  std::vector<int> index_of(a.rows, -1);
  for (int i = 0; i < a.rows; ++i) {
    if (basic[a.columns + i]) continue;
    index_of[i] = static_cast<int>(rows.size());
    rows.push_back(i);
  }
  const Index size = std::ssize(rows);

  struct Eliminator {
    Index pivot;
    std::vector<double> multipliers;  // 1 at the pivot, and 0 at the earlier pivots.
  };
  std::vector<Eliminator> eliminators;
  for (int j = 0; j < a.columns; ++j) {
    if (!basic[j]) continue;
    basic[j] = false;
    if (std::ssize(eliminators) == size) continue;
    std::vector<double> column(size);
    a.for_each(j, [&](int i, double value) {
      if (index_of[i] >= 0) column[index_of[i]] = value;
    });
    for (const auto& [pivot, multipliers] : eliminators) {
      if (column[pivot] == 0) continue;
      core::blas::add_multiple(size, -column[pivot], multipliers.data(), column.data());
    }
    const Index pivot = core::blas::index_of_largest(size, column.data());
    const double value = column[pivot];
    if (!(std::abs(value) >= threshold)) continue;
    for (double& entry : column) entry /= value;
    eliminators.push_back({pivot, std::move(column)});
    basic[j] = true;
  }

  for (const int i : rows) basic[a.columns + i] = true;
  for (const Eliminator& eliminator : eliminators)
    basic[a.columns + rows[eliminator.pivot]] = false;
}

}  // namespace pivotry::lp
