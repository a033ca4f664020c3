"""A model that is changed and solved again and again."""

import math
import threading
from typing import Literal

import numpy as np

from .._arrays import NUMPY, Array, HostArray, is_sparse
from .._calls import Device, settings_for
from .._loader import native
from .._patterns import Pattern, from_pattern
from ._call import call_solver, export_options
from ._fields import epsilon_of, export_matrix, export_model, kind_of_model, vector_of
from ._types import Basis, Epsilons, Model, Point, Solution

_NO_NUMBERS = np.empty(0)


class _Axis:
    """The rows or the columns, which are chosen by number, name, slice or mask."""

    def __init__(self, owner: str, count: int, names: list[str] | None) -> None:
        self.owner, self.count = owner, 0
        self.names: list[str] | None = None
        self._numbers: dict[str, int] = {}
        self.extend(count, self.checked(names, count))

    def checked(self, names: list[str] | str | None, count: int) -> list[str] | None:
        listed = [names] if isinstance(names, str) else None if names is None else list(names)
        if listed is not None and len(listed) != count:
            raise ValueError(f"there are {len(listed)} names for {count} {self.owner}s")
        return listed

    def extend(self, count: int, names: list[str] | None) -> range:
        added = range(self.count, self.count + count)
        if names is not None and self.names is None:
            self.names = [""] * self.count
        if self.names is not None:
            self.names += names or [""] * count
        self.count += count
        self._numbers = {}
        return added

    def remove(self, chosen: HostArray) -> None:
        removed = set(chosen.tolist())
        if self.names is not None:
            self.names = [name for at, name in enumerate(self.names) if at not in removed]
        self.count -= len(removed)
        self._numbers = {}

    def _number_of(self, name: str) -> int:
        if not self._numbers:
            for at, own in enumerate(self.names or ()):
                self._numbers[own] = -1 if own in self._numbers else at
        if name not in self._numbers:
            raise KeyError(f"no {self.owner} is named {name!r}")
        if self._numbers[name] < 0:
            raise ValueError(f"several {self.owner}s are named {name!r}")
        return self._numbers[name]

    def numbers(self, chosen: Array) -> HostArray:
        if isinstance(chosen, slice):
            return np.arange(*chosen.indices(self.count), dtype=np.int64)
        given = NUMPY.adopt(chosen)
        if given.dtype == bool and given.shape == (self.count,):
            return np.flatnonzero(given).astype(np.int64)
        if given.dtype.kind in "UO":
            names = np.asarray(chosen, object).reshape(-1)
            return np.array([self._number_of(name) for name in names], np.int64)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise TypeError(f"choose {self.owner}s by numbers, names, a slice or a whole mask")
        numbers = given.astype(np.int64).reshape(-1)
        if (numbers.view(np.uint64) < self.count).all():
            return numbers
        if not -self.count <= numbers.min() <= numbers.max() < self.count:
            raise IndexError(f"a {self.owner} is not among the {self.count} that there are")
        return numbers % self.count

    def select(self, chosen: Array) -> tuple[HostArray | None, int]:
        """None stands for all. It also gives how many there are."""
        if chosen is None:
            return None, self.count
        numbers = self.numbers(chosen)
        return numbers, numbers.size


