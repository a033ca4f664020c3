"""Shortest paths, after scipy.sparse.csgraph.shortest_path."""

import math
import operator
import os
from contextlib import AbstractContextManager, nullcontext

import numpy as np
from numpy.typing import DTypeLike

from ._answer_file import mapped_npy
from ._arrays import HOST, NUMPY, Array, Dtype, HostArray, Kind, kind_of
from ._calls import Device, ProgressLine, choose_gpu, settings_for
from ._graphs import VERTEX, dense_graph, distance_type, edges_of, has_edge_list, nodes_of, numbered
from ._loader import native
from ._trouble import CheckError

NO_PREDECESSOR = -9999
_DIJKSTRA = 2
# The numbers of the library's PathMethod.
_METHODS = {"auto": 0, "FW": 1, "D": _DIJKSTRA, "J": _DIJKSTRA, "BF": _DIJKSTRA, "elimination": 3}


def method_number(method: str) -> int:
    if method not in _METHODS:
        raise ValueError(f"method must be one of {', '.join(_METHODS)}, not {method!r}")
    return _METHODS[method]


def vertices_of(chosen: Array, order: int, name: str) -> HostArray:
    vertices = NUMPY.adopt(chosen)
    is_whole = vertices.dtype.kind == "f" and (vertices == vertices.round()).all()
    if vertices.size and vertices.dtype.kind not in "iu" and not is_whole:
        raise TypeError(f"{name} must be integers, not {vertices.dtype}")
    if ((vertices < -order) | (vertices >= order)).any():
        raise ValueError(f"{name} must be vertices, of which there are {order}")
    return np.asarray(vertices.reshape(-1).astype(np.int64) % max(order, 1), VERTEX)


def _raise_unless_ok(status: str, cycle: HostArray, dtype: Dtype) -> None:
    if status == "negative_cycle":
        from scipy.sparse.csgraph import NegativeCycleError

        error = NegativeCycleError(
            f"Negative cycle in nodes {np.array2string(cycle, threshold=20)}"
        )
        error.cycle = cycle
        raise error
    if status == "out_of_range":
        raise OverflowError(f"a distance is beyond the range of {dtype}")
    if status != "ok":
        raise CheckError("the distances failed their check")


class Query:
    """What is asked of a graph, and the arrays of its answer."""

    def __init__(
        self,
        order: int,
        indices: Array,
        targets: Array,
        wants_predecessors: bool,
        limit: float,
        out: str | os.PathLike[str] | None,
    ) -> None:
        def axes(chosen: Array) -> tuple[int, ...]:
            return (order,) if chosen is None else NUMPY.adopt(chosen).shape

        self._order, self._out = order, out
        self._sources = None if indices is None else vertices_of(indices, order, "indices")
        self._targets = None if targets is None else vertices_of(targets, order, "targets")
        self._shape = axes(indices) + axes(targets)
        self._table = math.prod(axes(indices)), math.prod(axes(targets))
        self._wants_predecessors = bool(wants_predecessors)
        self._limit = None if limit == np.inf else float(limit)

    def place(self, kind: Kind, method: str) -> Kind:
        """Where the library writes. A search and a file are on the host."""
        searches = method_number(method) == _DIJKSTRA or self._limit is not None
        return NUMPY if kind.gpu == HOST or searches or self._out is not None else kind

    def answer(
        self,
        graph: object,
        dtype: Dtype,
        kind: Kind,
        method: str,
        check: bool,
        device: Device,
        progress: bool,
        matrix: Array = None,
    ) -> Array:
        """For a graph as the compiled module takes it. If it is `matrix`, that is overwritten."""
        place = self.place(kind, method)
        if self._out is not None and method_number(method) != _DIJKSTRA and kind.gpu != HOST:
            device = f"cuda:{kind.gpu}"
        is_all = self._sources is None and self._targets is None and self._out is None
        is_in_place = is_all and matrix is not None
        if place.gpu == HOST:
            # Pages are taken only as they are written, when it would be too late to refuse.
            entry_bytes = 0 if is_in_place or self._out is not None else dtype.itemsize
            native.require_host_memory(
                f"finding the shortest paths among {self._order} vertices",
                float(math.prod(self._table)) * (entry_bytes + 5 * self._wants_predecessors),
            )
        predecessors = place.empty(self._table, VERTEX) if self._wants_predecessors else None
        room: AbstractContextManager[Array]
        if self._out is not None:
            room = mapped_npy(self._out, self._shape, dtype)
        else:
            room = nullcontext(matrix if is_in_place else place.empty(self._table, dtype))

        with kind.current(), room as distances, ProgressLine("shortest_paths", progress) as display:
            status, cycle = native.shortest_paths(
                settings_for(place, device, display),
                self._order,
                graph,
                method_number(method),
                bool(check),
                place.export(distances if self._out is None else distances.reshape(self._table)),
                None if predecessors is None else place.export(predecessors),
                self._sources,
                self._targets,
                self._limit,
            )
            _raise_unless_ok(status, cycle, dtype)
            if predecessors is not None:
                predecessors = place.fill(predecessors, predecessors < 0, NO_PREDECESSOR)
        if self._out is None:
            distances = kind.xp.reshape(kind.adopt(distances), self._shape)
        else:
            distances = np.load(self._out, mmap_mode="r")
        if predecessors is None:
            return distances
        return distances, kind.xp.reshape(kind.adopt(predecessors), self._shape)


