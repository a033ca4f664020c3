"""All-pairs shortest paths, after scipy.sparse.csgraph.shortest_path."""

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import HOST, NUMPY, Array, Dtype, HostArray, Kind, is_sparse, kind_of
from ._calls import Device, ProgressLine, choose_gpu, settings_for
from ._graphs import VERTEX, Edges, Weights, dense_graph, sparse_graph
from ._loader import native
from ._trouble import CheckError

_NO_PREDECESSOR = -9999
# Whether each method searches from every source.
_SEARCHES = {"auto": None, "FW": False, "D": True, "J": True, "BF": True}


def _sources(indices: Array, order: int) -> HostArray:
    sources = NUMPY.adopt(indices)
    if sources.size and sources.dtype.kind not in "iu":
        raise TypeError(f"indices must be integers, not {sources.dtype}")
    if ((sources < -order) | (sources >= order)).any():
        raise ValueError(f"indices must be vertices, of which there are {order}")
    return np.asarray(sources, np.int64)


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
        raise CheckError(
            "the distances failed their check; rounding may have made a cycle negative"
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
        Also return the vertex before j on the path from i, or -9999 where there is none.
    unweighted : bool
        Count the edges.
    overwrite : bool
        Lets the distances take the place of a packed array of their type.
    indices : int or array of int
        Return only these rows. All are computed.
    dtype : float64 or float32
        The type of the distances. float32 is about three times as fast.
    check : bool
        Whether to solve a few sources by another method, and compare.

    Raises
    ------
    scipy.sparse.csgraph.NegativeCycleError
        Its attribute `cycle` lists the vertices of one, and ends with the first again.

    Examples
    --------
    >>> shortest_paths([[0, 1, 5], [0, 0, 2], [0, 0, 0]])
    array([[ 0.,  1.,  3.],
           [inf,  0.,  2.],
           [inf, inf,  0.]])
    """
    if method not in _SEARCHES:
        raise ValueError(f"method must be one of {', '.join(_SEARCHES)}, not {method!r}")
    dtype = np.dtype(dtype)
    if dtype not in (np.float32, np.float64):
        raise TypeError(f"dtype must be float32 or float64, not {dtype}")
    kind = kind_of(csgraph)
    gpu, searches = choose_gpu(kind, device), _SEARCHES[method]
    if searches and device is not None and gpu != HOST:
        raise ValueError(f"method {method!r} runs only on the CPU")

    with kind.current():
        graph: Edges | Weights
        if is_sparse(csgraph):
            graph = sparse_graph(csgraph, dtype, directed, unweighted)
        else:
            graph = dense_graph(kind, csgraph, dtype, directed, unweighted, overwrite)
        sources = None if indices is None else _sources(indices, graph.order)
        if searches is None:
            searches = gpu == HOST and native.dijkstra_is_faster(
                graph.order, graph.count(), dtype.itemsize
            )
        results = _find(
            NUMPY if searches else kind,
            graph,
            searches,
            dtype,
            return_predecessors,
            check,
            device,
            progress,
        )
        results = [kind.adopt(matrix) for matrix in results]
        if sources is not None:
            rows, shape = kind.adopt(sources.reshape(-1)), (*sources.shape, graph.order)
            results = [matrix[rows].reshape(shape) for matrix in results]
    return tuple(results) if return_predecessors else results[0]


def _find(
    kind: Kind,
    graph: Edges | Weights,
    searches: bool,
    dtype: Dtype,
    wants_predecessors: bool,
    check: bool,
    device: Device,
    progress: bool,
) -> list[Array]:
    shape = graph.order, graph.order
    if kind.gpu == HOST:
        # Pages are taken only as they are written, when it would be too late to refuse.
        entry_bytes = (dtype.itemsize if isinstance(graph, Edges) else 0) + 5 * wants_predecessors
        what = f"finding the shortest paths among {graph.order} vertices"
        native.require_host_memory(what, float(graph.order) ** 2 * entry_bytes)
    predecessors = kind.empty(shape, VERTEX) if wants_predecessors else None
    recorded = None if predecessors is None else kind.export(predecessors)

    with ProgressLine("shortest_paths", progress) as display:
        settings = settings_for(kind, device, display)
        if searches:
            edges = graph.edges()
            is_dense = isinstance(graph, Weights)
            distances = NUMPY.adopt(graph.weights) if is_dense else kind.empty(shape, dtype)
            status, cycle = native.dijkstra(
                settings, distances, recorded, bool(check), edges.tails, edges.heads, edges.weights
            )
        else:
            distances = graph.matrix(kind)
            exported = kind.export(distances)
            status, cycle = native.floyd_warshall(settings, exported, recorded, bool(check))
    _raise_unless_ok(status, cycle, dtype)
    if predecessors is None:
        return [distances]
    predecessors[predecessors < 0] = _NO_PREDECESSOR
    return [distances, predecessors]
