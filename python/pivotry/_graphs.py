"""Graphs under scipy.sparse.csgraph's conventions, in the two forms that the library takes."""

import sys
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import NUMPY, Array, Dtype, HostArray, Kind, is_sparse, kind_of, require_real
from ._patterns import SciPySparse, to_scipy

VERTEX = np.dtype(np.int32)

Nodes: TypeAlias = dict[Hashable, int] | None
"""The number of each node, if the graph is NetworkX's."""


@dataclass
class Edges:
    """A sparse graph, on the host. It may share the caller's arrays."""

    order: int
    tails: HostArray
    heads: HostArray
    weights: HostArray

    def lists(self) -> tuple[HostArray, HostArray, HostArray]:
        return self.tails, self.heads, self.weights

    def places(self) -> HostArray:
        """Those of the edges in a row-major matrix."""
        return np.asarray(self.tails.astype(np.int64) * self.order + self.heads)

    def merged(self) -> "Edges":
        """In the order of their places, with the lightest at each."""
        places = self.places()
        if (places[1:] > places[:-1]).all():
            return self
        ranking = np.argsort(places, kind="stable")
        firsts = np.flatnonzero(np.diff(places[ranking], prepend=-1))
        kept, weights = ranking[firsts], np.minimum.reduceat(self.weights[ranking], firsts)
        return Edges(self.order, self.tails[kept], self.heads[kept], weights)

    def both_ways(self) -> "Edges":
        tails, heads = np.append(self.tails, self.heads), np.append(self.heads, self.tails)
        return Edges(self.order, tails, heads, np.tile(self.weights, 2))


def distance_type(dtype: DTypeLike) -> Dtype:
    chosen = np.dtype(dtype)
    if chosen not in (np.float32, np.float64):
        raise TypeError(f"dtype must be float32 or float64, not {chosen}")
    return chosen


def _is_networkx(value: object) -> bool:
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(value, networkx.Graph)


def nodes_of(csgraph: Array) -> Nodes:
    return {node: number for number, node in enumerate(csgraph)} if _is_networkx(csgraph) else None


def numbered(chosen: Array, nodes: Nodes, name: str) -> Array:
    """A NetworkX graph's vertices are chosen as its nodes: one, or several."""
    if nodes is None or chosen is None:
        return chosen
    chosen = chosen.tolist() if isinstance(chosen, np.ndarray) else chosen
    try:
        is_several = isinstance(chosen, Iterable) and not isinstance(chosen, str)
        if not is_several or (isinstance(chosen, Hashable) and chosen in nodes):
            return nodes[chosen]
        return [nodes[node] for node in chosen]
    except KeyError as error:
        raise ValueError(f"{name} must be nodes of the graph, which {error} is not") from None


def has_edge_list(csgraph: object) -> bool:
    return isinstance(csgraph, Edges) or is_sparse(csgraph) or _is_networkx(csgraph)


def _require_square(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"csgraph must be a square matrix, but its shape is {tuple(shape)}")
    return shape[0]


def _require_in_range(kind: Kind, weights: Array, dtype: Dtype) -> None:
    if kind.dtype(weights).kind != "f" or kind.dtype(weights).itemsize <= dtype.itemsize:
        return
    if kind.xp.any(kind.xp.isfinite(weights) & (abs(weights) > float(np.finfo(dtype).max))):
        raise OverflowError(f"a weight is beyond the range of {dtype}")


def _is_symmetric(matrix: SciPySparse) -> bool:
    """Whether it is stored just as its transpose would be, so that no edge need be doubled."""
    mirror = matrix.T.asformat(matrix.format)
    parts = "indptr", "indices", "data"
    return all(np.array_equal(getattr(matrix, part), getattr(mirror, part)) for part in parts)


def _listed(
    order: int, tails: HostArray, heads: HostArray, weights: HostArray, dtype: Dtype
) -> Edges:
    _require_in_range(NUMPY, weights, dtype)
    if np.isnan(weights).any():
        raise ValueError("a sparse csgraph must not hold a NaN")
    ends = NUMPY.packed(tails, VERTEX), NUMPY.packed(heads, VERTEX)
    return Edges(order, *ends, NUMPY.packed(weights, dtype))


