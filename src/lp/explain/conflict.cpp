// The deletion filter, with a sensitivity filter after each deletion:
//
//     the set is the support of a Farkas vector
//     for each member that is not known to be needed:
//       solve without it, from the basis that proved the set infeasible
//       if that is feasible, the member is needed, here and in every subset
//       otherwise the set is the support of the new Farkas vector
//
// The support of a basic Farkas vector is nearly irreducible, so most solves take one pivot.
//
// Chinneck and Dravnieks, "Locating minimal infeasible constraint sets in linear programs", 1991.
// Gleeson and Ryan, "Identifying minimally infeasible subsystems of inequalities", 1990.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <utility>

#include "lp/explain/subsystem.hpp"
#include "lp/model/validated_model.hpp"
#include "pivotry/lp/explain.hpp"

namespace pivotry::lp {
namespace {

using explain::Subsystem;
using Finding = Conflict::Finding;

void require_farkas(const Subsystem& system, const Solution& solution) {
  if (solution.status != Status::infeasible || std::ssize(solution.farkas) != system.rows()) {
    throw UsageError(fmt::format(
        "expected an infeasible solution with {} entries in farkas, but it is {} and has {}",
        system.rows(), to_string(solution.status), solution.farkas.size()));
  }
  if (!std::ranges::all_of(solution.farkas, [](double y) { return std::isfinite(y); }))
    throw InputError("the Farkas vector has a NaN or an infinity");
}

// The rows and then the columns.
std::vector<Inequality> weighted_members(const Subsystem& system, const Solution& proof) {
  const std::vector<double> weights = system.weights(proof.farkas);
  std::vector<Inequality> members;
  for (const Index member : system.members())
    members.push_back(system.describe(member, weights[member]));
  std::ranges::stable_sort(members, {}, &Inequality::kind);
  return members;
}

class DeletionFilter {
 public:
  DeletionFilter(Context& context, const Model& model, const ConflictOptions& options)
      : context_(context),
        model_(model),
        options_(options),
        system_(context, model),
        is_tried_(2 * (system_.rows() + system_.columns())) {
    if (context.device().is_cuda())
      cpu_.emplace(Device::cpu(), ContextOptions{.threads = context.threads()});
  }

