"""The options of a solve, and its call."""

import math
from collections.abc import Callable
from typing import Any

from .._arrays import Kind
from .._calls import Device, IterationLine, Settings, settings_for
from ._fields import BASIS_FORMS, METHODS, export_basis, import_result, vector_of
from ._types import Basis, Point, Solution

_MOST_ITERATIONS = 2**63 - 1


def _form_number(basis: str) -> int:
    if not isinstance(basis, str):
        raise TypeError("basis must be 'auto', 'dense' or 'sparse'; a Basis goes in start")
    if basis not in BASIS_FORMS:
        raise ValueError(f"basis must be 'auto', 'dense' or 'sparse', not {basis!r}")
    return BASIS_FORMS.index(basis)


def _export_start(start: Basis | Point | Solution) -> dict[str, Any]:
    if not isinstance(start, tuple | list | Solution):
        raise TypeError("start must be a Basis, a Point(x, duals) or a Solution")
    if isinstance(start, Solution):
        basis, point = start.basis, Point(start.x, start.duals)
    else:
        basis, point = (None, start) if isinstance(start, Point) else (start, Point())
    lists = point._asdict().items()
    vectors = {name: vector_of([] if vector is None else vector, name) for name, vector in lists}
    return {"basis": export_basis(basis), **vectors}


def export_options(
    method: str,
    tolerance: float,
    start: Basis | Point | Solution | None,
    basis: str,
    presolve: bool,
    time_limit: float | None,
    iteration_limit: int | None,
    tolerances: tuple[float, float],
) -> dict[str, Any]:
    if method not in METHODS:
        raise ValueError(f"method must be 'auto', 'simplex', 'pdhg' or 'barrier', not {method!r}")
    iterations = _MOST_ITERATIONS if iteration_limit is None else int(iteration_limit)
    return {
        "method": METHODS.index(method),
        "tolerance": float(tolerance),
        "basis_form": _form_number(basis),
        "presolve": bool(presolve),
        "time_limit": math.inf if time_limit is None else float(time_limit),
        "iteration_limit": min(iterations, _MOST_ITERATIONS),
        "tolerances": tuple(map(float, tolerances)),
        **(_NO_START if start is None else _export_start(start)),
    }


_NO_START = _export_start(Point())


def call_solver(
    kind: Kind, device: Device, progress: bool, solve: Callable[[Settings, dict[str, Any]], None]
) -> Solution:
    """Whatever interrupts `solve` gets the solution that it has left in its dictionary."""
    found: dict[str, Any] = {}
    try:
        with IterationLine("lp", progress) as display:
            solve(settings_for(kind, device, display), found)
    except BaseException as interruption:
        if found:
            vars(interruption)["solution"] = import_result(kind, found)
        raise
    return import_result(kind, found)
