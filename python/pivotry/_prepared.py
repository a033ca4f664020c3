"""A graph that is ordered and eliminated once, for many queries."""

import os
import threading

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import Array, kind_of
from ._calls import Device, ProgressLine, settings_for
from ._graphs import Edges, distance_type, edges_of, nodes_of, numbered
from ._loader import native
from ._paths import Query, method_number


class PreparedGraph:
    """A sparse graph that answers many queries, and takes new weights without a new ordering.

    The arguments are those of `shortest_paths`. It keeps its own copy of the graph, and its results
    are arrays of that graph's kind.

    >>> roads = PreparedGraph([[0, 1, 5], [0, 0, 2], [0, 0, 0]])
    >>> roads.shortest_paths(indices=[0], targets=[2])
    array([[3.]])
    >>> roads.set_weights([[0, 4, 5], [0, 0, 2], [0, 0, 0]])
    >>> roads.shortest_paths(indices=[0], targets=[2])
    array([[5.]])
    """

    def __init__(
        self,
        csgraph: Array,
        method: str = "auto",
        directed: bool = True,
        unweighted: bool = False,
        *,
        weight: str | None = "weight",
        dtype: DTypeLike = np.float64,
        device: Device = None,
        progress: bool = False,
    ) -> None:
        self._kind, self._device = kind_of(csgraph), device
        self._dtype = distance_type(dtype)
        self._reading = directed, unweighted, weight
        self._nodes = nodes_of(csgraph)
        self._lock = threading.Lock()
        edges = self._edges_of(csgraph)
        self._order, self._places = edges.order, edges.places()
        with ProgressLine("prepare", progress) as display:
            self._graph = native.PreparedGraph(
                settings_for(self._kind, device, display),
                edges.order,
                edges.lists(),
                method_number(method),
            )

    def _edges_of(self, csgraph: Array) -> Edges:
        """With no pair twice, in the order of the pairs."""
        edges = edges_of(csgraph, self._dtype, *self._reading, keeps_closed=True, nodes=self._nodes)
        return edges.merged()

    def set_weights(self, csgraph: Array, *, progress: bool = False) -> None:
        """Takes the weights of a graph with the same edges, or with some missing or infinite.

        Raises
        ------
        ValueError
            If it has an edge that the first graph lacked. The old weights then stand.
        """
        edges = self._edges_of(csgraph)
        if edges.order != self._order:
            raise ValueError(f"the graph has {edges.order} vertices, not {self._order}")
        places, weights = edges.places(), edges.weights
        if not np.array_equal(places, self._places):
            is_open = weights != np.inf
            places = places[is_open]
            if (new := np.setdiff1d(places, self._places, assume_unique=True)).size:
                tail, head = divmod(int(new[0]), self._order)
                raise ValueError(f"the edge from {tail} to {head} is new; prepare the graph again")
            weights = np.full(self._places.size, np.inf, self._dtype)
            weights[np.searchsorted(self._places, places)] = edges.weights[is_open]
        with self._lock, ProgressLine("set_weights", progress) as display:
            self._graph.set_weights(settings_for(self._kind, self._device, display), weights)

    def shortest_paths(
        self,
        indices: Array = None,
        return_predecessors: bool = False,
        *,
        targets: Array = None,
        limit: float = np.inf,
        out: str | os.PathLike[str] | None = None,
        check: bool = True,
        progress: bool = False,
    ) -> Array:
        """As the function of that name."""
        indices = numbered(indices, self._nodes, "indices")
        targets = numbered(targets, self._nodes, "targets")
        query = Query(self._order, indices, targets, return_predecessors, limit, out)
        with self._lock:
            return query.answer(
                self._graph, self._dtype, self._kind, "auto", check, self._device, progress
            )
