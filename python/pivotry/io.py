"""The command's files, which follow the rules of docs/files.md.

A file that cannot be opened raises OSError. One that is malformed, or that could be read in two
ways, raises ValueError with the line, the cause and the keyword that settles it.

Keywords
--------
format : str
    Each reader lists its own. By default the content shows it.
encoding : str
    Of text without a byte-order mark. The default is UTF-8.
decimal : "." or ","
    The decimal mark. The other one may then mark thousands.
delimiter : str
    One character between a table's cells. A space stands for any run of blanks.
header : bool
    Whether a table's first row, after any titles, is a header.
row_labels : bool
    Whether the first column of a matrix labels its rows.
comment : str
    The characters that start a table's comment lines, or "none".
"""

import errno
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import lp
from ._arrays import NUMPY, HostArray, is_sparse
from ._graphs import Edges
from ._loader import native
from ._patterns import Pattern, SciPySparse, from_pattern
from ._trouble import pass_on, warn
from .lp._fields import (
    DOUBLE_EPSILON,
    export_model,
    export_solution,
    import_basis,
    import_solution,
    vector_of,
)
from .lp._rounding import RoundedNumbers
from .lp._types import is_maximizing

__all__ = [
    "Graph",
    "read_basis",
    "read_graph",
    "read_lp",
    "read_matrix",
    "read_solution",
    "read_sparse",
    "read_system",
    "write_lp",
    "write_solution",
]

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


def _encoded(names: Sequence[str]) -> list[bytes]:
    return [str(name).encode(errors="surrogateescape") for name in names]


@contextmanager
def _naming_keywords() -> Iterator[None]:
    """The readers name the command's options, so this adds the keyword for each."""
    try:
        yield
    except ValueError as error:
        options = dict.fromkeys(re.findall(r" --([a-z][a-z-]+)", str(error)))
        if not options:
            raise
        keywords = (
            name.removeprefix("no-").replace("-", "_") + ("=False" if name[:3] == "no-" else "=")
            for name in options
        )
        raise ValueError(f"{error} (in Python: {' '.join(keywords)})") from None


def _shaped(entries: HostArray, shape: list[int], is_column_major: bool) -> HostArray:
    return entries.reshape(shape, order="F" if is_column_major else "C")


def _given(**keywords: str | bool | None) -> dict[str, str | bool | None]:
    return keywords


def read_matrix(
    path: _Path,
    *,
    format: Literal["table", "mtx", "npy"] | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    row_labels: bool | None = None,
    comment: str | None = None,
) -> HostArray:
    """A dense matrix from Matrix Market, .npy or a table, without its headings and labels.

    >>> read_matrix("examples/matrix.mtx").shape
    (3, 3)
    """
    keywords = _given(format=format, encoding=encoding, decimal=decimal, delimiter=delimiter)
    keywords |= _given(header=header, row_labels=row_labels, comment=comment)
    with _naming_keywords():
        return _shaped(*native.read_matrix(_readable(path), keywords))


def read_system(
    a: _Path,
    b: _Path,
    *,
    ignore_labels: bool = False,
    encoding: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    row_labels: bool | None = None,
    comment: str | None = None,
) -> tuple[HostArray, HostArray]:
    """A and B for `solve`. If both tables label their rows, B's are put in the order of A's.

    >>> a, b = read_system("examples/matrix.mtx", "examples/matrix.mtx")
    >>> b.shape
    (3, 3)
    """
    keywords = _given(encoding=encoding, decimal=decimal, delimiter=delimiter, header=header)
    keywords |= _given(row_labels=row_labels, comment=comment, ignore_labels=bool(ignore_labels))
    with _naming_keywords():
        matrix, sides = native.read_system(_readable(a), _readable(b), keywords)
    return _shaped(*matrix), _shaped(*sides)