def _sparse_edges(csgraph: Array, dtype: Dtype, directed: bool) -> Edges:
    order = _require_square(csgraph.shape)
    if order > np.iinfo(VERTEX).max:
        raise ValueError(f"a graph has at most {np.iinfo(VERTEX).max} vertices")
    compressed = to_scipy(csgraph, "csgraph")
    entries = compressed.tocoo(copy=False)
    if str(getattr(csgraph, "format", None) or csgraph.layout).endswith(("bsr", "bsc")):
        entries.eliminate_zeros()  # They only fill the blocks. It makes new arrays.
    edges = _listed(order, entries.row, entries.col, entries.data, dtype)
    return edges if directed or _is_symmetric(compressed) else edges.both_ways()


def _networkx_edges(
    graph: Any, numbers: dict[Hashable, int], dtype: Dtype, directed: bool, weight: str | None
) -> Edges:
    """Its own conversion to a matrix would add parallel edges, where the lightest counts."""
    if new := graph.nodes - numbers.keys():
        raise ValueError(f"the node {new.pop()!r} is new; prepare the graph again")
    listed = list(graph.edges(data=True))
    if weight not in (None, "weight") and listed and not any(weight in edge[2] for edge in listed):
        raise ValueError(f"no edge of the graph has the attribute {weight!r}")
    weights = np.array([1 if weight is None else edge[2].get(weight, 1) for edge in listed])
    require_real(weights.dtype, f"the edges' attribute {weight!r}")
    tails, heads = (np.array([numbers[edge[end]] for edge in listed], VERTEX) for end in (0, 1))
    edges = _listed(len(numbers), tails, heads, weights, dtype)
    return edges if directed and graph.is_directed() else edges.both_ways()


def edges_of(
    csgraph: Array,
    dtype: Dtype,
    directed: bool,
    unweighted: bool,
    weight: str | None,
    *,
    keeps_closed: bool = False,
    nodes: Nodes = None,
) -> Edges:
    """Of a graph in any form. A closed edge is one that is stored with an infinite weight."""
    if isinstance(csgraph, Edges):
        return csgraph
    if (own := nodes_of(csgraph)) is not None:
        edges = _networkx_edges(
            csgraph, nodes or own, dtype, directed, None if unweighted else weight
        )
    elif is_sparse(csgraph):
        edges = _sparse_edges(csgraph, dtype, directed)
    else:
        kind = kind_of(csgraph)
        with kind.current():
            matrix = kind.to_host(dense_graph(kind, csgraph, dtype, directed, unweighted, False))
        tails, heads = np.nonzero(matrix != np.inf)
        return _listed(len(matrix), tails, heads, matrix[tails, heads], dtype)
    is_open = edges.weights != np.inf
    if unweighted:
        edges.weights = np.where(is_open, dtype.type(1), dtype.type(np.inf))
    if keeps_closed or is_open.all():
        return edges
    return Edges(edges.order, *(part[is_open] for part in edges.lists()))


def dense_graph(
    kind: Kind, csgraph: Array, dtype: Dtype, directed: bool, unweighted: bool, overwrite: bool
) -> Array:
    """With infinity for no edge, in a matrix that is ours to overwrite."""
    is_masked = isinstance(csgraph, np.ma.MaskedArray)
    given = kind.adopt(np.ma.getdata(csgraph) if is_masked else csgraph)
    _require_square(given.shape)
    require_real(kind.dtype(given), "csgraph")
    _require_in_range(kind, given, dtype)
    is_absent = np.ma.getmaskarray(csgraph) if is_masked else (given == 0) | (given != given)
    may_overwrite = overwrite and kind.is_writable(given)
    weights = kind.packed(given, dtype) if may_overwrite else kind.copy(given, dtype)
    if weights is given:
        kind.note_written(given)
    if unweighted:
        weights = kind.fill(weights, weights != np.inf, 1)
    weights = kind.fill(weights, is_absent, np.inf)
    if not directed:
        weights = kind.assign(weights, ..., kind.xp.minimum(weights, weights.T))
    return weights
