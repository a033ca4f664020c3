"""Data envelopment analysis of some made-up branches, as one batch of linear programs.

A branch's score is the least share of its inputs with which some mix of the branches could match
its outputs (Charnes, Cooper and Rhodes, 1978). That is one program for each branch.
"""

import numpy as np
from numpy.typing import NDArray

from pivotry import lp

Table = NDArray[np.float64]


def make_branches(count: int) -> tuple[Table, Table]:
    """Staff and floor space, and then loans, deposits and visits."""
    rng = np.random.default_rng(0)
    inputs = rng.uniform([5, 80], [40, 600], (count, 2)).round()
    size = np.sqrt(inputs.prod(axis=1, keepdims=True))
    return inputs, (size * rng.uniform(0.5, 1, (count, 3)) * [3, 8, 50]).round()


def efficiency(inputs: Table, outputs: Table) -> lp.BatchSolution:
    """Column 0 is the score, and the others are the branches' weights in the mix."""
    count = len(inputs)
    matrix = np.empty((count, inputs.shape[1] + outputs.shape[1], 1 + count))
    matrix[:, :, 0] = np.hstack([-inputs, np.zeros_like(outputs)])
    matrix[:, :, 1:] = np.hstack([inputs, -outputs]).T
    limits = np.hstack([np.zeros_like(inputs), -outputs])
    model = lp.Model(np.eye(1, 1 + count)[0], matrix, row_upper=limits)
    return lp.solve_batch(model, device="auto")


def main() -> None:
    found = efficiency(*make_branches(500))
    print(f"{(found.objective == 1).sum()} of {len(found)} branches are efficient")
    for branch in found.objective.argsort()[:3]:
        peers = np.flatnonzero(found.x[branch, 1:]).tolist()
        print(f"branch {branch} scores {found.objective[branch]:.2f} against a mix of {peers}")


if __name__ == "__main__":
    main()
