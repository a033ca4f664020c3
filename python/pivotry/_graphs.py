"""Graphs under scipy.sparse.csgraph's conventions, in the two forms that the library takes."""

from dataclasses import dataclass

import numpy as np

from ._arrays import NUMPY, Array, Dtype, HostArray, Kind, require_real
from ._patterns import SciPySparse, to_scipy

VERTEX = np.dtype(np.int32)


@dataclass
class Edges:
    """A sparse graph, on the host. It may share the caller's arrays."""

    order: int
    tails: HostArray
    heads: HostArray
    weights: HostArray

    def lightest(self) -> tuple[HostArray, HostArray]:
        """The places of the edges in a row-major matrix, in order, and the least weight at each."""
        places = self.tails.astype(np.int64) * self.order + self.heads
        ranking = np.argsort(places, kind="stable")
        places, weights = places[ranking], self.weights[ranking]
        firsts = np.flatnonzero(np.diff(places, prepend=-1))
        return places[firsts], np.minimum.reduceat(weights, firsts)

    def matrix(self, kind: Kind) -> Array:
        places, weights = self.lightest()
        matrix = kind.empty((self.order, self.order), self.weights.dtype)
        with kind.current():
            matrix[...] = np.inf
            matrix.reshape(-1)[kind.adopt(places)] = kind.adopt(weights)
        return matrix


@dataclass
class Weights:
    """A dense graph, with infinity for no edge, in a matrix that is ours to overwrite."""

    order: int
    weights: Array

    def matrix(self, kind: Kind) -> Array:
        return kind.adopt(self.weights)


def _require_square(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"csgraph must be a square matrix, but its shape is {tuple(shape)}")
    return shape[0]


def _require_in_range(kind: Kind, weights: Array, dtype: Dtype) -> None:
    if kind.dtype(weights).kind != "f" or kind.dtype(weights).itemsize <= dtype.itemsize:
        return
    if (kind.xp.isfinite(weights) & (abs(weights) > float(np.finfo(dtype).max))).any():
        raise OverflowError(f"a weight is beyond the range of {dtype}")


def _is_symmetric(matrix: SciPySparse) -> bool:
    """Whether it is stored just as its transpose would be, so that no edge need be doubled."""
    mirror = matrix.T.asformat(matrix.format)
    parts = "indptr", "indices", "data"
    return all(np.array_equal(getattr(matrix, part), getattr(mirror, part)) for part in parts)


def sparse_graph(csgraph: Array, dtype: Dtype, directed: bool, unweighted: bool) -> Edges:
    order = _require_square(csgraph.shape)
    if order > np.iinfo(VERTEX).max:
        raise ValueError(f"a graph has at most {np.iinfo(VERTEX).max} vertices")
    compressed = to_scipy(csgraph, "csgraph")
    entries = compressed.tocoo(copy=False)
    if str(getattr(csgraph, "format", None) or csgraph.layout).endswith(("bsr", "bsc")):
        entries.eliminate_zeros()  # They only fill the blocks. It makes new arrays.
    _require_in_range(NUMPY, entries.data, dtype)
    if np.isnan(entries.data).any():
        raise ValueError("a sparse csgraph must not hold a NaN")
    tails, heads, weights = entries.row, entries.col, entries.data
    if not (is_edge := weights != np.inf).all():
        tails, heads, weights = tails[is_edge], heads[is_edge], weights[is_edge]
    tails, heads = NUMPY.packed(tails, VERTEX), NUMPY.packed(heads, VERTEX)
    weights = np.ones(tails.size, dtype) if unweighted else NUMPY.packed(weights, dtype)
    if directed or _is_symmetric(compressed):
        return Edges(order, tails, heads, weights)
    return Edges(order, np.append(tails, heads), np.append(heads, tails), np.tile(weights, 2))


def dense_graph(
    kind: Kind, csgraph: Array, dtype: Dtype, directed: bool, unweighted: bool, overwrite: bool
) -> Weights:
    is_masked = isinstance(csgraph, np.ma.MaskedArray)
    given = kind.adopt(np.ma.getdata(csgraph) if is_masked else csgraph)
    order = _require_square(given.shape)
    require_real(kind.dtype(given), "csgraph")
    _require_in_range(kind, given, dtype)
    is_absent = np.ma.getmaskarray(csgraph) if is_masked else (given == 0) | (given != given)
    may_overwrite = overwrite and kind.is_writable(given)
    weights = kind.packed(given, dtype) if may_overwrite else kind.copy(given, dtype)
    if weights is given:
        kind.note_written(given)
    if unweighted:
        weights[weights != np.inf] = 1
    weights[is_absent] = np.inf
    if not directed:
        weights[...] = kind.xp.minimum(weights, weights.T)
    return Weights(order, weights)
