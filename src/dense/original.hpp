// What remains of a matrix beside its inverse, and the doubts that it raises about that inverse.
#pragma once

#include <optional>
#include <vector>

#include "dense/inverse_check.hpp"
#include "dense/norms.hpp"
#include "dense/rescale.hpp"

namespace pivotry::dense {

/// What one elimination leaves, beside the inverse.
template <class T>
struct Attempt {
  DenseResult result;
  Equilibration equilibration = {};
  std::optional<InverseCheck<T>> check = {};
};

/// A itself, or O(n) figures of it. The figures give bounds, which err towards doubt.
/// They are sharp for a full matrix, and for one with many zeros may doubt a good inverse.
template <class T>
class Original {
 public:
  /// For an `a` that stays as it is. If that is on the host, a GPU reads it by bands.
  Original(Steps<T>& steps, Operand<const T> a, Memory memory);
  /// Takes the figures of Â, which may then be overwritten.
  Original(Steps<T>& steps, Scaled<T> a);

  /// Whether the matrix's units may have cost the inverse digits, or be all that makes it look
  /// singular. Figures must be in the attempt's scaling, and its check on the side of the options.
  [[nodiscard]] bool doubts(Operand<const T> inverse, const Attempt<T>& attempt,
                            const DenseOptions& options) const;

 private:
  [[nodiscard]] Product<T> multiply(Scaled<T> a, const std::vector<T>& v) const;
  [[nodiscard]] std::vector<double> sizes(Scaling scaling, std::vector<double> v) const;
  [[nodiscard]] bool is_accurate_as_given(Scaled<T> x, const Attempt<T>& attempt,
                                          const DenseOptions& options) const;

  Steps<T>& steps_;
  std::optional<Operand<const T>> a_;
  bool reads_bands_ = false;
  std::vector<double> row_sums_;  // |Â|·1
  std::vector<Spread> spreads_;
};

}  // namespace pivotry::dense
