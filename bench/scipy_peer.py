"""Times SciPy's all-pairs shortest paths for the benchmarks, which start this script.

Standard input holds the edges, as an array of pivotry::Edge<double>. The output is the seconds that
SciPy's call took, and the sum of the finite distances.
"""

import argparse
import sys
import time

EXIT_NO_SCIPY = 77

try:
    import numpy as np
    from numpy.typing import NDArray
    from scipy.sparse import csgraph, csr_matrix
except ImportError:
    sys.exit(EXIT_NO_SCIPY)

EDGE = np.dtype([("from", np.int32), ("to", np.int32), ("weight", np.float64)])


def without_parallel_edges(edges: NDArray[np.void], vertices: int) -> NDArray[np.void]:
    """Keeps the lightest of each set of parallel edges, which SciPy would add up."""
    edges = edges[np.argsort(edges["weight"])]
    _, lightest = np.unique(edges["from"] * np.int64(vertices) + edges["to"], return_index=True)
    return edges[lightest]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=["floyd_warshall", "dijkstra"])
    parser.add_argument("vertices", type=int)
    parser.add_argument("record", choices=["nothing", "predecessors"])
    arguments = parser.parse_args()

    n = arguments.vertices
    edges = without_parallel_edges(np.frombuffer(sys.stdin.buffer.read(), EDGE), n)
    graph = csr_matrix((edges["weight"], (edges["from"], edges["to"])), shape=(n, n))
    predecessors = arguments.record == "predecessors"

    start = time.perf_counter()
    answer = getattr(csgraph, arguments.method)(graph, return_predecessors=predecessors)
    seconds = time.perf_counter() - start

    distances = answer[0] if predecessors else answer
    print(seconds, float(distances[np.isfinite(distances)].sum()))


if __name__ == "__main__":
    main()
