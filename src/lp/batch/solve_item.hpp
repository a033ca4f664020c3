// One model of a batch from end to end: load it, pivot, solve the basis precisely, check, and
// write.
#pragma once

#include "lp/batch/load.hpp"
#include "lp/batch/prover.hpp"
#include "lp/check/by_team.hpp"

namespace pivotry::lp::batch {

template <class Team>
class ItemSolver {
 public:
  PIVOTRY_HOST_DEVICE ItemSolver(Team& team, const Item& item, Workspace& w)
      : team_(team), item_(item), task_(item.task()), w_(w), n_(item.columns()) {}

  /// Of an item that is left, only the status counts.
  PIVOTRY_HOST_DEVICE void run() const {
    Claim claim;
    if (Loader(team_, item_, w_).run()) claim = Simplex(team_, item_, w_).run();
    const bool is_proved = claim.status != kLeft && proves(claim);
    write(task_.status, [&](int /*at*/) { return is_proved ? claim.status : kLeft; });
    write(task_.iterations, [&](int /*at*/) { return claim.iterations; });
    write(task_.accuracy, [](int /*at*/) { return Accuracy::exact; });
    if (is_proved) write(task_.basis, [&](int j) { return w_.state.place[j]; });
    team_.sync();
  }

 private:
  PIVOTRY_HOST_DEVICE bool proves(const Claim& claim) const {
    Prover prover(team_, item_, w_);
    return !prover.may_be_singular() && writes_answer(prover, claim) && prover.ties_hold(claim);
  }

  PIVOTRY_HOST_DEVICE bool writes_answer(Prover<Team>& prover, const Claim& claim) const {
    const checking::TeamCheck check(team_, item_);
    const bool is_optimal = claim.status == Status::optimal;
    if (!is_optimal) clear(task_.duals, task_.reduced_costs);
    if (claim.status == Status::infeasible) {
      const auto slack = [&](int j) { return prover.doubt_of_multiplier(j); };
      if (!prover.finds_farkas(claim.variable) || !check.is_farkas(w_.duals, slack)) return false;
      write_normalised(task_.farkas, w_.duals);
      clear(task_.objective, task_.x, task_.activities, task_.ray);
      return true;
    }

    clear(task_.farkas);
    if (is_optimal) {
      clear(task_.ray);
    } else {
      if (!prover.finds_ray(claim.variable) || !check.is_ray(w_.values)) return false;
      write_normalised(task_.ray, w_.values);
      team_.sync();
    }
    if (!prover.finds_point()) return false;
    if (is_optimal ? !proves_optimum(prover, check) : !check.is_feasible(w_.values)) return false;
    const Precise cost = check.cost_of(w_.values).value;
    const double objective = ((item_.sense() > 0 ? cost : -cost) - -item_.constant()).high + 0.0;
    if (is_optimal && !prover.resolves(objective)) return false;
    write(task_.objective, [&](int /*at*/) { return objective; });
    write(task_.x, [&](int j) { return w_.values[j].high + 0.0; });
    write(task_.activities, [&](int i) { return w_.values[n_ + i].high + 0.0; });
    return true;
  }

  // Adding zero turns −0 into 0.
  PIVOTRY_HOST_DEVICE bool proves_optimum(Prover<Team>& prover,
                                          const checking::TeamCheck<Team>& check) const {
    double* const reduced_costs = task_.reduced_costs[item_.index()];
    const auto take = [&](int j, double reduced) {
      if (reduced_costs != nullptr) reduced_costs[j] = item_.sense() * reduced + 0.0;
    };
    if (!prover.finds_duals() || !check.is_optimal(w_.values, w_.duals, take)) return false;
    write(task_.duals, [&](int i) { return item_.sense() * w_.duals[i].high + 0.0; });
    return true;
  }

  template <class T, class Entry>
  PIVOTRY_HOST_DEVICE void write(const Lists<T>& lists, Entry entry) const {
    T* const list = lists[item_.index()];
    if (list != nullptr)
      team_.for_each(static_cast<int>(lists.size), [&](int at) { list[at] = entry(at); });
  }

  template <class... Unused>
  PIVOTRY_HOST_DEVICE void clear(const Unused&... lists) const {
    (write(lists, [](int /*at*/) { return NAN; }), ...);
  }

  // To a largest entry between 1 and 2.
  PIVOTRY_HOST_DEVICE void write_normalised(const Lists<double>& lists, const Precise* v) const {
    const double largest =
        extreme<Largest>(team_, static_cast<int>(lists.size), [&](int at) { return v[at].high; });
    write(lists, [&](int at) {
      return core::times_power_of_two(v[at].high, -core::exponent_of(largest)) + 0.0;
    });
  }

  Team& team_;
  const Item& item_;
  const Task& task_;
  Workspace& w_;
  int n_;
};

}  // namespace pivotry::lp::batch
