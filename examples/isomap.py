"""Isomap: unrolls a Swiss roll by the distances along it, which are shortest paths.

Tenenbaum, de Silva and Langford, "A global geometric framework for nonlinear dimensionality
reduction", 2000.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, spatial
from scipy.sparse import linalg

import pivotry

Reals = NDArray[np.float64]


def isomap(points: Reals, neighbours: int = 10, dimensions: int = 2) -> Reals:
    n = len(points)
    lengths, nearest = spatial.KDTree(points).query(points, neighbours + 1)
    tails = np.repeat(np.arange(n), neighbours + 1)
    graph = sparse.csr_array((lengths.ravel(), (tails, nearest.ravel())), shape=(n, n))
    squares = pivotry.shortest_paths(graph, directed=False, device="auto") ** 2
    if np.isinf(squares).any():
        raise ValueError("the graph falls apart; take more neighbours")

    # Classical scaling: the inner products that the distances imply, and their leading vectors.
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    values, vectors = linalg.eigsh(-squares / 2, dimensions, which="LA")
    return np.asarray(vectors * np.sqrt(values))[:, ::-1]


def main() -> None:
    rng = np.random.default_rng(0)
    turn, height = rng.uniform(1.5 * np.pi, 4.5 * np.pi, 2000), rng.uniform(0, 20, 2000)
    flat = isomap(np.column_stack([turn * np.cos(turn), height, turn * np.sin(turn)]))
    # The length along the spiral grows as the square of its angle.
    correlation = abs(np.corrcoef(flat[:, 0], turn**2)[0, 1])
    print(f"correlation of the first axis with the length along the roll: {correlation:.4f}")


if __name__ == "__main__":
    main()
