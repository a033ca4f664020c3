"""All-pairs shortest paths, after scipy.sparse.csgraph.shortest_path."""

import operator

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import HOST, NUMPY, Array, Dtype, HostArray, Kind, is_sparse, kind_of
from ._calls import Device, ProgressLine, choose_gpu, settings_for
from ._graphs import VERTEX, Edges, Weights, dense_graph, sparse_graph
from ._loader import native
from ._trouble import CheckError

_NO_PREDECESSOR = -9999
_DIJKSTRA = 2
# The numbers of the library's PathMethod.
_METHODS = {"auto": 0, "FW": 1, "D": _DIJKSTRA, "J": _DIJKSTRA, "BF": _DIJKSTRA}


def _sources(indices: Array, order: int) -> HostArray:
    sources = NUMPY.adopt(indices)
    if sources.size and sources.dtype.kind not in "iu":
        raise TypeError(f"indices must be integers, not {sources.dtype}")
    if ((sources < -order) | (sources >= order)).any():
        raise ValueError(f"indices must be vertices, of which there are {order}")
    return np.asarray(sources.reshape(-1).astype(np.int64) % max(order, 1), VERTEX)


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


def _arrays_for(
    kind: Kind, graph: Edges | Weights, sources: HostArray | None, wants_predecessors: bool
) -> tuple[object, Array, Array]:
    """The graph as the compiled module takes it, and room for the distances and predecessors."""
    shape = graph.order if sources is None else sources.size, graph.order
    is_listed = isinstance(graph, Edges) and kind.gpu == HOST
    in_place = sources is None and not is_listed
    weights = graph.weights if is_listed else graph.matrix(kind)
    dtype = kind.dtype(weights)
    if kind.gpu == HOST:
        # Pages are taken only as they are written, when it would be too late to refuse.
        entry_bytes = (0 if in_place else dtype.itemsize) + 5 * wants_predecessors
        what = f"finding the shortest paths among {graph.order} vertices"
        native.require_host_memory(what, float(shape[0]) * shape[1] * entry_bytes)
    lists = (graph.tails, graph.heads, weights) if isinstance(graph, Edges) else None
    return (
        lists if is_listed else kind.export(weights),
        weights if in_place else kind.empty(shape, dtype),
        kind.empty(shape, VERTEX) if wants_predecessors else None,
    )


def shortest_paths(
    csgraph: Array,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: Array = None,
    *,
    dtype: DTypeLike = np.float64,
    check: bool = True,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The distances between all pairs of vertices, as scipy.sparse.csgraph.shortest_path.

    Parameters
    ----------
    csgraph : (n, n) array or sparse matrix
        In an array, 0, inf and NaN mean no edge. In a sparse matrix or a masked array, a stored 0
        is an edge. Weights may be negative.
    method : "auto", "FW" or "D"
        Floyd-Warshall, or Dijkstra's search from every vertex, which runs only on the CPU. "J" and
        "BF" mean "D", which allows negative weights.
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
    if method not in _METHODS:
        raise ValueError(f"method must be one of {', '.join(_METHODS)}, not {method!r}")
    dtype = np.dtype(dtype)
    if dtype not in (np.float32, np.float64):
        raise TypeError(f"dtype must be float32 or float64, not {dtype}")
    kind = kind_of(csgraph)
    choose_gpu(kind, device)
    # The search needs its arrays on the host.
    place = NUMPY if kind.gpu == HOST or _METHODS[method] == _DIJKSTRA else kind

    with kind.current():
        graph: Edges | Weights
        if is_sparse(csgraph):
            graph = sparse_graph(csgraph, dtype, directed, unweighted)
        else:
            graph = dense_graph(kind, csgraph, dtype, directed, unweighted, overwrite)
        sources = None if indices is None else _sources(indices, graph.order)
        given, distances, predecessors = _arrays_for(
            place, graph, sources, bool(return_predecessors)
        )
        recorded = None if predecessors is None else place.export(predecessors)
        with ProgressLine("shortest_paths", progress) as display:
            status, cycle = native.shortest_paths(
                settings_for(place, device, display),
                given,
                _METHODS[method],
                bool(check),
                place.export(distances),
                recorded,
                sources,
            )
            _raise_unless_ok(status, cycle, dtype)
        results = [distances]
        if predecessors is not None:
            predecessors[predecessors < 0] = _NO_PREDECESSOR
            results.append(predecessors)
        rows = (graph.order,) if sources is None else NUMPY.adopt(indices).shape
        results = [kind.adopt(matrix).reshape(*rows, graph.order) for matrix in results]
    return tuple(results) if return_predecessors else results[0]


def _vertex(index: int, order: int, name: str) -> int:
    if not -order <= operator.index(index) < order:
        raise ValueError(f"{name} must be a vertex, of which there are {order}")
    return operator.index(index) % order


def route(predecessors: Array, source: int, target: int) -> HostArray:
    """The vertices of the shortest path from source to target, both included.

    Parameters
    ----------
    predecessors : (n, n), (1, n) or (n,) array of int
        As `shortest_paths` or SciPy returns them: every row, or that of the source alone.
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
    if row[source] >= 0:
        raise ValueError(f"the predecessors are not those of the source {source}")
    return native.route(np.clip(row.astype(np.int64), -1, order).astype(VERTEX), source, target)