def shortest_paths(
    csgraph: Array,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: Array = None,
    *,
    targets: Array = None,
    limit: float = np.inf,
    out: str | os.PathLike[str] | None = None,
    weight: str | None = "weight",
    dtype: DTypeLike = np.float64,
    check: bool = True,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The distances between all pairs of vertices, as scipy.sparse.csgraph.shortest_path.

    Parameters
    ----------
    csgraph : (n, n) array, sparse matrix or NetworkX graph
        In an array, 0, inf and NaN mean no edge. In a sparse matrix or a masked array, a stored 0
        is an edge. Weights may be negative. For a NetworkX graph, `indices` and `targets` are
        nodes, while the other axes and the predecessors count them in the graph's order.
    method : "auto", "FW", "D" or "elimination"
        Floyd-Warshall, Dijkstra's search from every vertex, which runs only on the CPU, or sparse
        elimination. "J" and "BF" mean "D", which allows negative weights.
    directed : bool
        If not, each edge runs both ways.
    return_predecessors : bool
        Also return the vertex before j on the path from i, or -9999 where there is none. `route`
        reads a path from them.
    unweighted : bool
        Count the edges.
    overwrite : bool
        Lets the distances take the place of a packed array of their type.
    indices : int or array of int
        Return only these vertices' rows. Floyd-Warshall computes all the others too.
    targets : int or array of int
        Return only these vertices' columns.
    limit : float
        Pairs that are farther apart count as having no path. It takes the method "D", and no
        negative weight.
    out : path
        Write the distances to this .npy file, which may be larger than the memory, and return them
        as a read-only numpy.memmap. The file appears whole or not at all.
    weight : str or None
        The attribute of a NetworkX graph's edges that holds their weights. One without it weighs 1.
    dtype : float64 or float32
        The type of the distances. float32 is about three times as fast.
    check : bool
        Whether to check the rows of a few sources.

    Raises
    ------
    scipy.sparse.csgraph.NegativeCycleError
        If the exact sum of some cycle's weights is negative. Its attribute `cycle` lists the
        vertices of one, and ends with the first again.

    Examples
    --------
    >>> shortest_paths([[0, 1, 5], [0, 0, 2], [0, 0, 0]])
    array([[ 0.,  1.,  3.],
           [inf,  0.,  2.],
           [inf, inf,  0.]])
    """
    method_number(method)
    dtype = distance_type(dtype)
    kind = kind_of(csgraph)
    choose_gpu(kind, device)
    if has_edge_list(csgraph):
        edges = edges_of(csgraph, dtype, directed, unweighted, weight)
        nodes = nodes_of(csgraph)
        indices, targets = numbered(indices, nodes, "indices"), numbered(targets, nodes, "targets")
        query = Query(edges.order, indices, targets, return_predecessors, limit, out)
        return query.answer(edges.lists(), dtype, kind, method, check, device, progress)

    with kind.current():
        matrix = dense_graph(kind, csgraph, dtype, directed, unweighted, overwrite)
        query = Query(matrix.shape[0], indices, targets, return_predecessors, limit, out)
        place = query.place(kind, method)
        matrix = place.adopt(matrix)
    return query.answer(place.export(matrix), dtype, kind, method, check, device, progress, matrix)


def _vertex(index: int, order: int, name: str) -> int:
    if not -order <= operator.index(index) < order:
        raise ValueError(f"{name} must be a vertex, of which there are {order}")
    return operator.index(index) % order


def route(predecessors: Array, source: int, target: int) -> HostArray:
    """The vertices of the shortest path from source to target, both included.

    Parameters
    ----------
    predecessors : (n, n), (1, n) or (n,) array of int
        As `shortest_paths` or SciPy returns them with no `targets`: every row, or that of the
        source alone.
    source, target : int
        Vertices. A negative one counts from the end.

    Returns
    -------
    numpy.ndarray of int32
        It is on the host wherever the predecessors are, and is empty if there is no path.

    Raises
    ------
    ValueError
        If the predecessors do not lead from the target back to the source.

    Examples
    --------
    >>> graph = [[0, 1, 5], [0, 0, 2], [0, 0, 0]]
    >>> distances, predecessors = shortest_paths(graph, return_predecessors=True, indices=0)
    >>> route(predecessors, 0, 2)
    array([0, 1, 2], dtype=int32)
    """
    kind = kind_of(predecessors)
    with kind.current():
        table = kind.adopt(predecessors)
        if kind.dtype(table).kind != "i":
            raise TypeError(f"predecessors must be signed integers, not {kind.dtype(table)}")
        shape = tuple(table.shape)
        order = shape[-1] if shape else 0
        if shape not in ((order,), (1, order), (order, order)):
            raise ValueError(f"predecessors must be square or one row, but their shape is {shape}")
        source, target = _vertex(source, order, "source"), _vertex(target, order, "target")
        row = kind.to_host(table[source] if shape == (order, order) else table.reshape(-1))
    if (row >= order).any():
        raise ValueError("the predecessors do not lead to their own columns; give no targets")
    if row[source] >= 0:
        raise ValueError(f"the predecessors are not those of the source {source}")
    return native.route(np.maximum(row, -1).astype(VERTEX), source, target)
