"""Times lp.Solver against highspy, warm, through runs of changes. Prints a Markdown table.

Both get the same changes, on one thread. The times are of the changes and the solves after the
first, with reading the results that the run needs.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from typing import Any

import highspy
import numpy as np
from scipy import sparse

from pivotry import lp

Vector = np.ndarray[Any, Any]


class Ours:
    def __init__(self, model: lp.Model) -> None:
        self._solver = lp.Solver(model)

    def set_costs(self, columns: Vector, costs: Vector) -> None:
        self._solver.set_costs(costs, columns)

    def add_column(self, cost: float, entries: Vector) -> None:
        self._solver.add_columns(cost, entries)

    def solve(self) -> float:
        self._solution = self._solver.solve()
        return self._solution.objective if self._solution.status == "optimal" else np.nan

    def duals(self) -> Vector:
        return np.asarray(self._solution.duals)


class Highs:
    def __init__(self, model: lp.Model) -> None:
        a = sparse.csc_array(model.matrix)
        rows, columns = a.shape
        self._peer = highspy.Highs()
        self._peer.setOptionValue("output_flag", False)
        self._peer.setOptionValue("threads", 1)
        sides = (np.broadcast_to(side, rows) for side in (model.row_lower, model.row_upper))
        self._peer.addRows(rows, *sides, 0, [], [], [])
        bounds = (np.broadcast_to(b, columns) for b in (model.column_lower, model.column_upper))
        self._peer.addCols(columns, model.costs, *bounds, a.nnz, a.indptr[:-1], a.indices, a.data)

    def set_costs(self, columns: Vector, costs: Vector) -> None:
        self._peer.changeColsCost(len(columns), columns, costs)

    def add_column(self, cost: float, entries: Vector) -> None:
        rows = np.flatnonzero(entries)
        self._peer.addCol(cost, 0, np.inf, len(rows), rows, entries[rows])

    def solve(self) -> float:
        self._peer.run()
        is_optimal = self._peer.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return float(self._peer.getObjectiveValue()) if is_optimal else np.nan

    def duals(self) -> Vector:
        return np.array(self._peer.getSolution().row_dual)


Solver = Ours | Highs
# A model, and the run that yields each objective.
Case = tuple[lp.Model, Callable[[Solver], Iterator[float]]]


def transport(changed: int, side: int = 250) -> Case:
    rng = np.random.default_rng(0)
    costs, demands = rng.uniform(1, 100, side * side), rng.integers(10, 100, side)
    ones, each = np.ones((1, side)), sparse.identity(side)
    model = lp.Model(
        costs,
        sparse.vstack([sparse.kron(each, ones), sparse.kron(ones, each)], "csc"),
        row_lower=np.r_[np.full(side, -np.inf), demands],
        row_upper=np.r_[1.05 * rng.permutation(demands), np.full(side, np.inf)],
    )

    def run(solver: Solver) -> Iterator[float]:
        rng = np.random.default_rng(1)
        for _ in range(100):
            columns = np.sort(rng.choice(costs.size, changed, replace=False))
            solver.set_costs(columns, costs[columns] * rng.uniform(0.8, 1.2, changed))
            yield solver.solve()

    return model, run


def best_pattern(values: Vector, widths: Vector, roll: int) -> Vector:
    """The unbounded knapsack, by dynamic programming."""
    best, last = np.zeros(roll + 1), np.full(roll + 1, -1)
    for room in range(widths.min(), roll + 1):
        gains = np.where(widths <= room, best[np.maximum(room - widths, 0)] + values, 0)
        last[room], best[room] = gains.argmax(), gains.max()
    pattern = np.zeros(len(widths))
    while best[roll] > 0:
        pattern[last[roll]] += 1
        roll -= widths[last[roll]]
    return pattern


def cutting_stock(orders: int, roll: int = 1000) -> Case:
    """The columns are those that HiGHS's duals lead to, so that pricing is not timed."""
    rng = np.random.default_rng(0)
    widths = rng.choice(np.arange(roll // 20, roll // 2), orders, replace=False)
    first = np.diag(1.0 * (roll // widths))
    model = lp.Model(np.ones(orders), first, row_lower=1.0 * rng.integers(10, 100, orders))
    peer, patterns = Highs(model), []
    while (
        peer.solve() and (new := best_pattern(peer.duals(), widths, roll)) @ peer.duals() > 1 + 1e-6
    ):
        patterns.append(new)
        peer.add_column(1, new)

    def run(solver: Solver) -> Iterator[float]:
        for pattern in patterns:
            solver.add_column(1, pattern)
            yield solver.solve()
            solver.duals()

    return model, run


def flux_variability(metabolites: int) -> Case:
    """The least and the greatest flux of up to 200 reactions, in a network with a few hubs."""
    rng = np.random.default_rng(0)
    reactions = metabolites * 4 // 3
    s = sparse.lil_array((metabolites, reactions))
    for j in range(reactions):
        at = rng.integers(metabolites)
        s[at, j] = -1
        if j % 8:
            s[(at + rng.integers(1, 12)) % metabolites, j] = rng.choice([1, 1, 1, 2])
        if j % 3 == 0:
            hub = 2 * rng.integers(6)
            s[hub, j], s[hub + 1, j] = rng.permutation([-1, 1])
    lower = np.where(rng.random(reactions) < 0.5, -1000.0, 0)
    lower[::8] = -10
    costs = np.zeros(reactions)
    model = lp.Model(costs, s, row_lower=0.0, row_upper=0.0, column_lower=lower, column_upper=1e3)

    def run(solver: Solver) -> Iterator[float]:
        for j in np.unique(np.linspace(0, reactions - 1, 200, dtype=int)):
            for sign in 1.0, -1.0:
                solver.set_costs(np.array([j]), np.array([sign]))
                yield solver.solve()
            solver.set_costs(np.array([j]), np.zeros(1))

    return model, run


CASES: dict[str, Callable[[], Case]] = {
    "Transport, 500 × 62,500, 10 costs change": lambda: transport(10),
    "Transport, 1,000 costs change": lambda: transport(1000),
    "Transport, all costs change": lambda: transport(62_500),
    "Cutting stock, 40 widths": lambda: cutting_stock(40),
    "Cutting stock, 200 widths": lambda: cutting_stock(200),
    "Flux variability, 75 × 100": lambda: flux_variability(75),
    "Flux variability, 1,800 × 2,400": lambda: flux_variability(1800),
}


def timed(kind: type[Solver], case: Case) -> tuple[float, list[float]]:
    model, run = case
    solver = kind(model)
    solver.solve()
    start = time.perf_counter()
    objectives = list(run(solver))
    return time.perf_counter() - start, objectives


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the cases whose names hold one of these")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| Run | Solves | Pivotry, ms each | highspy | Gain |\n| --- |" + " ---: |" * 4)
    for name, make in CASES.items():
        if options.words and not any(word in name for word in options.words):
            continue
        case = make()
        turns = [(timed(Ours, case), timed(Highs, case)) for _ in range(options.repeats)]
        (ours, found), (theirs, expected) = (min(runs) for runs in zip(*turns, strict=True))
        np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-6, equal_nan=False)
        each = 1e3 / len(found)
        cells = f"{len(found)} | {ours * each:.3g} | {theirs * each:.3g} | {theirs / ours:.2f}×"
        print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
