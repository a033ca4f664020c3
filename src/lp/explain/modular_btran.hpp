// Solves Bᵀ·y = t in residues, by sparse elimination, which tells what is exactly zero.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "lp/explain/coefficient.hpp"
#include "lp/explain/index_set.hpp"
#include "lp/numbers/residue.hpp"
#include "lp/simplex/sparse/lu.hpp"

namespace pivotry::lp::explain {

class ModularBtran {
 public:
  struct Entry {
    int index;
    Residue value;
  };
  using Line = std::vector<Entry>;

  /// It follows the pivots of the factors in double as far as it can, for their sparsity.
  ModularBtran(const Program& program, std::span<const int> basic,
               std::span<const sparse::Element> pivots)
      : step_of_(basic.size(), -1),
        work_(basic.size()),
        steps_due_(program.rows()),
        unpivoted_(program.rows()) {
    std::vector<std::vector<Coefficient>> rows(basic.size());
    for (int position = 0; position < program.rows(); ++position) {
      for_each_coefficient(program, basic[position], [&](const Coefficient& entry) {
        rows[entry.index].push_back({position, 0, entry.value});
      });
    }
    for (const auto& pivot : pivots)
      add_step(pivot.row, std::exchange(rows[pivot.row], {}), pivot.column);
    for (int row = 0; row < program.rows(); ++row) {
      if (!rows[row].empty()) add_step(row, rows[row], -1);
    }
  }

  [[nodiscard]] bool is_singular() const { return steps_.size() < work_.size(); }

  /// The nonzeros of y by row, for those of t by position.
  [[nodiscard]] Line solve(std::span<const Coefficient> targets) {
    for (const auto& [step, multiplier] : eliminate(targets)) {
      work_[step] = multiplier;
      steps_due_.insert(step);
    }
    Line y;
    steps_due_.drain_down([&](int step) {
      const Residue solved = std::exchange(work_[step], {});
      if (is_zero(solved)) return;
      y.push_back({steps_[step].row, solved});
      for (const auto& [earlier, value] : steps_[step].lower) {
        work_[earlier] = work_[earlier] - solved * value;
        steps_due_.insert(earlier);
      }
    });
    return y;
  }

 private:
  /// A row of B is its row of U, by position, plus the multiples `lower` of those of earlier steps.
  struct Step {
    int row;
    int position;
    Residue inverse_pivot;
    Line lower;
    Line upper;
  };

  void add(int position, Residue value) {
    work_[position] = work_[position] + value;
    if (const int step = step_of_[position]; step >= 0) {
      steps_due_.insert(step);
    } else {
      unpivoted_.insert(position);
    }
  }

  // The multiples of U's rows that clear the pivots' positions. The rest stays in work_.
  Line eliminate(std::span<const Coefficient> row) {
    for (const Coefficient& entry : row) add(entry.index, Residue(entry.value));
    Line multipliers;
    steps_due_.drain_up([&](int at) {
      const Step& step = steps_[at];
      const Residue multiplier = std::exchange(work_[step.position], {}) * step.inverse_pivot;
      if (is_zero(multiplier)) return;
      multipliers.push_back({at, multiplier});
      const Residue factor = -multiplier;
      for (const auto& [position, value] : step.upper) add(position, factor * value);
    });
    return multipliers;
  }

  void add_step(int row, std::span<const Coefficient> entries, int preferred) {
    Line lower = eliminate(entries);
    Line upper;
    unpivoted_.drain_up([&](int position) {
      const Residue value = std::exchange(work_[position], {});
      if (!is_zero(value)) upper.push_back({position, value});
    });
    if (upper.empty()) return;
    auto pivot = std::ranges::find(upper, preferred, &Entry::index);
    if (pivot == upper.end()) --pivot;
    const auto [position, value] = *pivot;
    upper.erase(pivot);
    step_of_[position] = static_cast<int>(steps_.size());
    steps_.push_back({row, position, value.inverse(), std::move(lower), std::move(upper)});
  }

  std::vector<Step> steps_;
  /// For each position, or −1.
  std::vector<int> step_of_;
  /// Zero, or empty, between the solves.
  std::vector<Residue> work_;
  IndexSet steps_due_;
  IndexSet unpivoted_;
};

}  // namespace pivotry::lp::explain
