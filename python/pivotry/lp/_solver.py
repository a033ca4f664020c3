"""A model that is changed and solved again and again."""

import copy
import math
import threading
from typing import Literal

import numpy as np

from .._arrays import NUMPY, Array, HostArray, is_sparse
from .._calls import Device, settings_for
from .._loader import native
from .._patterns import Pattern, from_pattern
from ._axis import Axis, spans_axis
from ._call import call_solver, export_options
from ._fields import export_matrix, export_model, kind_of_model, vector_of
from ._rounding import RoundedNumbers
from ._types import Basis, Epsilons, Model, Point, Solution, is_maximizing

_NO_NUMBERS = np.empty(0)


def _spread(values: Array, shape: tuple[int, int]) -> HostArray:
    """A value for each entry of a block, row by row. A vector may also fill a single column."""
    given = NUMPY.adopt(values)
    try:
        is_column = given.ndim == 1 and shape[1] == 1
        return np.broadcast_to(given[:, None] if is_column else given, shape).ravel()
    except ValueError:
        raise ValueError(f"values of shape {given.shape} do not fit a block of {shape}") from None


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
        self._rows = Axis("row", self._native.rows(), model.row_names)
        self._columns = Axis("column", self._native.columns(), model.column_names)
        self._maximize: bool = fields["maximize"]
        self._constant: float = fields["constant"]
        # Those that the compiled solver has, which a solve brings up to date.
        self._epsilons: Epsilons = fields["epsilons"]
        self._rounded = RoundedNumbers(model, self.shape, self._epsilons)
        self._is_fresh_copy = False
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
                row_names=self._rows.names(),
                column_names=self._columns.names(),
                epsilons=self._rounded.epsilons,
                **fields,
            )

    def copy(self) -> "Solver":
        """An independent solver of the model as it now stands, which starts from the last basis."""
        other = object.__new__(type(self))
        with self._lock:
            vars(other).update(vars(self))
            fields = self._native.model()
            fields.update(maximize=self._maximize, constant=self._constant, epsilons=self._epsilons)
            other._native = native.LpSolver(settings_for(self._kind, self._device), fields)
            other._rows, other._columns, other._rounded = copy.deepcopy(
                (self._rows, self._columns, self._rounded)
            )
        other._is_fresh_copy, other._lock = True, threading.Lock()
        return other

    def __copy__(self) -> "Solver":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Solver":
        return self.copy()

    def set_objective(self, *, maximize: bool | None = None, constant: float | None = None) -> None:
        """Changes the sense, the constant or both."""
        with self._lock:
            sense = self._maximize if maximize is None else is_maximizing(maximize)
            offset = self._constant if constant is None else float(constant)
            self._native.set_objective(sense, offset)
            self._maximize, self._constant = sense, offset

    def set_costs(self, costs: Array, columns: Array = None) -> None:
        """Changes the costs of those columns."""
        with self._lock:
            chosen, lines = self._columns.select(columns)
            self._native.set_costs(vector_of(costs, "costs", len(lines)), chosen)
            self._rounded.set_list("costs", costs, lines)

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
            chosen, lines = self._columns.select(columns)
            self._native.set_column_bounds(*self._sides(lower, upper, len(lines)), chosen)
            self._rounded.set_list("column_lower", lower, lines)
            self._rounded.set_list("column_upper", upper, lines)

    def set_row_bounds(self, lower: Array = None, upper: Array = None, rows: Array = None) -> None:
        """The same for rows."""
        with self._lock:
            chosen, lines = self._rows.select(rows)
            self._native.set_row_bounds(*self._sides(lower, upper, len(lines)), chosen)
            self._rounded.set_list("row_lower", lower, lines)
            self._rounded.set_list("row_upper", upper, lines)

    def set_coefficients(self, rows: Array, columns: Array, values: Array) -> None:
        """Entry (rows[k], columns[k]) becomes values[k]. One row or column serves for all.

        With a slice, a mask or None on either side, it sets the block of all those rows and
        columns, to which the values are broadcast.
        """
        with self._lock:
            of_rows, of_columns = self._rows.numbers(rows), self._columns.numbers(columns)
            if spans_axis(rows) or spans_axis(columns):
                height, width = of_rows.size, of_columns.size
                values = _spread(values, (height, width))
                of_rows, of_columns = of_rows.repeat(width), np.tile(of_columns, height)
            elif of_rows.size != of_columns.size:
                of_rows, of_columns = map(np.array, np.broadcast_arrays(of_rows, of_columns))
            entries = vector_of(values, "values", of_rows.size)
            self._native.set_coefficients(of_rows, of_columns, entries)
            self._rounded.set_entries(values, of_rows, of_columns)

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
            block, (rows, count) = self._block(matrix, (-1, 1))
            listed = self._columns.checked(names, count)
            prices = vector_of(costs, "costs", count)
            self._native.add_columns(block, prices, *self._sides(lower, upper, count))
            lines = self._columns.extend(count, listed)
            self._rounded.add_block(matrix, (rows, count), (0, lines.start))
            self._rounded.set_list("costs", costs, lines)
            self._rounded.set_list("column_lower", lower, lines)
            self._rounded.set_list("column_upper", upper, lines)
            return lines

    def add_rows(
        self,
        matrix: Array,
        lower: Array = -math.inf,
        upper: Array = math.inf,
        names: list[str] | str | None = None,
    ) -> range:
        """The same for rows."""
        with self._lock:
            block, (count, columns) = self._block(matrix, (1, -1))
            listed = self._rows.checked(names, count)
            self._native.add_rows(block, *self._sides(lower, upper, count))
            lines = self._rows.extend(count, listed)
            self._rounded.add_block(matrix, (count, columns), (lines.start, 0))
            self._rounded.set_list("row_lower", lower, lines)
            self._rounded.set_list("row_upper", upper, lines)
            return lines

    def remove_columns(self, columns: Array) -> None:
        """The later ones move up."""
        with self._lock:
            chosen = self._columns.numbers(columns)
            self._native.remove_columns(chosen)
            self._columns.remove(chosen)
            self._rounded.remove("column", chosen)

    def remove_rows(self, rows: Array) -> None:
        """The later ones move up."""
        with self._lock:
            chosen = self._rows.numbers(rows)
            self._native.remove_rows(chosen)
            self._rows.remove(chosen)
            self._rounded.remove("row", chosen)

    def solve(
        self,
        *,
        method: Literal["auto", "simplex", "pdhg", "barrier"] = "auto",
        tolerance: float = 0.0,
        start: Basis | Point | Solution | None = None,
        basis: Literal["auto", "dense", "sparse"] = "auto",
        presolve: bool = True,
        time_limit: float | None = math.inf,
        iteration_limit: int | None = None,
        feasibility_tolerance: float = 0.0,
        dual_feasibility_tolerance: float = 0.0,
        progress: bool = False,
    ) -> Solution:
        """As `solve`, from where the last call ended unless there is a `start`."""
        tolerances = feasibility_tolerance, dual_feasibility_tolerance
        with self._lock:
            has_basis = self._rows.places is not None
            if self._is_fresh_copy and has_basis and start is None and method != "barrier":
                start = Basis(self._columns.all_places(), self._rows.all_places())
            options = export_options(
                method, tolerance, start, basis, presolve, time_limit, iteration_limit, tolerances
            )
            if self._epsilons != self._rounded.epsilons:
                self._native.set_epsilons(self._rounded.epsilons)
                self._epsilons = self._rounded.epsilons
            solution = call_solver(
                self._kind,
                self._device,
                progress,
                lambda settings, found: self._native.solve(settings, options, found),
            )
            if (last := solution.basis) and last.columns.size + last.rows.size:
                self._columns.places, self._rows.places = last
            self._is_fresh_copy = False
            return solution
