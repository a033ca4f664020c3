// The transpose is eliminated, so that each pivot is among the largest in its row of A. That keeps
// B⁻¹·N small for the columns that are passed over.
#include "lp/crossover/crash.hpp"

#include <numeric>

#include "core/host_memory.hpp"
#include "lp/simplex/sparse/elimination.hpp"

namespace pivotry::lp::crossover {

std::vector<bool> crash(const ColumnsView& a, std::span<const double> weights, Index most_work) {
  const auto for_each_entry = [&](auto visit) {
    for (int j = 0; j < a.columns; ++j) {
      if (weights[j] == 0) continue;
      a.for_each(j, [&](int i, double value) {
        if (value != 0 && weights[a.columns + i] == 0) visit(i, j, value * weights[j]);
      });
    }
  };
  std::vector<Index> offsets(a.rows + 2);
  for_each_entry([&](int i, int, double) { ++offsets[i + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<int> indices(offsets.back());
  std::vector<double> values(offsets.back());
  for_each_entry([&](int i, int j, double value) {
    indices[offsets[i + 1]] = j;
    values[offsets[i + 1]++] = value;
  });

  sparse::Elimination elimination(
      {a.columns, a.rows, values.data(), offsets.data(), indices.data()},
      [](double entries) { core::require_host_memory("choosing a basis", 50 * entries); });
  std::vector<int> rows(a.rows);
  std::iota(rows.begin(), rows.end(), 0);
  const sparse::Pivoting pivoting{
      .smallest_pivot = 1e-5, .chooses_rows = true, .most_work = most_work};
  std::vector<bool> basic(a.columns, false);
  basic.resize(a.columns + a.rows, true);
  for (const auto& [j, i, pivot] : elimination.run(rows, pivoting).pivots) {
    basic[j] = true;
    basic[a.columns + i] = false;
  }
  return basic;
}

}  // namespace pivotry::lp::crossover
