"""What the plug-ins for CVXPY, PuLP and Pyomo share: options, matrices, and warm starts."""

import importlib
import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import lp
from ._arrays import Array, HostArray

# A start is in the order of the tool's rows and columns, so the plug-ins supply it.
_OPTIONS = [
    name for name in inspect.signature(lp.solve).parameters if name not in ("model", "start")
]


def release_of(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def require_tool(name: str, oldest: str) -> None:
    """Raises an ImportError that says what to install, if the tool is missing or too old."""
    advice = f'pivotry.{name} needs {name} {oldest} or later: run pip install "{name}>={oldest}"'
    try:
        tool = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise ModuleNotFoundError(advice, name=name) from None
    if release_of(getattr(tool, "__version__", "0")) < release_of(oldest):
        raise ImportError(advice, name=name)


def checked_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords for lp.solve. None stands for the default."""
    if unknown := [repr(name) for name in options if name not in _OPTIONS]:
        raise TypeError(
            f"Pivotry has no option {', '.join(unknown)}; its options are {', '.join(_OPTIONS)}"
        )
    return {name: value for name, value in options.items() if value is not None}


def takes_start(options: Mapping[str, Any]) -> bool:
    """The barrier method would warn of a start, which here the caller never passed."""
    return options.get("method") != "barrier"


def numbers_of(values: Iterable[Any], missing: float) -> HostArray:
    """The tools write None for an absent bound or value."""
    return np.array([missing if value is None else value for value in values], np.float64)


class Terms:
    """Linear expressions, gathered as the rows of a matrix. An integer key names each variable."""

    def __init__(self) -> None:
        self._keys: list[int] = []
        self._coefficients: list[Any] = []
        self._starts = [0]

    def add_row(self, keys: Iterable[int], coefficients: Iterable[Any]) -> None:
        self._keys.extend(keys)
        self._coefficients.extend(coefficients)
        self._starts.append(len(self._keys))

    def matrix(self, column_keys: Iterable[int]) -> Array:
        from scipy import sparse

        column_of = {key: column for column, key in enumerate(column_keys)}
        columns = np.fromiter(map(column_of.__getitem__, self._keys), np.int64, len(self._keys))
        entries = np.array(self._coefficients, np.float64)
        shape = len(self._starts) - 1, len(column_of)
        return sparse.csr_array((entries, columns, self._starts), shape)

    def vector(self, column_keys: Iterable[int]) -> HostArray:
        """The sum of the rows, which is zero if there are none."""
        return np.asarray(self.matrix(column_keys).sum(axis=0))


@dataclass(eq=False, repr=False)
class Run:
    """A model and its solution, with the tool's own object for each row and each column."""

    model: lp.Model
    solution: lp.Solution
    constraints: Sequence[Any]
    variables: Sequence[Any]

    @property
    def has_optimum(self) -> bool:
        return self.solution.status in ("optimal", "approximate")

    def summary(self) -> str:
        objective = f", objective {self.solution.objective:.12g}" if self.has_optimum else ""
        return f"Pivotry: {self.solution.status}{objective}, iterations {self.solution.iterations}"

    def start_for(self, constraints: Sequence[Any], variables: Sequence[Any]) -> lp.Solution:
        """The solution in the order of a changed model. New rows are basic, and new columns not."""
        rows = _positions(constraints, self.constraints)
        columns = _positions(variables, self.variables)
        last = self.solution
        basis = last.basis and lp.Basis(
            _carried(last.basis.columns, columns, "at_lower"),
            _carried(last.basis.rows, rows, "basic"),
        )
        x, duals = _carried(last.x, columns, 0.0), _carried(last.duals, rows, 0.0)
        return lp.Solution("limit", x=x, duals=duals, basis=basis)


def _positions(items: Sequence[Any], earlier: Sequence[Any]) -> HostArray:
    """Each item's place among the earlier ones, or −1. It goes by identity, as == makes a row."""
    position_of = {id(item): position for position, item in enumerate(earlier)}
    return np.array([position_of.get(id(item), -1) for item in items], np.int64)


def _carried(values: Array, positions: HostArray, new: float | str) -> Array:
    """The values at the positions. The position −1 reads `new`."""
    return None if values is None else np.append(values, new)[positions]


def starting_point(values: Sequence[Any]) -> lp.Point | None:
    """The values that the modeller gave the variables, if there are any."""
    if all(value is None for value in values):
        return None
    return lp.Point(np.nan_to_num(numbers_of(values, 0.0), posinf=0.0, neginf=0.0))
