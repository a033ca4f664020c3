"""Times one source, checked, against SciPy's dijkstra: the least CPU time of many turns each."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse, spatial
from scipy.sparse import csgraph

import pivotry

RNG = np.random.default_rng(0)
TURNS = 25


def graph_of(order: int, tails: Any, heads: Any, weights: Any) -> Any:
    ends = tails.astype(np.int32), heads.astype(np.int32)
    return sparse.csr_array((weights, ends), shape=(order, order))


def roads(order: int) -> Any:
    """A spanning tree of random points, and some more edges of their Delaunay triangulation."""
    points = RNG.random((order, 2))
    corners = np.sort(spatial.Delaunay(points).simplices)
    tails, heads = np.unique(np.vstack([corners[:, :2], corners[:, 1:], corners[:, ::2]]), axis=0).T
    lengths = np.linalg.norm(points[tails] - points[heads], axis=1)
    tree = csgraph.minimum_spanning_tree(graph_of(order, tails, heads, lengths))
    kept = RNG.random(lengths.size) < 0.15
    one_way = graph_of(order, tails[kept], heads[kept], lengths[kept]).maximum(tree)
    return one_way.maximum(one_way.T)


def grid(side: int) -> Any:
    vertices = np.arange(side * side).reshape(side, side)
    tails = np.append(vertices[:, :-1], vertices[:-1])
    heads = np.append(vertices[:, 1:], vertices[1:])
    one_way = graph_of(vertices.size, tails, heads, RNG.uniform(1, 10, tails.size))
    return one_way + one_way.T


def shuffled_path(order: int) -> Any:
    vertices = np.append(0, 1 + RNG.permutation(order - 1))
    return graph_of(order, vertices[:-1], vertices[1:], RNG.uniform(0.1, 2, order - 1))


def with_negative_edges(graph: Any) -> Any:
    """Heights on the vertices change no shortest path."""
    edges = graph.tocoo()
    heights = RNG.uniform(0, 3 * edges.data.mean(), graph.shape[0])
    weights = edges.data + heights[edges.row] - heights[edges.col]
    return graph_of(graph.shape[0], edges.row, edges.col, weights)


def milliseconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return 1e3 * (time.process_time() - start)


def compare(name: str, ours: Any, theirs: Any, directed: bool = True) -> None:
    calls = [
        lambda: pivotry.shortest_paths(ours, directed=directed, indices=0),
        lambda: pivotry.shortest_paths(ours, directed=directed, indices=0, check=False),
        lambda: csgraph.dijkstra(theirs, directed=directed, indices=0),
    ]
    least = np.min([[milliseconds(call) for call in calls] for _ in range(TURNS)], axis=0)
    print(f"{name:28}" + "".join(f"{figure:12.2f}" for figure in least))


def main() -> None:
    road, square, path = roads(200_000), grid(447), shuffled_path(20_000)
    print(f"{'ms':28}{'checked':>12}{'unchecked':>12}{'SciPy':>12}")
    compare("roads", road, road)
    compare("roads, directed=False", road, road, directed=False)
    compare("grid", square, square)
    compare("shuffled path", path, path)
    # SciPy's dijkstra is wrong with negative edges, so it gets the graph without the heights.
    compare("roads, negative edges", with_negative_edges(road), road)


if __name__ == "__main__":
    main()
