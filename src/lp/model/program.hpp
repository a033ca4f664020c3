// The model in the form that the simplex method works on.
#pragma once

#include <vector>

#include "lp/model/columns.hpp"
#include "lp/model/far_bound.hpp"
#include "lp/simplex/basis_form.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// Minimise cost·v subject to [A −I]·v = 0 and lower ≤ v ≤ upper. The variables v are the columns'
/// values and then the logicals, which are the rows' activities. Everything is scaled by powers of
/// two, so nothing is rounded.
struct Program {
  /// The model is valid and in host memory, and has full lists of bounds.
  explicit Program(const Model& model);

  [[nodiscard]] int rows() const { return matrix.view().rows; }
  [[nodiscard]] int columns() const { return matrix.view().columns; }
  [[nodiscard]] int variables() const { return rows() + columns(); }
  [[nodiscard]] Shape shape() const { return {rows(), columns(), matrix.view().entries()}; }

  /// For a model with the same matrix. New bounds may change the units, so the costs must follow.
  void scale_bounds(const Model& model);
  void scale_costs(const Model& model);

  /// From the model's units to the program's, with zeros for an empty list, and back.
  [[nodiscard]] Point scaled(Point point) const;
  [[nodiscard]] Point unscaled(Point point) const;

  Columns matrix;
  std::vector<double> cost;
  std::vector<double> lower;
  std::vector<double> upper;

  /// The model's value of variable j is v[j] · units[j].
  std::vector<double> units;
  /// The model's objective is cost·v · objective_unit + constant. The unit is negative to maximise.
  double objective_unit = 1;
  double constant = 0;

 private:
  double bound_size_ = 1;
};

/// Gives a program its bounds back at the end of a scope.
class KeptBounds {
 public:
  explicit KeptBounds(Program& program)
      : program_(program), lower_(program.lower), upper_(program.upper) {}
  KeptBounds(const KeptBounds&) = delete;
  KeptBounds& operator=(const KeptBounds&) = delete;
  ~KeptBounds() {
    program_.lower.swap(lower_);
    program_.upper.swap(upper_);
  }

 private:
  Program& program_;
  std::vector<double> lower_;
  std::vector<double> upper_;
};

}  // namespace pivotry::lp