class Solver:
    """Keeps a copy of a model, with its scaling and the factors of its last basis.

    After a change it solves again in the pivots that the change needs, and proves the answer as
    `solve` does. Rows and columns are chosen by numbers, names, a slice or a mask, and None is all
    of them. One value serves for all that are chosen. A change that raises changes nothing.

    >>> solver = Solver(Model([3, 2], [[1, 1]], row_upper=4, maximize=True))
    >>> solver.solve().x
    array([4., 0.])
    >>> solver.set_column_bounds(upper=1, columns=0)
    >>> solver.add_columns(5, [2])
    range(2, 3)
    >>> solver.solve().x
    array([1. , 0. , 1.5])
    """

    def __init__(self, model: Model, *, device: Device = None) -> None:
        self._kind, self._device = kind_of_model(model), device
        fields = export_model(model)
        self._native = native.LpSolver(settings_for(self._kind, device), fields)
        self._rows = _Axis("row", self._native.rows(), model.row_names)
        self._columns = _Axis("column", self._native.columns(), model.column_names)
        self._maximize: bool = fields["maximize"]
        self._constant: float = fields["constant"]
        self._epsilons: Epsilons = fields["epsilons"]
        self._lock = threading.Lock()

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        return self._rows.count, self._columns.count

    def model(self) -> Model:
        """A copy of the model as it now stands, on the host and with a sparse matrix."""
        with self._lock:
            fields = self._native.model()
            pattern, values = fields.pop("matrix")
            return Model(
                matrix=from_pattern(Pattern(*pattern), values),
                maximize=self._maximize,
                constant=self._constant,
                row_names=self._rows.checked(self._rows.names, self._rows.count),
                column_names=self._columns.checked(self._columns.names, self._columns.count),
                epsilons=self._epsilons,
                **fields,
            )

    def _note_type(self, field: str, *values: Array) -> None:
        """Numbers of a coarser type make all of their kind count as rounded in it."""
        epsilon = epsilon_of(*(value for value in values if value is not None))
        if epsilon > getattr(self._epsilons, field):
            self._epsilons = self._epsilons._replace(**{field: epsilon})
            self._native.set_epsilons(self._epsilons)

    def set_objective(self, *, maximize: bool | None = None, constant: float | None = None) -> None:
        """Changes the sense, the constant or both."""
        with self._lock:
            sense = self._maximize if maximize is None else bool(maximize)
            offset = self._constant if constant is None else float(constant)
            self._native.set_objective(sense, offset)
            self._maximize, self._constant = sense, offset

    def set_costs(self, costs: Array, columns: Array = None) -> None:
        """Changes the costs of those columns."""
        with self._lock:
            chosen, count = self._columns.select(columns)
            self._native.set_costs(vector_of(costs, "costs", count), chosen)
            self._note_type("costs", costs)

    @staticmethod
    def _sides(lower: Array, upper: Array, count: int) -> tuple[HostArray, HostArray]:
        return (
            _NO_NUMBERS if lower is None else vector_of(lower, "lower", count),
            _NO_NUMBERS if upper is None else vector_of(upper, "upper", count),
        )

    def set_column_bounds(
        self, lower: Array = None, upper: Array = None, columns: Array = None
    ) -> None:
        """A side that is None stays as it is, and an infinite one is no bound."""
        with self._lock:
            chosen, count = self._columns.select(columns)
            self._native.set_column_bounds(*self._sides(lower, upper, count), chosen)
            self._note_type("column_bounds", lower, upper)

    def set_row_bounds(self, lower: Array = None, upper: Array = None, rows: Array = None) -> None:
        """The same for rows."""
        with self._lock:
            chosen, count = self._rows.select(rows)
            self._native.set_row_bounds(*self._sides(lower, upper, count), chosen)
            self._note_type("row_bounds", lower, upper)

    def set_coefficients(self, rows: Array, columns: Array, values: Array) -> None:
        """Entry (rows[k], columns[k]) becomes values[k]. One row or column serves for all."""
        with self._lock:
            pairs = np.broadcast_arrays(self._rows.numbers(rows), self._columns.numbers(columns))
            of_rows, of_columns = (np.array(numbers) for numbers in pairs)
            entries = vector_of(values, "values", of_rows.size)
            self._native.set_coefficients(of_rows, of_columns, entries)
            self._note_type("matrix", values)

    @staticmethod
    def _block(matrix: Array, as_vector: tuple[int, int]) -> tuple[object, tuple[int, ...]]:
        block = matrix if is_sparse(matrix) else NUMPY.adopt(matrix)
        return export_matrix(block.reshape(as_vector) if len(block.shape) == 1 else block)

    def add_columns(
        self,
        costs: Array,
        matrix: Array,
        lower: Array = 0.0,
        upper: Array = math.inf,
        names: list[str] | str | None = None,
    ) -> range:
        """Appends the columns of a dense or sparse matrix, or a vector. Gives their numbers."""
        with self._lock:
            block, (_, count) = self._block(matrix, (-1, 1))
            listed = self._columns.checked(names, count)
            prices = vector_of(costs, "costs", count)
            self._native.add_columns(block, prices, *self._sides(lower, upper, count))
            self._note_type("matrix", matrix)
            self._note_type("costs", costs)
            self._note_type("column_bounds", lower, upper)
            return self._columns.extend(count, listed)

    def add_rows(
        self,
        matrix: Array,
        lower: Array = -math.inf,
        upper: Array = math.inf,
        names: list[str] | str | None = None,
    ) -> range:
        """The same for rows."""
        with self._lock:
            block, (count, _) = self._block(matrix, (1, -1))
            listed = self._rows.checked(names, count)
            self._native.add_rows(block, *self._sides(lower, upper, count))
            self._note_type("matrix", matrix)
            self._note_type("row_bounds", lower, upper)
            return self._rows.extend(count, listed)

    def remove_columns(self, columns: Array) -> None:
        """The later ones move up."""
        with self._lock:
            chosen = self._columns.numbers(columns)
            self._native.remove_columns(chosen)
            self._columns.remove(chosen)

    def remove_rows(self, rows: Array) -> None:
        """The later ones move up."""
        with self._lock:
            chosen = self._rows.numbers(rows)
            self._native.remove_rows(chosen)
            self._rows.remove(chosen)

    def solve(
        self,
        *,
        method: Literal["auto", "simplex", "pdhg", "barrier"] = "auto",
        tolerance: float = 0.0,
        start: Basis | Point | Solution | None = None,
        basis: Literal["auto", "dense", "sparse"] = "auto",
        presolve: bool = True,
        time_limit: float = math.inf,
        iteration_limit: int | None = None,
        feasibility_tolerance: float = 0.0,
        dual_feasibility_tolerance: float = 0.0,
        progress: bool = False,
    ) -> Solution:
        """As `solve`, from where the last call ended unless there is a `start`."""
        tolerances = feasibility_tolerance, dual_feasibility_tolerance
        options = export_options(
            method, tolerance, start, basis, presolve, time_limit, iteration_limit, tolerances
        )
        with self._lock:
            return call_solver(
                self._kind,
                self._device,
                progress,
                lambda settings, found: self._native.solve(settings, options, found),
            )
