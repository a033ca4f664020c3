"""Times the three methods and `auto` on sparse graphs, with their ordering and their check.

With --gpu the graphs are CuPy's, so the answers stay on the card. The search is on the CPU in any
case, and where it would be slow it is timed on some of the sources and scaled, which ~ marks.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse, spatial
from scipy.sparse import csgraph

import pivotry

ENOUGH_SECONDS = 1
MOST_SEARCH_WORK = 3e7 * (os.cpu_count() or 1)


def both_ways(n: int, tails: Any, heads: Any, weights: Any) -> Any:
    ends = tails.astype(np.int32), heads.astype(np.int32)
    graph = sparse.csr_array((weights.astype(np.float32), ends), shape=(n, n))
    return graph.maximum(graph.T)


def nearest_neighbours(n: int, dimensions: int, count: int) -> Any:
    points = np.random.default_rng(0).random((n, dimensions))
    lengths, nearest = spatial.KDTree(points).query(points, count + 1, workers=-1)
    tails = np.repeat(np.arange(n), count)
    return both_ways(n, tails, nearest[:, 1:].ravel(), lengths[:, 1:].ravel())


def random_graph(n: int) -> Any:
    rng = np.random.default_rng(0)
    tails, heads = rng.integers(0, n, (2, 5 * n))
    return both_ways(n, tails, heads, rng.uniform(1, 100, 5 * n))


def graphs(words: list[str]) -> Iterator[tuple[str, Any, int | None]]:
    """Each with the side of its table, or None for all pairs."""
    folder = Path(os.environ.get("PIVOTRY_TEST_DATA", "")) / "graphs"
    files = [folder / name for name in ("rome99.gr", "ca-GrQc.txt.gz", "openflights-km.csv.gz")]
    makers: dict[str, Callable[[], Any]] = {
        **{file.name: partial(read, file) for file in files if file.exists()},
        **{f"random-{n}": partial(random_graph, n) for n in (5000, 20_000)},
        **{f"plane-{n}": partial(nearest_neighbours, n, 2, 4) for n in (10_000, 40_000)},
        **{f"cube-{n}": partial(nearest_neighbours, n, 3, 10) for n in (10_000, 50_000)},
        "table-1000000": partial(nearest_neighbours, 1_000_000, 2, 4),
    }
    for name, make in makers.items():
        if not words or any(word in name for word in words):
            yield name, make(), 10_000 if name.startswith("table") else None


def read(file: Path) -> Any:
    return pivotry.io.read_graph(file).weights


def least_seconds(call: Callable[[], object]) -> float:
    times: list[float] = []
    # Twice at least, since the first run may pay for the machine's first use of its memory.
    while len(times) < 2 or (sum(times) < ENOUGH_SECONDS and len(times) < 9):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(name: str, graph: Any, side: int | None, on_gpu: bool) -> None:
    n = graph.shape[0]
    rng = np.random.default_rng(1)
    sources, targets = (None if side is None else rng.choice(n, side, False) for _ in range(2))
    given = graph
    if on_gpu:
        import cupyx.scipy.sparse

        given = cupyx.scipy.sparse.csr_matrix(sparse.csr_matrix(graph))
    find = partial(pivotry.shortest_paths, targets=targets, dtype=graph.dtype)
    seconds = {
        method: least_seconds(partial(find, given, method, indices=sources))
        for method in ("auto", "elimination", "FW")
        if method != "FW" or n <= (50_000 if on_gpu else 6000)
    }
    rows = side or n
    some = min(rows, int(MOST_SEARCH_WORK / n))
    if some == rows:
        seconds["D"] = least_seconds(partial(find, graph, "D", indices=sources))
    else:
        part = rng.choice(n, some, False)
        seconds["~D"] = least_seconds(partial(find, graph, "D", indices=part)) * rows / some
    if side is not None:
        prepared = pivotry.PreparedGraph(given, dtype=graph.dtype)
        seconds["prepared"] = least_seconds(
            partial(prepared.shortest_paths, sources, targets=targets)
        )
    if n <= 6000:
        seconds["SciPy"] = least_seconds(partial(csgraph.dijkstra, graph))
    print(
        f"{name:22}",
        *(f"{key} {1e3 * value:.1f} ms " for key, value in seconds.items()),
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the graphs whose names hold one of these")
    parser.add_argument("--gpu", action="store_true")
    arguments = parser.parse_args()
    if arguments.gpu:
        pivotry.shortest_paths(random_graph(100), "elimination", device="cuda")
    for name, graph, side in graphs(arguments.words):
        compare(name, graph, side, arguments.gpu)


if __name__ == "__main__":
    main()
