"""The nearest of several sources, as the paths from an added vertex that leads to them all."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import NUMPY, Array, HostArray, kind_of
from ._graphs import VERTEX, Edges, distance_type, edges_of, nodes_of, numbered
from ._paths import NO_PREDECESSOR, shortest_paths, vertices_of


def _roots(predecessors: HostArray) -> HostArray:
    """Where each chain starts, by doubling its steps."""
    roots = np.where(predecessors < 0, np.arange(predecessors.size, dtype=VERTEX), predecessors)
    while not np.array_equal(farther := roots[roots], roots):
        roots = farther
    return roots


def nearest_sources(
    csgraph: Array,
    directed: bool,
    indices: Array,
    return_predecessors: bool,
    unweighted: bool,
    *,
    dtype: DTypeLike = np.float64,
    weight: str | None = "weight",
    **options: Any,
) -> Array:
    if unsuited := {"targets", "out"} & options.keys():
        raise TypeError(f"min_only takes no {min(unsuited)}")
    graph = edges_of(csgraph, distance_type(dtype), directed, unweighted, weight)
    n = graph.order
    indices = numbered(indices, nodes_of(csgraph), "indices")
    sources = np.arange(n, dtype=VERTEX) if indices is None else vertices_of(indices, n, "indices")
    rooted = Edges(
        n + 1,
        np.append(graph.tails, np.full_like(sources, n)),
        np.append(graph.heads, sources),
        np.append(graph.weights, np.zeros(sources.size, graph.weights.dtype)),
    )
    distances, predecessors = (
        NUMPY.adopt(row)[:n]
        for row in shortest_paths(
            rooted, return_predecessors=True, indices=n, dtype=dtype, **options
        )
    )
    kind = kind_of(csgraph)
    if not return_predecessors:
        return kind.adopt(distances)
    # A source is its own nearest, unless negative weights lead to it.
    predecessors[sources[distances[sources] == 0]] = NO_PREDECESSOR
    predecessors[predecessors == n] = NO_PREDECESSOR
    nearest = np.where(distances == np.inf, VERTEX.type(NO_PREDECESSOR), _roots(predecessors))
    return tuple(kind.adopt(row) for row in (distances, predecessors, nearest))
