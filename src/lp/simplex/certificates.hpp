// Turns a vertex of the scaled program into a certificate for the model, and has each one checked:
// a primal and dual solution, a Farkas vector, or a feasible point with an unbounded ray.
#pragma once

#include <optional>
#include <vector>

#include "lp/model/validated_model.hpp"
#include "lp/simplex/vertex.hpp"

namespace pivotry::lp {

class Certificates {
 public:
  Certificates(const ValidatedModel& validated, const Program& program, Vertex& vertex)
      : validated_(validated), program_(program), vertex_(vertex) {}

  /// The vertex's point and basis, under a status that claims nothing.
  [[nodiscard]] Result point(Status status) const;

  /// That the vertex is optimal, or that it is feasible and the ray leads on from it.
  [[nodiscard]] Result optimal() const;
  [[nodiscard]] Result unbounded(const std::vector<double>& ray) const;

  /// The proof that basic variable j cannot reach the bound that it violates, if it holds.
  [[nodiscard]] std::optional<Result> infeasible(int j);
  /// The proof that a pair of bounds is crossed, if one is.
  [[nodiscard]] std::optional<Result> crossed_bounds() const;
  /// The direction in which nonbasic variable j improves the objective, if nothing blocks it.
  [[nodiscard]] std::optional<std::vector<double>> ray(int j) const;

 private:
  [[nodiscard]] Result checked(Result result) const;
  [[nodiscard]] Result farkas(std::vector<double> y) const;

  const ValidatedModel& validated_;
  const Program& program_;
  Vertex& vertex_;
  int retries_left_ = 128;  // Of Farkas vectors, for the whole solve.
};

}  // namespace pivotry::lp
