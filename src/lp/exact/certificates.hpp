// Turns precise vectors of the scaled program into certificates for the model, and has each one
// checked: a primal and dual solution, a Farkas vector, or a feasible point with an unbounded ray.
#pragma once

#include <functional>
#include <optional>
#include <type_traits>
#include <vector>

#include "lp/check/backward_error.hpp"
#include "lp/exact/allowances.hpp"
#include "lp/exact/precise_vertex.hpp"

namespace pivotry::lp {

/// A presolved model needs only a guess, which is not checked.
enum class Goal : std::uint8_t { proof, guess };

/// What became of a row of the tableau that nothing could mend, or a column that nothing blocked.
enum class Finding : std::uint8_t {
  nothing,  ///< It proves nothing.
  allowed,  ///< The allowances cover it, so bounds were widened or a reduced cost excused.
  proved,   ///< infeasible() holds, or has_ray().
};

/// How every variable moves, as a nonbasic one rises by 1.
using EdgeOf = std::function<std::vector<double>(int variable)>;

template <class Real>
using Resolution =
    std::type_identity_t<std::function<std::optional<Accuracy>(const Size<Real>& slack)>>;

class Certificates {
 public:
  /// It makes the checker when that is first needed.
  Certificates(const ValidatedModel& validated, const Tolerances& tolerances, Goal goal,
               const Program& program, Allowances& allowances,
               std::optional<checking::BackwardError>& checker)
      : validated_(validated),
        tolerances_(tolerances),
        goal_(goal),
        program_(program),
        allowances_(allowances),
        checker_(checker) {}

  /// The point and the basis, under a status that claims nothing. It has the last check's figures.
  template <class Real>
  [[nodiscard]] Result point(Status status, const PreciseVertex<Real>& vertex) const;
  /// That the vertex is optimal or, once there is a ray, feasible. Nothing if the check fails.
  template <class Real>
  [[nodiscard]] std::optional<Result> finish(const PreciseVertex<Real>& vertex);
  [[nodiscard]] Result crossed_bounds(const std::vector<Place>& places);

  /// `row` is [A −I]ᵀ·y. An entry counts as zero if the rounding of its own coefficients explains
  /// it, with its `blur` if any: what that of y does to it. A vector that passes the check has at
  /// best the accuracy resolution(slack). It has none if the precision has lost a term of its sums,
  /// or its entries' errors exceed the slack that the margin leaves them.
  template <class Real>
  [[nodiscard]] Finding try_farkas(const PreciseVertex<Real>& vertex, const std::vector<Real>& y,
                                   const std::vector<Sum<Real>>& row, std::span<const double> blur,
                                   const EdgeOf& edge_of, const Resolution<Real>& resolution);
  /// The last that counted, even if the bounds were then widened.
  [[nodiscard]] const std::optional<Result>& infeasible() const { return infeasible_; }

  /// The direction moves variable `entering` by 1, and toward no bound. With `is_blurred` that is
  /// so only within rounding.
  template <class Real>
  [[nodiscard]] Finding try_ray(int entering, const std::vector<Real>& direction,
                                std::span<const double> duals, bool is_blurred, Accuracy at_best);
  [[nodiscard]] bool has_ray() const { return !ray_.empty(); }

 private:
  template <class Measure>
  Check checked(Measure measure);
  template <class Real>
  [[nodiscard]] bool is_swamped(const PreciseVertex<Real>& vertex) const;
  template <class Real>
  [[nodiscard]] bool widens(const PreciseVertex<Real>& vertex, std::span<const double> rates,
                            double margin, const EdgeOf& edge_of);
  [[nodiscard]] Basis basis_of(const std::vector<Place>& places) const;

  const ValidatedModel& validated_;
  Tolerances tolerances_;
  Goal goal_;
  const Program& program_;
  Allowances& allowances_;
  std::optional<checking::BackwardError>& checker_;
  Check last_check_;
  std::optional<Result> infeasible_;
  std::vector<double> ray_;
  Check ray_check_;
};

}  // namespace pivotry::lp
