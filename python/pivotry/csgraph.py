"""The shortest paths of scipy.sparse.csgraph, with its arguments, on the CPU or a GPU.

Each call takes the method that is fastest for the graph, whichever its name. They also take the
keywords of `pivotry.shortest_paths`, such as `targets`, `dtype` and `device`.

>>> from pivotry import csgraph
>>> csgraph.dijkstra([[0, 1, 5], [0, 0, 2], [0, 0, 0]], indices=0)
array([0., 1., 3.])
"""

from typing import Any

import numpy as np

from ._arrays import Array
from ._nearest import nearest_sources
from ._paths import shortest_paths

__all__ = [
    "NegativeCycleError",
    "bellman_ford",
    "dijkstra",
    "floyd_warshall",
    "johnson",
    "shortest_path",
]

NegativeCycleError: type[Exception]
"""SciPy's own class. Its attribute `cycle` lists the vertices of one."""


def __getattr__(name: str) -> Any:
    # Importing SciPy takes longer than the rest of the package.
    if name != "NegativeCycleError":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from scipy.sparse import csgraph

    return csgraph.NegativeCycleError


def shortest_path(
    csgraph: Array,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: Array = None,
    **options: Any,
) -> Array:
    """The distances from all vertices or some. SciPy's names of methods all mean "auto".

    >>> shortest_path([[0, 2], [0, 0]], directed=False)
    array([[0., 2.],
           [2., 0.]])
    """
    if method == "FW" and indices is not None:
        raise ValueError("Cannot specify indices with method == 'FW'.")
    method = "auto" if method in ("FW", "D", "J", "BF") else method
    return shortest_paths(
        csgraph, method, directed, return_predecessors, unweighted, overwrite, indices, **options
    )


def dijkstra(
    csgraph: Array,
    directed: bool = True,
    indices: Array = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = np.inf,
    min_only: bool = False,
    **options: Any,
) -> Array:
    """The same, and for negative weights too, though not with a limit.

    Parameters
    ----------
    limit : float
        Pairs that are farther apart count as having no path, and the searches stop there.
    min_only : bool
        Return each vertex's distance from the nearest of `indices`. With `return_predecessors`,
        also return the vertex before it and that source, or -9999 for none.

    Examples
    --------
    >>> dijkstra([[0, 1, 0], [0, 0, 2], [0, 0, 0]], indices=0, limit=2)
    array([ 0.,  1., inf])
    """
    if min_only:
        return nearest_sources(
            csgraph, directed, indices, return_predecessors, unweighted, limit=limit, **options
        )
    return shortest_paths(
        csgraph,
        directed=directed,
        return_predecessors=return_predecessors,
        unweighted=unweighted,
        indices=indices,
        limit=limit,
        **options,
    )


def floyd_warshall(
    csgraph: Array,
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> Array:
    """The distances between all pairs.

    >>> floyd_warshall([[0, -1], [3, 0]])
    array([[ 0., -1.],
           [ 3.,  0.]])
    """
    return shortest_paths(
        csgraph, "auto", directed, return_predecessors, unweighted, overwrite, **options
    )


def johnson(
    csgraph: Array,
    directed: bool = True,
    indices: Array = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    **options: Any,
) -> Array:
    """The distances from all vertices or some, with negative weights allowed.

    >>> johnson([[0, -1], [3, 0]], indices=1)
    array([3., 0.])
    """
    return shortest_paths(
        csgraph, "auto", directed, return_predecessors, unweighted, indices=indices, **options
    )


def bellman_ford(
    csgraph: Array,
    directed: bool = True,
    indices: Array = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    **options: Any,
) -> Array:
    """As `johnson`. Unlike SciPy's, it also refuses a negative cycle that no source reaches.

    >>> bellman_ford([[0, -1], [3, 0]], indices=0)
    array([ 0., -1.])
    """
    return johnson(csgraph, directed, indices, return_predecessors, unweighted, **options)