  Conflict run() {
    if (!follows_start() && !solves_whole_model()) return found_;
    for (auto member = next_member(); member && !has_ended(); member = next_member())
      try_without(*member);
    if (found_.cause == Cause::none && has_unproved_member_) found_.cause = Cause::stalled;
    found_.finding = found_.cause == Cause::none ? Finding::irreducible : Finding::infeasible;
    found_.accuracy = std::max(found_.accuracy, proof_.check.accuracy);
    found_.members = weighted_members(system_, proof_);
    return found_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool follows_start() {
    const Solution& start = options_.start;
    if (start.farkas.empty()) return false;
    require_farkas(system_, start);
    const bool fits = std::ssize(start.basis.rows) == system_.rows() &&
                      std::ssize(start.basis.columns) == system_.columns();
    return shrinks_to_support(start.farkas, fits ? start.basis : Basis());
  }

  // True if it is infeasible. It keeps its costs, so the conflict is that of solve()'s own proof.
  bool solves_whole_model() {
    proof_ = solve_within_limits(context_, model_, {});
    if (proof_.status == Status::check_failed)
      proof_ = solve_within_limits(context_, system_.model(), {});
    if (proof_.status == Status::infeasible) {
      shrinks_to_support(proof_.farkas, proof_.basis);
      return true;
    }
    if (proof_.status == Status::optimal || proof_.status == Status::unbounded) {
      found_.finding = Finding::feasible;
      found_.accuracy = proof_.check.accuracy;
    } else if (!has_ended()) {
      found_.cause = Cause::stalled;
    }
    return false;
  }

  void try_without(Index member) {
    const double bound = system_.relax(member);
    Result result = solve_part(system_, proof_.basis);
    if (result.status == Status::infeasible) {
      proof_ = std::move(result);
      shrinks_to_support(proof_.farkas, proof_.basis);
      return;
    }
    system_.restore(member, bound);
    is_tried_[system_.origin(member)] = true;
    if (result.status == Status::optimal) {
      found_.accuracy = std::max(found_.accuracy, result.check.accuracy);
    } else {
      has_unproved_member_ = true;
    }
  }

  // A Farkas vector in doubles can hide a column's multiplier, so a solve confirms its support.
  // Failing that, its rows are tried with the bounds of all columns.
  bool shrinks_to_support(std::span<const double> farkas, const Basis& basis) {
    const std::vector<double> weights = system_.weights(farkas);
    const std::vector<Index> members = system_.members();
    for (const bool keeps_columns : {false, true}) {
      std::vector<Index> kept = members;
      std::erase_if(kept, [&](Index member) {
        return weights[member] == 0 && (!keeps_columns || member >= 2 * system_.columns());
      });
      if (kept.size() == members.size()) return false;
      Basis start = basis;
      Subsystem part = system_.restricted_to(kept, start);
      Result result = solve_part(part, start);
      if (result.status != Status::infeasible) continue;
      system_ = std::move(part);
      proof_ = std::move(result);
      return true;
    }
    return false;
  }

  // The lightest that has not been tried, since it is the likeliest to be of no use.
  std::optional<Index> next_member() {
    const std::vector<double> weights = system_.weights(proof_.farkas);
    std::vector<Index> members = system_.members();
    const auto count = static_cast<double>(members.size());
    const auto tried =
        std::erase_if(members, [&](Index member) { return is_tried_[system_.origin(member)]; });
    if (members.empty()) return std::nullopt;
    fraction_ = static_cast<double>(tried) / count;
    return std::ranges::min(members, {}, [&](Index member) { return weights[member]; });
  }

  // A few pivots do not repay a dense inverse, or a GPU.
  Result solve_part(const Subsystem& part, const Basis& start) {
    Context& context = cpu_ ? *cpu_ : context_;
    Options how{.start = start, .basis_form = BasisForm::sparse, .method = Method::simplex};
    Result result = solve_within_limits(context, part.model(), how);
    if (result.status != Status::check_failed) return result;
    how.start = {};
    return solve_within_limits(context, part.model(), how);
  }

  // The status is limit once the search has ended.
  Result solve_within_limits(Context& context, const Model& model, Options how) {
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    how.time_limit_seconds = options_.time_limit_seconds - elapsed.count();
    how.iteration_limit = options_.iteration_limit - found_.iterations;
    how.tolerances = options_.tolerances;
    how.progress = [this](const Iterate&) { return goes_on(); };
    if (!has_ended() && how.time_limit_seconds <= 0) found_.cause = Cause::time_limit;
    if (has_ended() || !goes_on()) return {};
    Result result;
    try {
      result = solve(context, model, how);
    } catch (const Interrupted& stop) {
      result = stop.result();
    }
    ++found_.solves;
    found_.iterations += result.iterations;
    if (!has_ended() && result.status == Status::limit) found_.cause = result.cause;
    return result;
  }

  bool goes_on() {
    if (options_.progress && !options_.progress(fraction_)) found_.cause = Cause::interrupted;
    return found_.cause != Cause::interrupted;
  }
  [[nodiscard]] bool has_ended() const { return found_.cause != Cause::none; }

  Context& context_;
  std::optional<Context> cpu_;
  const Model& model_;
  const ConflictOptions& options_;
  Clock::time_point start_ = Clock::now();
  /// The set, and the proof that it is infeasible.
  Subsystem system_;
  Result proof_;
  /// By the members' origins.
  std::vector<bool> is_tried_;
  bool has_unproved_member_ = false;
  double fraction_ = 0;
  Conflict found_;
};

}  // namespace

std::vector<Inequality> farkas_support(Context& context, const Model& model,
                                       const Solution& solution) {
  const Subsystem system(context, model);
  require_farkas(system, solution);
  std::vector<Inequality> support = weighted_members(system, solution);
  std::erase_if(support, [](const Inequality& member) { return member.weight == 0; });
  std::ranges::stable_sort(support, std::greater(), &Inequality::weight);
  return support;
}

Conflict conflict(Context& context, const Model& model, const ConflictOptions& options) {
  if (!(options.time_limit_seconds >= 0) || options.iteration_limit < 0)
    throw UsageError("the limits on time and iterations must be 0 or more");
  require_valid(options.tolerances);
  Conflict found = DeletionFilter(context, model, options).run();
  if (found.cause == Cause::interrupted) throw ConflictInterrupted(std::move(found));
  return found;
}

}  // namespace pivotry::lp
