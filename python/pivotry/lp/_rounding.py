"""Which numbers of a model may have been rounded in a type coarser than float64."""

import numpy as np

from .._arrays import Array, HostArray, is_sparse
from .._patterns import to_scipy
from ._fields import DOUBLE_EPSILON, epsilon_of, may_be_rounded
from ._types import Epsilons, Model

# For each field of a Model: its field of Epsilons, and the axes along which it lies.
_FIELDS = {
    "matrix": ("matrix", ("row", "column")),
    "costs": ("costs", ("column",)),
    "row_lower": ("row_bounds", ("row",)),
    "row_upper": ("row_bounds", ("row",)),
    "column_lower": ("column_bounds", ("column",)),
    "column_upper": ("column_bounds", ("column",)),
}
# A number's position is row · 2³² + column, with 0 for an axis that its field lacks.
_STEPS = {"row": 2**32, "column": 1}
_DOUBLES = Epsilons(*[DOUBLE_EPSILON] * 4)


def _positions(rows: Array, columns: Array) -> HostArray:
    return np.asarray(np.asarray(rows, np.int64) * _STEPS["row"] + columns)


class RoundedNumbers:
    """Their positions, by field and epsilon, through changes that the solver has accepted."""

    def __init__(self, model: Model, shape: tuple[int, ...], of_types: Epsilons) -> None:
        """`of_types` is epsilons_of(model), which lets a model in float64 skip the search."""
        self._positions: dict[tuple[str, float], HostArray] = {}
        self.epsilons = _DOUBLES
        if of_types == _DOUBLES:
            return
        stated = Epsilons(*model.epsilons)._asdict() if model.epsilons else {}
        self.add_block(model.matrix, shape, (0, 0), stated.get("matrix"))
        for field, (kind, (axis, *others)) in _FIELDS.items():
            if not others:
                lines = range(shape[axis == "column"])
                self.set_list(field, getattr(model, field), lines, stated.get(kind))

    def _recount(self) -> None:
        self._positions = {key: held for key, held in self._positions.items() if held.size}
        coarsest = _DOUBLES._asdict()
        for field, epsilon in self._positions:
            kind, _ = _FIELDS[field]
            coarsest[kind] = max(coarsest[kind], epsilon)
        self.epsilons = Epsilons(**coarsest)

    def _add(self, field: str, epsilon: float, positions: HostArray) -> None:
        held = self._positions.get((field, epsilon), positions[:0])
        self._positions[field, epsilon] = np.concatenate([held, positions])
        self._recount()

    def _overwrite(self, field: str, epsilon: float, positions: HostArray, values: Array) -> None:
        for key, held in self._positions.items():
            if key[0] == field:
                self._positions[key] = held[~np.isin(held, positions)]
        is_rounded = may_be_rounded(values, epsilon).ravel() & (epsilon > DOUBLE_EPSILON)
        # Where a position is repeated, its last value stands.
        distinct, last = np.unique(positions[::-1], return_index=True)
        self._add(field, epsilon, distinct[np.resize(is_rounded, positions.size)[::-1][last]])

    def _is_affected(self, field: str, epsilon: float) -> bool:
        return epsilon > DOUBLE_EPSILON or getattr(self.epsilons, _FIELDS[field][0]) > epsilon

    def set_list(
        self, field: str, values: Array, lines: HostArray | range, epsilon: float | None = None
    ) -> None:
        """Costs or bounds. None changes nothing, and the epsilon is by default the type's."""
        if values is None or (type(values) is float and not (epsilon or self._positions)):
            return
        if self._is_affected(field, epsilon := epsilon or epsilon_of(values)):
            _, (axis,) = _FIELDS[field]
            self._overwrite(field, epsilon, np.asarray(lines, np.int64) * _STEPS[axis], values)

    def set_entries(self, values: Array, rows: HostArray, columns: HostArray) -> None:
        if self._is_affected("matrix", epsilon := epsilon_of(values)):
            self._overwrite("matrix", epsilon, _positions(rows, columns), values)

    def add_block(
        self,
        matrix: Array,
        shape: tuple[int, ...],
        corner: tuple[int, int],
        epsilon: float | None = None,
    ) -> None:
        """New rows or columns, whose first entry is at the corner."""
        if (epsilon := epsilon or epsilon_of(matrix)) == DOUBLE_EPSILON:
            return
        if is_sparse(matrix):
            block = matrix.reshape(shape) if len(matrix.shape) == 1 else matrix
            entries = to_scipy(block, "the matrix").tocoo()
            positions = _positions(entries.row, entries.col)[may_be_rounded(entries.data, epsilon)]
        else:
            positions = _positions(*may_be_rounded(matrix, epsilon).reshape(shape).nonzero())
        self._add("matrix", epsilon, positions + _positions(*corner))

    def remove(self, axis: str, chosen: HostArray) -> None:
        """Takes out rows or columns. The later ones move up."""
        if not self._positions:
            return
        removed, step = np.unique(chosen), _STEPS[axis]
        for (field, epsilon), held in self._positions.items():
            if axis in _FIELDS[field][1]:
                lines = held // step % _STEPS["row"]
                moved = held - step * np.searchsorted(removed, lines)
                self._positions[field, epsilon] = moved[~np.isin(lines, removed)]
        self._recount()
