"""Many models of one shape at once."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import Array, HostArray, Kind, is_sparse, kind_of, require_real
from .._calls import Device, ProgressLine, settings_for
from .._loader import native
from ._fields import FLOAT64, PLACES, PROOFS, VECTORS, epsilons_of, export_matrix, kind_of_model
from ._types import Basis, Check, Model, Solution, is_maximizing

_BYTE = np.dtype(np.uint8)
_ACCURACIES = np.array(["exact", "rounding", "tolerance"])


@dataclass(eq=False)
class BatchSolution:
    """The fields of a `Solution`, with the batch as their first axis.

    What an item's status does not call for is NaN. `status` and `accuracy` are NumPy arrays of
    words, and the others are arrays of the model's kind. `solutions[k]` is one item's `Solution`,
    whose `check` has the verdict and the accuracy. Its figures are NaN, and `lp.check` gives them.
    """

    status: HostArray
    objective: Array
    x: Array
    activities: Array
    duals: Array
    reduced_costs: Array
    farkas: Array
    ray: Array
    iterations: Array
    accuracy: HostArray
    """That of each item's `Check`."""
    places: Array
    """The basis, columns and then rows: 0 if basic, 1 at_lower, 2 at_upper, 3 at_zero."""
    solved_singly: int
    """How many items the full solver took, since they were large or hard."""

    def __len__(self) -> int:
        return len(self.status)

    def __getitem__(self, item: int) -> Solution:
        if not hasattr(item, "__index__"):
            raise TypeError("choose one item by its number, or slice a field, as in found.x[:2]")
        item = range(len(self)).__getitem__(item.__index__())
        status = self.status[item].item()
        places = PLACES.take(kind_of(self.places).to_host(self.places[item]))
        nan = math.nan
        check = Check(True, nan, nan, nan, nan, nan, self.accuracy[item].item())
        return Solution(
            status,
            objective=float(self.objective[item]),
            basis=Basis(*np.split(places, [self.x.shape[1]])),
            iterations=int(self.iterations[item]),
            check=check if status in PROOFS else None,
            **{name: getattr(self, name)[item] for name in PROOFS.get(status, ())},
        )


class _Arrays:
    """Packs a model's arrays, and finds the size of the batch from them."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._first = ""
        self.count: int | None = None

    def take(self, value: Array, name: str, axes: int) -> Array:
        """With a first axis of 1 if the items share it."""
        array = self._kind.adopt(value)
        require_real(self._kind.dtype(array), name)
        if array.ndim > axes + 1:
            raise ValueError(
                f"{name} has more than one batch axis: its shape is {tuple(array.shape)}"
            )
        if array.ndim <= axes:
            return array.reshape((1,) * (axes + 1 - array.ndim) + tuple(array.shape))
        if self.count in (None, 1):
            self.count, self._first = len(array), name
        elif len(array) not in (1, self.count):
            raise ValueError(
                f"{self._first} has a batch of {self.count}, but {name} of {len(array)}"
            )
        strides = array.stride() if hasattr(array, "stride") else getattr(array, "strides", (1,))
        return array[:1] if strides[0] == 0 else array

    def matrix(self, value: Array) -> tuple[object, tuple[int, ...]]:
        if is_sparse(value):
            return export_matrix(value)
        if (dense := self._kind.adopt(value)).ndim < 2:
            raise ValueError(f"the matrix needs two or three axes, but has {dense.ndim}")
        dense = self._kind.packed_matrices(self.take(dense, "the matrix", 2), FLOAT64)
        return self._kind.export(dense), tuple(dense.shape[1:])

    def lists(self, value: Array, name: str, size: int) -> object:
        given = self._kind.adopt(value)
        array = self.take(given, name, 1)
        if array.shape[1] != size and (array.shape[1] != 1 or given.ndim == 1):
            raise ValueError(
                f"{name} must have the shape ({size},), (count, {size}) or (count, 1),"
                f" not {tuple(given.shape)}"
            )
        return self.packed(self._kind.xp.broadcast_to(array, (len(array), size)))

    def packed(self, array: Array) -> object:
        return self._kind.export(self._kind.packed(array, FLOAT64))


def solve_batch(
    model: Model,
    *,
    feasibility_tolerance: float = 0.0,
    dual_feasibility_tolerance: float = 0.0,
    device: Device = None,
    progress: bool = False,
) -> BatchSolution:
    """Solves a batch of models, and proves each answer as `solve` does.

    Any of the model's costs, matrix, bounds and constant may have the batch as a first axis, and
    the items share the others. One number for each item, for all its rows or columns, has the shape
    (count, 1). A sparse matrix is shared, and so is the sense.

    >>> limits = [[4, 1], [6, 2], [-1, 0]]
    >>> found = solve_batch(Model([3, 2], [[1, 1], [1, 0]], row_upper=limits, maximize=True))
    >>> found.status.tolist(), found.objective
    (['optimal', 'optimal', 'infeasible'], array([ 9., 14., nan]))
    >>> found[1].x
    array([2., 4.])
    """
    kind = kind_of_model(model)
    arrays = _Arrays(kind)
    with kind.current():
        matrix, (rows, columns) = arrays.matrix(model.matrix)
        sizes = {"costs": columns, "row_lower": rows, "row_upper": rows}
        sizes |= {"column_lower": columns, "column_upper": columns}
        fields: dict[str, Any] = {
            **{
                name: arrays.lists(getattr(model, name), name, size) for name, size in sizes.items()
            },
            "constant": arrays.packed(arrays.take(model.constant, "constant", 0)),
            "matrix": matrix,
            "maximize": is_maximizing(model.maximize),
            "epsilons": epsilons_of(model),
        }
    count = 1 if arrays.count is None else arrays.count
    lengths = dict(zip(VECTORS, (columns, rows, rows, columns, rows, columns), strict=True))
    room = {
        "status": kind.empty((count,), _BYTE),
        "accuracy": kind.empty((count,), _BYTE),
        "basis": kind.empty((count, columns + rows), _BYTE),
        "objective": kind.empty((count,), FLOAT64),
        "iterations": kind.empty((count,), np.dtype(np.int64)),
        **{name: kind.empty((count, length), FLOAT64) for name, length in lengths.items()},
    }
    exported = {name: kind.export(array) for name, array in room.items()}
    tolerances = float(feasibility_tolerance), float(dual_feasibility_tolerance)
    with ProgressLine("solve_batch", progress) as display:
        settings = settings_for(kind, device, display)
        singly = native.solve_lp_batch(settings, count, fields, exported, tolerances)
    numbers = kind.to_host(room.pop("status"))
    names = np.array([native.status_name(number) for number in range(numbers.max(initial=0) + 1)])
    return BatchSolution(
        status=names.take(numbers),
        accuracy=_ACCURACIES.take(kind.to_host(room.pop("accuracy"))),
        places=room.pop("basis"),
        solved_singly=singly,
        **room,
    )
