// The caller's model, validated once and with its defaults filled in.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/backend.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// A valid model in host memory. It borrows whatever of the caller's is already in that form.
class ValidatedModel {
 public:
  /// Call it inside backend.run(). Throws UsageError for a list of the wrong size, and InputError
  /// for a number that has no meaning in its place. Crossed finite bounds are valid.
  ValidatedModel(core::Backend& backend, const Model& model);
  ValidatedModel(const ValidatedModel&) = delete;
  ValidatedModel& operator=(const ValidatedModel&) = delete;

  /// All four lists of bounds are full, and a sparse pattern has all its offsets.
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }

  /// Throws UsageError unless it has a place for every row and column.
  void require_fits(const Basis& basis, std::string_view name) const;
  /// Takes the sense, the constant and the epsilons.
  void set_scalars(const Model& valid);

 private:
  void validate(core::Backend& backend, MatrixView<const double>& matrix);
  void validate(SparseView& matrix);

  Model model_;
  Index rows_ = 0;
  Index columns_ = 0;
  std::unique_ptr<double[]> entries_from_device_;
  std::vector<double> row_lower_;
  std::vector<double> row_upper_;
  std::vector<double> column_lower_;
  std::vector<double> column_upper_;
};

/// The tests of a model's parts. `allowed` is the one value that need not be finite, `entry` is
/// such as "lower bound", and `owner` is "row" or "column".
void require_solvable_size(Index rows, Index columns);
void require_coefficient(double value, Index row, Index column);
void require_number(double value, double allowed, std::string_view entry, std::string_view owner,
                    Index index);
void require_valid_scalars(const Model& model);

/// Throws UsageError unless both are finite, and 0 or more.
void require_valid(const Tolerances& tolerances);

[[nodiscard]] inline bool is_empty(const Basis& basis) {
  return basis.columns.empty() && basis.rows.empty();
}

}  // namespace pivotry::lp
