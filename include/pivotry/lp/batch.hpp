// Many linear programs of one shape at once. docs/resolving.md has the method.
#pragma once

#include <span>
#include <variant>

#include "pivotry/batched.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// `count` models. Each list has one model's entries, which all share, or those of every model back
/// to back. An empty list means what it does in a Model. It borrows its arrays.
struct BatchModel {
  Index count = 0;
  /// A sparse matrix is shared, and so is a batch of one.
  std::variant<SparseView, BatchView<const double>> matrix = {};
  std::span<const double> costs = {};
  std::span<const double> row_lower = {};
  std::span<const double> row_upper = {};
  std::span<const double> column_lower = {};
  std::span<const double> column_upper = {};
  std::span<const double> constant = {};
  Sense sense = Sense::minimize;
  Epsilons epsilons = {};
  /// Where these lists are, and those of the solutions.
  Memory memory = Memory::host;
};

/// Room for the fields of every Solution, back to back. All but `status` may be left empty. What a
/// status does not call for is NaN.
struct BatchSolutions {
  std::span<Status> status = {};
  std::span<double> objective = {};
  std::span<double> x = {};
  std::span<double> activities = {};
  std::span<double> duals = {};
  std::span<double> reduced_costs = {};
  std::span<double> farkas = {};
  std::span<double> ray = {};
  /// For each model, the places of its columns and then of its rows.
  std::span<Place> basis = {};
  std::span<Index> iterations = {};
  std::span<Accuracy> accuracy = {};
};

struct BatchOptions {
  Tolerances tolerances = {};
  Progress progress = {};
};

struct BatchResult {
  /// The models that lp::solve() took, since they were large or hard.
  Index solved_singly = 0;
  Notes notes = {};
};

/// The driver. Each answer is proved, and means what that of solve() does. It returns when the work
/// is done, and the same batch and device give the same bits. It throws as solve() does, and names
/// the item.
BatchResult solve_batch(Context& context, const BatchModel& models, const BatchSolutions& solutions,
                        const BatchOptions& options = {});

}  // namespace pivotry::lp