def read_sparse(
    path: _Path,
    *,
    gf2: bool = False,
    format: Literal["mtx", "msieve", "cado", "npz", "alist", "npy", "table"] | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> SciPySparse:
    """A SciPy sparse array from Matrix Market, .npz, alist, .npy, a table of 0 and 1, or a sieve.

    msieve's .mat and CADO-NFS's .sparse.bin hold ones of type uint8, and so do the others with
    `gf2`, which reads Matrix Market and .npz mod 2, and wants only 0 and 1 in a .npy.
    msieve's dependencies are among the columns, and CADO-NFS's among the rows.

    >>> read_sparse("examples/matrix.mtx").dtype
    dtype('float64')
    """
    keywords = _given(gf2=bool(gf2), format=format, encoding=encoding, decimal=decimal)
    with _naming_keywords():
        lines, values = native.read_sparse(_readable(path), keywords)
    pattern = Pattern(*lines)
    return from_pattern(
        pattern, np.ones_like(pattern.indices, np.uint8) if values is None else values
    )


def read_graph(
    path: _Path,
    *,
    undirected: bool = False,
    directed: bool = False,
    columns: str | Sequence[str | int] | None = None,
    weight_column: str | int | None = None,
    zeros: Literal["edge", "none"] | None = None,
    keep_na: bool = False,
    format: Literal["edges", "matrix", "dimacs", "mtx", "tsplib", "npy"] | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    row_labels: bool | None = None,
    comment: str | None = None,
) -> Graph:
    """A graph from an edge list, a square table, DIMACS, Matrix Market, TSPLIB or .npy.

    An undirected edge is stored both ways, and of parallel edges only the lightest.

    Parameters
    ----------
    undirected, directed : bool
        Every edge runs both ways, or each listed edge one way, whatever the file declares.
    columns : sequence or str
        An edge list's two ends and perhaps its weight, by name or by number from 1.
    weight_column : str or int
        Its weight alone, or "none".
    zeros : "edge" or "none"
        Whether a weight of 0 is an edge, or means that there is none.
    keep_na : bool
        NA, NULL and the like are labels, and not missing vertices.

    Examples
    --------
    >>> weights, labels = read_graph("examples/ferries.csv")
    >>> labels[0]
    'Alder'
    """
    if undirected and directed:
        raise ValueError("a graph cannot be both directed and undirected")
    if columns is not None and not isinstance(columns, str):
        columns = ",".join('"' + str(name).replace('"', '""') + '"' for name in columns)
    keywords = _given(format=format, encoding=encoding, decimal=decimal, delimiter=delimiter)
    keywords |= _given(header=header, row_labels=row_labels, comment=comment)
    keywords |= _given(columns=columns, zeros=zeros)
    keywords["undirected"] = bool(undirected) if undirected or directed else None
    keywords["weight_column"] = None if weight_column is None else str(weight_column)
    keywords["keep_na"] = bool(keep_na)
    with _naming_keywords():
        labels, *lists = native.read_graph(_readable(path), keywords)
    order = len(labels)
    edges = Edges(order, *lists).merged()
    offsets = np.searchsorted(edges.tails, np.arange(order + 1))
    pattern = Pattern(order, order, offsets, edges.heads, by_columns=False)
    return Graph(from_pattern(pattern, edges.weights), _decoded(labels))


def read_lp(
    path: _Path,
    *,
    relax: bool = False,
    maximize: bool | None = None,
    minimize: bool = False,
    negative_upper: Literal["free", "keep"] | None = None,
    repeated_bound: Literal["first", "last"] | None = None,
    sets: Literal["first", "all"] | None = None,
    names: Literal["whole", "split"] | None = None,
    constant: Literal["minus", "plus"] | None = None,
    format: Literal["mps", "lp", "dense"] | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> lp.Model:
    """A linear program from MPS, CPLEX LP, or the dense text layout.

    Parameters
    ----------
    relax : bool
        Integer variables take any value within their bounds. Otherwise they are refused.
    maximize, minimize : bool
        The sense, whatever the file says.
    negative_upper, repeated_bound, sets, names, constant : str
        Choose a convention where solvers disagree. The error says when one is needed.

    Examples
    --------
    >>> lp.solve(read_lp("examples/bakery.lp")).status
    'optimal'
    """
    maximize = None if maximize is None else is_maximizing(maximize)
    if maximize and minimize:
        raise ValueError("a model cannot be both maximized and minimized")
    keywords = _given(relax=bool(relax), maximize=False if minimize else maximize, sets=sets)
    keywords |= _given(names=names, format=format, encoding=encoding, decimal=decimal)
    keywords |= {"negative-upper": negative_upper, "repeated-bound": repeated_bound}
    keywords["constant"] = constant
    with _naming_keywords():
        fields = native.read_lp(_readable(path), keywords)
    matrix = from_pattern(Pattern(*fields.pop("pattern")), fields.pop("values"))
    for key in ("row_names", "column_names"):
        fields[key] = _decoded(fields[key])
    return lp.Model(matrix=matrix, **fields)


def write_lp(path: _Path, model: lp.Model) -> None:
    """Writes a model as MPS or CPLEX LP, for a name that ends in .mps or .lp.

    With .gz, .bz2, .xz or .zst after that it is compressed. The file appears whole or not at all,
    and reads back as the same model, bit for bit. A warning states each exception: a name that the
    format cannot hold, a range that it cannot hold exactly or as one row, or numbers rounded in a
    type coarser than float64, which a file cannot mark as such. A finite bound of 1e20 or more
    raises ValueError, since it would be read as infinite.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_lp(f"{folder}/bakery.mps.gz", read_lp("examples/bakery.lp"))
    ...     read_lp(f"{folder}/bakery.mps.gz").column_names
    ['bread', 'cakes', 'scones']
    """
    if not is_sparse(model.matrix):
        model = replace(model, matrix=NUMPY.adopt(model.matrix))
    names = {
        key: [] if (given := getattr(model, key)) is None else _encoded(given)
        for key in ("row_names", "column_names")
    }
    fields = export_model(model)
    for warning in native.write_lp(os.fsencode(Path(path).absolute()), fields, names):
        pass_on(warning)
    rounded = RoundedNumbers(model, np.shape(model.matrix), fields["epsilons"])
    if (epsilon := max(rounded.epsilons)) > DOUBLE_EPSILON:
        warn(
            f"the model has numbers that were rounded with an epsilon of {epsilon:.2g}, but a "
            "file's numbers are doubles, so read back it may be infeasible or unbounded where it "
            "now has an optimum; a feasibility_tolerance and its dual accept such rounding"
        )


def _names_of(model: lp.Model) -> dict[str, Any]:
    """What a solution's file needs of a model. The names are by default c1... and x1...."""
    rows, columns = np.shape(model.matrix)
    fields: dict[str, Any] = {
        name: vector_of(getattr(model, name), name, columns)
        for name in ("column_lower", "column_upper")
    }
    for key, letter, count in (("row_names", "c", rows), ("column_names", "x", columns)):
        names = getattr(model, key)
        if names is None:
            names = [f"{letter}{number + 1}" for number in range(count)]
        fields[key] = _encoded(names)
        if not len(set(fields[key])) == len(fields[key]) == count:
            raise ValueError(f"{key} must be {count} distinct names")
    return fields


def write_solution(path: _Path, model: lp.Model, solution: lp.Solution) -> Path:
    """Writes a solution as JSON, by the model's names, as `pivotry lp -o` does.

    The file appears whole or not at all, and every number reads back with the same bits. A
    solution at a limit never replaces a proved one. It goes beside it, with a warning, and the
    result is the path that was written.

    >>> import tempfile
    >>> model = read_lp("examples/bakery.lp")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_solution(f"{folder}/best.json", model, lp.solve(model)).name
    'best.json'
    """
    name = os.fsencode(Path(path).absolute())
    fields = export_solution(solution)
    written = native.write_solution(name, _names_of(model), fields)
    if written != name:
        warn(f"{path} holds a proved answer and stays, so this one is in {os.fsdecode(written)}")
    return Path(os.fsdecode(written))


def read_solution(path: _Path, model: lp.Model) -> lp.Solution:
    """The solution in a file, which must have just the model's names. `lp.check` proves it.

    >>> import tempfile
    >>> model = read_lp("examples/bakery.lp")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = write_solution(f"{folder}/best.json", model, lp.solve(model))
    ...     lp.check(model, read_solution(path, model)).passed
    True
    """
    solution = import_solution(NUMPY, native.read_solution(_readable(path), _names_of(model)))
    if solution.basis and not any(places.size for places in solution.basis):
        solution.basis = None
    return solution


def read_basis(path: _Path, model: lp.Model) -> lp.Basis:
    """A solution's basis as a `start` for a model that may have changed, like `--warm-start`.

    It goes by the names. A new row is basic, and a new column at a bound.

    >>> import tempfile
    >>> model = read_lp("examples/bakery.lp")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = write_solution(f"{folder}/best.json", model, lp.solve(model))
    ...     lp.solve(model, start=read_basis(path, model)).iterations
    0
    """
    places = native.read_basis(_readable(path), _names_of(model))
    if not any(part.size for part in places) and len(model.costs):
        raise ValueError(f"{path} has no 'basis'; read_solution gives its point as a start")
    return import_basis(places)
