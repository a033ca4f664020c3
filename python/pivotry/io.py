"""The command's file readers. Each tells the format by content, and reads gzip too.

A file that cannot be opened raises OSError, and a malformed one ValueError with the line and the
cause. What a reader had to assume comes as a UserWarning.
"""

import errno
import os
from typing import NamedTuple, TypeAlias

import numpy as np

from . import lp
from ._arrays import HostArray
from ._graphs import Edges
from ._loader import native
from ._patterns import Pattern, SciPySparse, from_pattern
from ._trouble import warn

__all__ = ["Graph", "read_graph", "read_lp", "read_matrix", "read_sparse"]

_Path: TypeAlias = str | os.PathLike[str]


class Graph(NamedTuple):
    """A sparse matrix of weights for `shortest_paths`, and the file's name for each vertex."""

    weights: SciPySparse
    labels: list[str]


def _readable(path: _Path) -> bytes:
    # Opening a pipe here would end its writer.
    os.stat(path)
    if os.path.isdir(path) or not os.access(path, os.R_OK):
        number = errno.EISDIR if os.path.isdir(path) else errno.EACCES
        raise OSError(number, os.strerror(number), os.fspath(path))
    name = os.fsencode(path)
    return b"./-" if name == b"-" else name


def _decoded(texts: list[bytes]) -> list[str]:
    return [text.decode(errors="surrogateescape") for text in texts]


def _pass_on(warnings: list[bytes]) -> None:
    for warning in warnings:
        warn(warning.decode(errors="replace"), UserWarning)


def read_matrix(path: _Path) -> HostArray:
    """A dense matrix from Matrix Market, .npy, or a table with commas, tabs or spaces.

    >>> read_matrix("examples/matrix.mtx").shape
    (3, 3)
    """
    entries, shape, is_column_major, has_header = native.read_matrix(_readable(path))
    if has_header:
        # The caller may not want a square matrix, so the row stays.
        warn(
            f"{os.fspath(path)!r}: the first row counts the columns from 0; "
            "if it is the header that pandas writes, drop it with [1:]",
            UserWarning,
        )
    return entries.reshape(shape, order="F" if is_column_major else "C")


def read_sparse(path: _Path, *, gf2: bool = False) -> SciPySparse:
    """A SciPy sparse array from Matrix Market, msieve's .mat or CADO-NFS's .sparse.bin.

    The last two hold ones of type uint8, and so does the first with `gf2`, which reads it mod 2.
    msieve's dependencies are among the columns, and CADO-NFS's among the rows.

    >>> read_sparse("examples/matrix.mtx").dtype
    dtype('float64')
    """
    lines, values = native.read_sparse(_readable(path), bool(gf2))
    pattern = Pattern(*lines)
    return from_pattern(
        pattern, np.ones_like(pattern.indices, np.uint8) if values is None else values
    )


def read_graph(
    path: _Path, *, undirected: bool = False, weight_column: str | int | None = None
) -> Graph:
    """A graph from an edge list, DIMACS, Matrix Market, TSPLIB or .npy.

    An undirected edge is stored both ways, and of parallel edges only the lightest.

    Parameters
    ----------
    undirected : bool
        Every edge runs both ways, even if the file does not say so.
    weight_column : str or int
        In an edge list: a name from its header, a number counted from 1, or "none".

    Examples
    --------
    >>> weights, labels = read_graph("examples/ferries.csv")
    >>> labels[0]
    'Alder'
    """
    column = b"" if weight_column is None else str(weight_column).encode()
    labels, *lists, warnings = native.read_graph(_readable(path), column, bool(undirected))
    _pass_on(warnings)
    order = len(labels)
    places, weights = Edges(order, *lists).lightest()
    offsets = np.searchsorted(places, np.arange(order + 1) * order)
    pattern = Pattern(order, order, offsets, places % max(order, 1), by_columns=False)
    return Graph(from_pattern(pattern, weights), _decoded(labels))


def read_lp(path: _Path) -> lp.Model:
    """A linear program from MPS, CPLEX LP, or the dense text layout.

    >>> lp.solve(read_lp("examples/bakery.lp")).status
    'optimal'
    """
    fields = native.read_lp(_readable(path))
    _pass_on(fields.pop("warnings"))
    matrix = from_pattern(Pattern(*fields.pop("pattern")), fields.pop("values"))
    for key in ("row_names", "column_names"):
        fields[key] = _decoded(fields[key])
    return lp.Model(matrix=matrix, **fields)
