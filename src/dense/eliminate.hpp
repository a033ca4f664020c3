// Blocked elimination, which the inverse, LU and Cholesky's method are all made of.
#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "core/matrix_buffer.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense {

/// What the pivots were, on the host.
template <class T>
struct PivotRecord {
  /// Row i of P·A is row order[i] of A.
  std::vector<int> order;
  /// Step k exchanged row k with row exchanges[k].
  std::vector<int> exchanges;
  bool odd_exchanges = false;
  std::vector<T> values;

  [[nodiscard]] bool has_negligible() const;
  /// Whether Cholesky's method succeeded. If not, the record may end early.
  [[nodiscard]] bool are_positive() const;
  /// Whether a pivot of an equilibrated matrix grew so far that its rounding errors could have made
  /// a regular matrix look singular.
  [[nodiscard]] bool grew() const;
};

/// Overwrites a square block A with (P·A)⁻¹ in Gauss-Jordan form, or with L and U, where P·A = L·U.
/// In that case, further columns B become L⁻¹·P·B.
template <class T>
class Elimination {
 public:
  /// Allocates everything that run() cannot do without.
  Elimination(Steps<T>& steps, Form form, Block<T> a);
  [[nodiscard]] static double scratch_bytes(const Steps<T>& steps, Form form, Index n);

  PivotRecord<T> run(const Progress& progress);

  /// Rows as long as A's, for the caller to use after run().
  [[nodiscard]] Block<T> scratch() const { return pivot_rows_.block(); }

 private:
  void eliminate(Range panel);
  void apply(Range panel, Range targets);
  void eliminate_hermitian_leaf(Range leaf);
  void apply_hermitian(Range panel, Range targets);
  [[nodiscard]] std::vector<Pivot<T>> first_pivots(Index count) const;
  [[nodiscard]] bool has_failed(Range panel) const;
  [[nodiscard]] double fraction_done(Index columns) const;

  Steps<T>& steps_;
  Form form_;
  Block<T> a_;
  core::Buffer<Pivot<T>> pivots_;
  // A panel's pivot rows, under the columns they came from, so that updates of different columns
  // can run at once. Cholesky's form keeps the pivots' reciprocals in the first row instead.
  core::MatrixBuffer<T> pivot_rows_;
};

}  // namespace pivotry::dense
