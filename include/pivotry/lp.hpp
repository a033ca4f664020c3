// Linear programs. docs/lp.md has the methods and the certificates.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "pivotry/context.hpp"
#include "pivotry/error.hpp"
#include "pivotry/pattern.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry::lp {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

enum class Sense : std::uint8_t { minimize, maximize };

/// A pattern with a value for each of its indices, in host memory.
struct SparseView {
  SparsePattern pattern = {};
  std::span<const double> values = {};
};

/// The epsilon of the type in which each kind of number came. Data that were floats before they
/// were widened take float's, so that their rounding does not make the model infeasible.
struct Epsilons {
  double matrix = std::numeric_limits<double>::epsilon();
  double costs = std::numeric_limits<double>::epsilon();
  double row_bounds = std::numeric_limits<double>::epsilon();
  double column_bounds = std::numeric_limits<double>::epsilon();
};

/// Optimise costs·x + constant, subject to row_lower ≤ A·x ≤ row_upper and column_lower ≤ x ≤
/// column_upper. It borrows its arrays. All are in host memory, but a dense matrix may also be on
/// the context's GPU.
struct Model {
  std::variant<SparseView, MatrixView<const double>> matrix = {};
  std::span<const double> costs = {};
  /// A side with no bound is infinite. An empty list means that no row has one on that side.
  std::span<const double> row_lower = {};
  std::span<const double> row_upper = {};
  /// Empty lists mean 0 and infinity.
  std::span<const double> column_lower = {};
  std::span<const double> column_upper = {};
  Sense sense = Sense::minimize;
  double constant = 0;
  Epsilons epsilons = {};
};

/// Where a column's value, or a row's activity, stands. `at_zero` is for one with no bounds, or
/// whose bounds are so far out that the answer was proved without them.
enum class Place : std::uint8_t { basic, at_lower, at_upper, at_zero };

struct Basis {
  std::vector<Place> columns = {};
  std::vector<Place> rows = {};
};

/// A value for each column, and a dual for each row. An empty list stands for zeros.
struct Point {
  std::vector<double> x = {};
  std::vector<double> duals = {};
};

/// A claim about a model, with its proof. A list that the status does not call for is empty.
struct Solution {
  /// optimal, infeasible or unbounded, or approximate if a tolerance was asked for. Nothing is
  /// claimed with limit, or with check_failed, which means that no answer could be proved.
  Status status = Status::limit;
  /// At x, with the constant. NaN where there is no x.
  double objective = std::numeric_limits<double>::quiet_NaN();
  /// The optimum, a feasible point if unbounded, or the best point reached, which may be
  /// infeasible.
  std::vector<double> x = {};
  /// A·x.
  std::vector<double> activities = {};
  /// If optimal, or from a method that nears an optimum: the objective's rate of change with each
  /// row's bound, and with each column's. In either sense, reduced_costs = costs − Aᵀ·duals.
  std::vector<double> duals = {};
  std::vector<double> reduced_costs = {};
  /// If infeasible: a multiplier y for each row, such that y·(A·x) is smaller for every x within
  /// the columns' bounds than the rows' bounds allow. It is zero if a pair of bounds is crossed.
  std::vector<double> farkas = {};
  /// If unbounded: a direction in which x stays feasible for ever, and the objective improves.
  std::vector<double> ray = {};
  /// The last basis, unless the status is approximate. At a limit before crossover it is a guess.
  Basis basis = {};
  /// If approximate: what the three figures of its Check are within.
  double tolerance = 0;
};

/// The violations that the caller accepts, in the model's own units: of the bounds on rows and
/// columns, and of the signs of duals and reduced costs. The solver draws on them only where the
/// model would otherwise be infeasible or unbounded.
struct Tolerances {
  double primal = 0;
  double dual = 0;
};

/// Of which model an answer is true.
enum class Accuracy : std::uint8_t {
  /// The one that was given.
  exact,
  /// One whose numbers are each within 8 epsilons of the given ones. Zeros stay zero.
  rounding,
  /// It holds only within the caller's Tolerances or, if it has no basis, the limits below.
  tolerance,
};

[[nodiscard]] constexpr std::string_view to_string(Accuracy accuracy) {
  if (accuracy == Accuracy::exact) return "exact";
  return accuracy == Accuracy::rounding ? "rounding" : "tolerance";
}

/// The limits on the figures of a Check, for a solution with no basis.
inline constexpr double kViolationLimit = 1e-7;
inline constexpr double kGapLimit = 1e-9;
inline constexpr double kLeastMargin = 1e-10;
inline constexpr double kResidualLimit = 1e-12;

/// What a check measured. A figure that the status does not call for is NaN.
struct Check {
  bool passed = false;
  /// The largest relative violations. For an approximate point, the relative norms of them all.
  double primal_violation = std::numeric_limits<double>::quiet_NaN();
  double dual_violation = std::numeric_limits<double>::quiet_NaN();
  /// The relative gap between the claimed objective and the one that is proved.
  double gap = std::numeric_limits<double>::quiet_NaN();
  /// For a Farkas vector or a ray, scaled to a largest entry of 1: what it proves, and its largest
  /// wrong-signed residual. With all other bounds met, the row of the largest multiplier misses its
  /// own by at least the margin.
  double margin = std::numeric_limits<double>::quiet_NaN();
  double residual = std::numeric_limits<double>::quiet_NaN();
  /// The strictest at which it passed, or the loosest at which it failed.
  Accuracy accuracy = Accuracy::tolerance;
  /// For an approximate point: the most by which a row or a column misses a bound, in its own
  /// units.
  double largest_violation = std::numeric_limits<double>::quiet_NaN();
};

