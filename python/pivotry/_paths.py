"""All-pairs shortest paths, after scipy.sparse.csgraph.shortest_path."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import HOST, NUMPY, Array, Dtype, HostArray, Kind, is_sparse, kind_of
from ._calls import Device, ProgressLine, Settings, choose_gpu, settings_for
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
    return np.asarray(sources.reshape(-1).astype(np.int64) % max(order, 1), VERTEX)


def _search_is_faster(graph: Edges | Weights, sources: HostArray | None, dtype: Dtype) -> bool:
    if sources is not None and sources.size * 32 <= graph.order:
        return True
    return native.dijkstra_is_faster(graph.order, graph.count(), dtype.itemsize)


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


@dataclass
class _Job:
    """Each method returns the sources' rows of the distances, and of the predecessors if wanted."""

    graph: Edges | Weights
    dtype: Dtype
    wants_predecessors: bool
    check: bool

    def search(self, settings: Settings, sources: HostArray | None) -> list[Array]:
        graph, edges = self.graph, self.graph.edges()
        rows = graph.order if sources is None else sources.size
        in_place = isinstance(graph, Weights) and sources is None
        predecessors = self._prepare(NUMPY, rows, in_place)
        if isinstance(graph, Weights) and in_place:
            distances = NUMPY.adopt(graph.weights)
        else:
            distances = np.empty((rows, graph.order), self.dtype)
        lists = edges.tails, edges.heads, edges.weights
        outcome = native.dijkstra(settings, distances, predecessors, self.check, *lists, sources)
        return self._finish(*outcome, distances, predecessors)

    def floyd(self, settings: Settings, kind: Kind, sources: HostArray | None) -> list[Array]:
        predecessors = self._prepare(kind, self.graph.order, isinstance(self.graph, Weights))
        distances = self.graph.matrix(kind)
        recorded = None if predecessors is None else kind.export(predecessors)
        outcome = native.floyd_warshall(settings, kind.export(distances), recorded, self.check)
        results = self._finish(*outcome, distances, predecessors)
        return results if sources is None else [matrix[kind.adopt(sources)] for matrix in results]

    def _prepare(self, kind: Kind, rows: int, in_place: bool) -> Array:
        """Makes sure of the room, and returns an array for the predecessors or None."""
        order = self.graph.order
        if kind.gpu == HOST:
            # Pages are taken only as they are written, when it would be too late to refuse.
            entry_bytes = (0 if in_place else self.dtype.itemsize) + 5 * self.wants_predecessors
            what = f"finding the shortest paths among {order} vertices"
            native.require_host_memory(what, float(rows) * order * entry_bytes)
        return kind.empty((rows, order), VERTEX) if self.wants_predecessors else None

    def _finish(
        self, status: str, cycle: HostArray, distances: Array, predecessors: Array
    ) -> list[Array]:
        _raise_unless_ok(status, cycle, self.dtype)
        if predecessors is None:
            return [distances]
        predecessors[predecessors < 0] = _NO_PREDECESSOR
        return [distances, predecessors]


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
        Return only these vertices' rows. Floyd-Warshall computes all the others too.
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
            searches = gpu == HOST and _search_is_faster(graph, sources, dtype)

        job = _Job(graph, dtype, bool(return_predecessors), bool(check))
        with ProgressLine("shortest_paths", progress) as display:
            if searches:
                results = job.search(settings_for(NUMPY, None, display), sources)
            else:
                results = job.floyd(settings_for(kind, device, display), kind, sources)
        rows = (graph.order,) if sources is None else NUMPY.adopt(indices).shape
        results = [kind.adopt(matrix).reshape(*rows, graph.order) for matrix in results]
    return tuple(results) if return_predecessors else results[0]
