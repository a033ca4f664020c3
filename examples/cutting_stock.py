"""Column generation: the fewest rolls from which to cut some orders, if fractions of a roll count.

There are too many patterns to list. So the model starts with one for each width, and the duals lead
to the next that is worth adding (Gilmore and Gomory, 1961).
"""

import numpy as np
from numpy.typing import NDArray

from pivotry import lp

Whole = NDArray[np.int64]


def best_pattern(prices: NDArray[np.float64], widths: Whole, roll: int) -> Whole:
    """How many of each width make the most valuable cut of one roll."""
    patterns = np.zeros((roll + 1, len(widths)), np.int64)
    for room in range(1, roll + 1):
        options = [patterns[room - 1]]
        for order in np.flatnonzero(widths <= room):
            options.append(patterns[room - widths[order]] + (np.arange(len(widths)) == order))
        patterns[room] = max(options, key=lambda pattern: float(pattern @ prices))
    return np.array(patterns[roll])


def cut(widths: Whole, demands: Whole, roll: int) -> tuple[lp.Model, lp.Solution]:
    solver = lp.Solver(lp.Model(np.ones(len(widths)), np.diag(roll // widths), row_lower=demands))
    while True:
        solution = solver.solve()
        pattern = best_pattern(solution.duals, widths, roll)
        if pattern @ solution.duals <= 1 + 1e-9:
            return solver.model(), solution
        solver.add_columns(1, pattern)


def main() -> None:
    widths, demands = np.array([14, 22, 31, 36, 45]), np.array([210, 140, 395, 610, 97])
    model, solution = cut(widths, demands, roll=100)
    print(f"{solution.objective:.2f} rolls")
    for rolls, pattern in zip(solution.x, model.matrix.toarray().T, strict=True):
        if rolls > 0:
            print(f"{rolls:8.2f} cut into", *np.repeat(widths, pattern.astype(int)))


if __name__ == "__main__":
    main()
