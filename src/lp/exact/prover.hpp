// Settles what the simplex method in double believes about its basis, by solving that basis in
// double-double. Each question is asked first of the exact solution. If that fails it is asked of
// the solution less its blur: the entries that the rounding of the data alone keeps from a bound or
// from zero, such as 0.1 + 0.2 − 0.3.
#pragma once

#include <optional>

#include "lp/exact/certificates.hpp"
#include "lp/exact/refined_basis.hpp"

namespace pivotry::lp {

/// The largest violations that are real, and not excused.
struct Violations {
  double primal = 0;
  double dual = 0;

  [[nodiscard]] bool any() const { return primal > 0 || dual > 0; }
};

class Prover {
 public:
  struct Point : PreciseVertex<DoubleDouble> {
    /// What was taken for zero in the values, and in the duals.
    double primal_error = 0;
    double dual_error = 0;
  };

  Prover(const Program& program, Vertex& vertex, Allowances& allowances, Certificates& certificates)
      : program_(program),
        vertex_(vertex),
        basis_(program, vertex),
        allowances_(allowances),
        certificates_(certificates) {}

  /// The vertex in the program's own bounds and costs, or with no costs once there is a ray.
  /// Nothing if the basis is too ill-conditioned.
  [[nodiscard]] std::optional<Point> solve() const;
  [[nodiscard]] Violations violations(const Point& point) const;
  /// Whether one of them is so large that no higher precision would remove it.
  [[nodiscard]] bool refutes(const Point& point) const;
  /// The answer, if the point is one.
  [[nodiscard]] std::optional<Result> prove(const Point& point);
  /// Whether an answer passed its check, but was withheld since double-double may have lost terms
  /// of its sums.
  [[nodiscard]] bool has_unresolved_answer() const { return has_unresolved_answer_; }

  /// Whether basic variable j cannot reach a bound that it violates.
  [[nodiscard]] Finding try_row(int j);
  /// Whether nonbasic variable j can improve the objective for ever, as it moves up or down.
  [[nodiscard]] Finding try_column(int j, bool up);
  /// Tries the row or the column that a Farkas vector or a ray of the model points to.
  [[nodiscard]] Finding try_hint(const Solution& hint);

 private:
  [[nodiscard]] std::optional<Point> solve_primal() const;
  [[nodiscard]] std::optional<Point> without_blur(Point point) const;
  [[nodiscard]] bool lacks_digits(const Point& point, const Result& answer) const;
  [[nodiscard]] bool may_have_lost_terms(const Point& point, const Result& answer) const;
  /// It moves from the answer only if it returns it.
  [[nodiscard]] std::optional<Result> if_resolved(const Point& point, Result& answer,
                                                  bool is_blurred);
  void snap(DoubleDouble& value, int j, double distance) const;
  [[nodiscard]] std::vector<double> edge_of(int j) const;
  [[nodiscard]] bool is_ray(const std::vector<DoubleDouble>& direction) const;

  const Program& program_;
  Vertex& vertex_;
  RefinedBasis basis_;
  Allowances& allowances_;
  Certificates& certificates_;
  bool has_unresolved_answer_ = false;
};

}  // namespace pivotry::lp
