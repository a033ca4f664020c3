// Runs a test's body for every type and order, on the host or the device.
#pragma once

#include <functional>
#include <vector>

#include "batched/families.hpp"
#include "support/environment.hpp"
#include "tiny/runners.hpp"

namespace pivotry::test {

/// A problem with its answer, in the oracle's numbers.
struct Solved {
  ExactMatrix a, b;
  Status status, solve_status;
  Exact determinant, phase;
  double log_abs;
  ExactMatrix x, lower, upper;
  std::vector<int> original_rows;

  [[nodiscard]] const ExactMatrix& inverse() const { return lower; }
};

/// One type and order.
struct Setting {
  Target target;
  NumberType type;
  int n;
  Families families;

  /// The ε of docs/tiny.md.
  [[nodiscard]] double bound() const { return 8 * n * type.roundoff; }
  /// With random right-hand sides, unless they are given.
  std::vector<Solved> run(Routine routine, const std::vector<ExactMatrix>& matrices,
                          const std::vector<ExactMatrix>& sides = {});
};

/// Enough draws that the threads of a warp choose different pivots.
std::vector<ExactMatrix> draws(const std::function<ExactMatrix()>& draw);

/// The identity of the setting's order, with these rows, rounded to its type, in the first corner.
ExactMatrix bordered(const Setting& s, const std::vector<std::vector<long double>>& corner);

/// A with about half of the entries off its diagonal made 0.
ExactMatrix with_zeros(Setting& s, ExactMatrix a);

class InThread : public OnTarget {
 protected:
  static void for_each_setting(const std::function<void(Setting&)>& body, int least_order = 1,
                               int greatest_order = kLargestTinyOrder);
};

}  // namespace pivotry::test
