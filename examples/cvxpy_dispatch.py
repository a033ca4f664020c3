"""A day's dispatch of power plants and a battery, written in CVXPY.

The dual of each hour's balance is the price of power in that hour. Demand is a parameter, so a
second day is solved from the first one's basis.
"""

from typing import NamedTuple

import cvxpy as cp
import numpy as np

import pivotry.cvxpy

HOURS = 24
# Wind, coal, gas, and a plant for peaks.
COSTS = np.array([2.0, 31, 58, 140])  # For each MWh.
CAPACITIES = np.array([120.0, 300, 200, 250])  # MW.
RAMPS = np.array([120.0, 25, 80, 250])  # MW in an hour.
BATTERY_ENERGY, BATTERY_POWER, EFFICIENCY = 240, 60, 0.9


class Dispatch(NamedTuple):
    problem: cp.Problem
    demand: cp.Parameter
    balance: cp.Constraint


def make_dispatch() -> Dispatch:
    demand = cp.Parameter(HOURS)
    output = cp.Variable((HOURS, len(COSTS)), nonneg=True)
    charge = cp.Variable(HOURS, bounds=[0, BATTERY_POWER])
    discharge = cp.Variable(HOURS, bounds=[0, BATTERY_POWER])
    stored = cp.cumsum(EFFICIENCY * charge - discharge)
    balance = cp.sum(output, axis=1) + discharge - charge >= demand
    limits = [
        output <= np.tile(CAPACITIES, (HOURS, 1)),
        cp.abs(cp.diff(output, axis=0)) <= np.tile(RAMPS, (HOURS - 1, 1)),
        stored >= 0,
        stored <= BATTERY_ENERGY,
    ]
    cost = cp.Minimize(cp.sum(output @ COSTS))
    return Dispatch(cp.Problem(cost, [balance, *limits]), demand, balance)


def main() -> None:
    problem, demand, balance = make_dispatch()
    usual = 480 - 170 * np.cos((np.arange(HOURS) - 4) * 2 * np.pi / HOURS)
    for day, factor in ("a usual day", 1.0), ("a cold day", 1.1), ("a record day", 1.6):
        demand.value = factor * usual
        problem.solve(solver=pivotry.cvxpy.PIVOTRY())
        if problem.status == cp.OPTIMAL:
            prices = balance.dual_value
            print(
                f"{day} costs {problem.value:.0f}, with prices from {prices.min():.2f} to "
                f"{prices.max():.2f} ({problem.solver_stats.num_iters} iterations)"
            )
        elif problem.status == cp.INFEASIBLE:
            # The duals now hold a Farkas vector, which is zero on the rows that are not to blame.
            hours = np.flatnonzero(balance.dual_value).tolist()
            print(f"{day} is infeasible: demand cannot be met in the hours {hours}")
        else:
            print(f"{day} ended with the status {problem.status}")


if __name__ == "__main__":
    main()
