#include "lp/simplex/repair.hpp"

#include "core/host_memory.hpp"
#include "lp/simplex/sparse/elimination.hpp"

namespace pivotry::lp {

void repair_basis(const ColumnsView& a, double threshold, std::vector<bool>& basic) {
  std::vector<int> variables;
  for (int j = 0; j < std::ssize(basic); ++j) {
    if (basic[j]) variables.push_back(j);
    basic[j] = j >= a.columns;
  }
  sparse::Elimination elimination(
      a, [](double entries) { core::require_host_memory("repairing the basis", 50 * entries); });
  for (const auto& pivot : elimination.run(variables, {.smallest_pivot = threshold}).pivots) {
    basic[a.columns + pivot.row] = false;
    basic[variables[pivot.column]] = true;
  }
}

}  // namespace pivotry::lp
