// Why a linear program's answer is what it is: the ranges of an optimal basis, and the conflicts of
// an infeasible model. docs/explanations.md has the definitions.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// The values that one number of the model may take, while all others keep theirs.
struct Range {
  /// The number as the model has it.
  double value = std::numeric_limits<double>::quiet_NaN();
  double lower = -kInfinity;
  double upper = kInfinity;
};

/// Over which ranges an optimal basis stays optimal.
struct [[nodiscard]] Ranging {
  /// ok, or check_failed with empty lists if the basis needs more work in high precision than is
  /// allowed.
  Status status = Status::ok;
  /// For each column. Within it x stays optimal.
  std::vector<Range> costs = {};
  /// For each row. Within it the duals stay optimal. The right-hand side is the bound that binds,
  /// or else the nearer one. An equation's two move together, and a free row's is NaN.
  std::vector<Range> right_sides = {};
};

/// The ranges of the solution's basis, from its sparse factors on one CPU thread. Throws UsageError
/// unless the solution is an optimum of this model that passes check_solution() with no tolerances,
/// and has an optimal basis.
Ranging ranging(Context& context, const Model& model, const Solution& solution,
                const Progress& progress = {});

/// One inequality of a model: a side of a row, or a bound of a column.
struct Inequality {
  enum class Kind : std::uint8_t { row, column };
  enum class Side : std::uint8_t { lower, upper };

  Kind kind = Kind::row;
  Index index = 0;
  Side side = Side::lower;
  double bound = 0;
  /// The size of its Farkas multiplier times that of its largest coefficient, so that a row's units
  /// do not count. The largest weight in a proof is 1.
  double weight = 0;
};

[[nodiscard]] constexpr std::string_view to_string(Inequality::Kind kind) {
  return kind == Inequality::Kind::row ? "row" : "column";
}

[[nodiscard]] constexpr std::string_view to_string(Inequality::Side side) {
  return side == Inequality::Side::lower ? "lower" : "upper";
}

/// The inequalities that an infeasible solution's Farkas vector combines, the weightiest first. For
/// a vector of zeros they are the pair of bounds that is crossed furthest. It proves nothing
/// itself. Throws UsageError if the solution has no Farkas vector of the model's size.
[[nodiscard]] std::vector<Inequality> farkas_support(Context& context, const Model& model,
                                                     const Solution& solution);

struct ConflictOptions {
  /// For all the solves together. Reaching either ends the search with the set that it has.
  double time_limit_seconds = kInfinity;
  Index iteration_limit = std::numeric_limits<Index>::max();
  /// As for solve(). A set that is feasible within them is no conflict.
  Tolerances tolerances = {};
  /// An infeasible solution, which spares solving the whole model. It is only a hint, and one
  /// without a Farkas vector is ignored.
  Solution start = {};
  /// Gets the share of the set that is known to be needed. Returning false ends the job with the
  /// exception ConflictInterrupted.
  Progress progress = {};
};

/// An infeasible subsystem of a model.
struct [[nodiscard]] Conflict {
  enum class Finding : std::uint8_t {
    irreducible,  ///< No point meets all the members, and without any one of them some point does.
    infeasible,   ///< No point meets them all, but some may not be needed.
    feasible,     ///< The model has a feasible point, so there are no members.
    undecided,    ///< The model was proved neither feasible nor infeasible.
  };

  Finding finding = Finding::undecided;
  /// The rows and then the columns, each in the model's order.
  std::vector<Inequality> members = {};
  /// What ended an unfinished search. `stalled` means that one of its solves could prove nothing.
  Cause cause = Cause::none;
  /// The loosest among the proofs that the finding rests on.
  Accuracy accuracy = Accuracy::exact;
  Index solves = 0;
  Index iterations = 0;
};

[[nodiscard]] constexpr std::string_view to_string(Conflict::Finding finding) {
  if (finding == Conflict::Finding::irreducible) return "irreducible";
  if (finding == Conflict::Finding::infeasible) return "infeasible";
  return finding == Conflict::Finding::feasible ? "feasible" : "undecided";
}

/// What conflict() throws when `progress` has returned false.
class ConflictInterrupted : public Cancelled {
 public:
  explicit ConflictInterrupted(Conflict result)
      : result_(std::make_shared<Conflict>(std::move(result))) {}

  /// As if a limit had ended the search there.
  [[nodiscard]] const Conflict& result() const { return *result_; }

 private:
  std::shared_ptr<const Conflict> result_;
};

/// An irreducible infeasible subsystem (IIS). solve() proves that it is infeasible, and that it is
/// feasible without each member. A model may have others, and smaller ones. Only the solve of the
/// whole model uses a GPU. Throws as solve() does.
Conflict conflict(Context& context, const Model& model, const ConflictOptions& options = {});

}  // namespace pivotry::lp
