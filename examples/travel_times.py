"""A table of travel times from depots to shops, and the same table in the rush hour."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import pivotry

Vertices = NDArray[np.int64]
Table = NDArray[np.float64]


def make_town(side: int) -> tuple[Any, Vertices, Vertices]:
    """A grid of streets, with the minutes for each direction, and some of its crossings."""
    rng = np.random.default_rng(0)
    crossings = np.arange(side * side).reshape(side, side)
    one = np.append(crossings[:, :-1], crossings[:-1])
    other = np.append(crossings[:, 1:], crossings[1:])
    ends = np.append(one, other), np.append(other, one)
    roads = sparse.csr_array((rng.uniform(0.2, 1.5, 2 * one.size), ends))
    return roads, rng.choice(side * side, side // 3), rng.choice(side * side, 5 * side)


def tables_for(roads: Any, depots: Vertices, shops: Vertices) -> tuple[Table, Table]:
    town = pivotry.PreparedGraph(roads, device="auto")
    usual = town.shortest_paths(depots, targets=shops)

    crowded = roads.copy()
    crowded.data[crowded.data < 0.5] *= 3  # The fast roads fill up.
    town.set_weights(crowded)
    return usual, town.shortest_paths(depots, targets=shops)


def main() -> None:
    tables = tables_for(*make_town(300))
    for name, table in zip(("usually", "in the rush hour"), tables, strict=True):
        print(f"{name}, a shop is {table.min(axis=0).mean():.1f} minutes from its nearest depot")


if __name__ == "__main__":
    main()