/// The dual method seeks a dual feasible basis in phase 1, and a feasible point in phase 2. The
/// primal method goes from a feasible point to the optimum. The first-order and the barrier
/// method near an optimum, and crossover goes from there to a basis.
enum class Phase : std::uint8_t { dual_1, dual_2, primal, pdhg, crossover, barrier };

/// A line of the iteration log.
struct Iterate {
  Index iterations = 0;
  Phase phase = Phase::dual_1;
  /// Of the model as it is perturbed. Phase 1 has its own, which rises to 0.
  double objective = 0;
  /// The sum of what the phase still has to remove, in the scaled model. For pdhg and barrier it is
  /// the largest relative error, and for crossover the count of variables that are left to push.
  double infeasibility = 0;
};

/// How the basis matrix is held: as a dense inverse on the context's device, or as sparse LU
/// factors on one CPU thread, whatever the device. `automatic` starts with the one that suits the
/// model's shape, and moves from sparse to dense if the factors fill in.
enum class BasisForm : std::uint8_t { automatic, dense, sparse };

/// How the basis is found: by pivots alone, or by crossover from the point of the first-order or
/// the barrier method. `automatic` chooses among them by counted work.
enum class Method : std::uint8_t { automatic, simplex, pdhg, barrier };

struct Options {
  /// Reaching either gives the status limit.
  double time_limit_seconds = kInfinity;
  Index iteration_limit = std::numeric_limits<Index>::max();
  /// Where to start, unless it is empty. It needs a place for every column and row. One that is
  /// singular, or that does not suit the bounds, is repaired.
  Basis start = {};
  /// Called from the calling thread every few hundred iterations or sooner, or in a large
  /// hypersparse model a few times a second. Returning false ends
  /// the job with the exception Interrupted, which is a Cancelled that keeps the basis.
  std::function<bool(const Iterate&)> progress = {};
  BasisForm basis_form = BasisForm::automatic;
  /// Whether to shrink a sparse model first. A run from a given start never does.
  bool presolve = true;
  Tolerances tolerances = {};
  Method method = Method::automatic;
  /// Above 0, the first-order or the barrier method stops at a point this near to optimal, with no
  /// crossover.
  double tolerance = 0;
  /// A start for the first-order method or, with Method::simplex, for crossover. A basis in `start`
  /// comes first, if it is more than a large model's guess, unless pdhg or a tolerance is asked
  /// for. The barrier method takes neither start.
  Point start_point = {};
};

/// `stalled` is for a tolerance that the errors have stopped falling toward.
enum class Cause : std::uint8_t { none, time_limit, iteration_limit, interrupted, stalled };

struct [[nodiscard]] Result : Solution {
  Index iterations = 0;
  /// It has passed if the status is optimal, infeasible, unbounded or approximate.
  Check check = {};
  /// The form in which the iterations ended: dense or sparse, or automatic if they held no basis.
  BasisForm basis_form = BasisForm::dense;
  /// The device is the CPU unless a GPU ran the first-order or the barrier method, or held the last
  /// basis.
  Notes notes = {};
  /// The last of pdhg and barrier that ran, or simplex if neither did.
  Method method = Method::simplex;
  /// Those of the iterations that were the first-order method's, and the barrier method's.
  Index pdhg_iterations = 0;
  Index barrier_iterations = 0;
  /// What ended a run whose status is limit.
  Cause cause = Cause::none;
};

/// What solve() throws when `progress` has returned false.
class Interrupted : public Cancelled {
 public:
  explicit Interrupted(Result result) : result_(std::make_shared<Result>(std::move(result))) {}

  /// As if a limit had ended the run there, so its basis goes on. Its status is limit, unless the
  /// run had just reached its end.
  [[nodiscard]] const Result& result() const { return *result_; }

 private:
  std::shared_ptr<const Result> result_;
};

/// The driver. It solves the model and proves the answer. The same model, options, device and
/// thread count give the same bits, unless the time limit ends the run. Throws UsageError for lists
/// of the wrong size, InputError for a NaN or an infinite coefficient, and MemoryError if the job
/// cannot fit.
Result solve(Context& context, const Model& model, const Options& options = {});

/// Checks a solution from anywhere, in high precision on the CPU. It needs x and duals, or farkas,
/// or x and ray, as the status says, and throws UsageError without them. An objective, activities
/// or reduced costs that are given must agree with those. With a basis it is held to the solver's
/// own standard. Without one it can pass only with Accuracy::tolerance. An approximate point
/// is held to its own `tolerance`.
[[nodiscard]] Check check_solution(Context& context, const Model& model, const Solution& solution,
                                   const Tolerances& tolerances = {});

}  // namespace pivotry::lp
