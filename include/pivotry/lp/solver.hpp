// A linear program that is changed and solved again and again. docs/resolving.md has the uses.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// Rows or columns, counted from 0. Nothing stands for all of them, in order.
using Selection = std::optional<std::span<const Index>>;

/// Its matrix has the model's rows, and is in host memory. Empty lists mean what they do in a
/// Model.
struct NewColumns {
  std::variant<SparseView, MatrixView<const double>> matrix = {};
  std::span<const double> costs = {};
  std::span<const double> lower = {};
  std::span<const double> upper = {};
};

/// Its matrix has the model's columns.
struct NewRows {
  std::variant<SparseView, MatrixView<const double>> matrix = {};
  std::span<const double> lower = {};
  std::span<const double> upper = {};
};

/// Keeps a copy of a model with its scaling, its last basis and that basis's factors. A change that
/// throws, as solve() does for such a model, changes nothing. Where an index is repeated, its last
/// value stands. One thread uses it at a time.
class Solver {
 public:
  Solver(Context& context, const Model& model);
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// As it now stands, with full lists and compressed columns. It is valid until the next change.
  [[nodiscard]] const Model& model() const;
  [[nodiscard]] Index rows() const;
  [[nodiscard]] Index columns() const;

  void set_sense(Sense sense);
  void set_constant(double constant);
  void set_epsilons(const Epsilons& epsilons);
  void set_costs(std::span<const double> costs, Selection columns = {});
  /// An empty list leaves its side as it is.
  void set_column_bounds(std::span<const double> lower, std::span<const double> upper,
                         Selection columns = {});
  void set_row_bounds(std::span<const double> lower, std::span<const double> upper,
                      Selection rows = {});
  /// Entry (rows[k], columns[k]) becomes values[k].
  void set_coefficients(std::span<const Index> rows, std::span<const Index> columns,
                        std::span<const double> values);

  /// They come after the others.
  void add_columns(const NewColumns& added);
  void add_rows(const NewRows& added);
  /// The later ones move up.
  void remove_columns(std::span<const Index> columns);
  void remove_rows(std::span<const Index> rows);

  /// As lp::solve(), with the same proof, from where the last call ended unless the options give a
  /// start. Its bits depend on the calls before it too.
  Result solve(Context& context, const Options& options = {});

 private:
  class State;
  [[nodiscard]] State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace pivotry::lp
