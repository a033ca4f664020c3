"""Brings stacks of matrices and their right-hand sides to the compiled module."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.linalg import LinAlgError

from ._arrays import HOST, NUMPY, Array, Dtype, Kind, kind_of, own_kind
from ._calls import Device, ProgressLine, Settings, settings_for
from ._findings import DERIVATIVE, RCOND, STATUS, Findings, Report, Statuses
from ._loader import native
from ._status import Status

FLOATING = {code: np.dtype(code) for code in "fdFD"}
PIVOTS = np.dtype(np.intc)
_STATUSES = np.dtype(np.uint8)
_ON_HOST = settings_for(NUMPY, None)

UNKNOWN, GENERAL, POSITIVE_DEFINITE = range(3)

Form: TypeAlias = tuple[int, bool, int, bool]
"""The structure, whether the triangle is the lower, the transposition, and a unit diagonal."""

ANY_MATRIX: Form = UNKNOWN, False, 0, False

Request: TypeAlias = tuple[Settings, bool, bool, bool, Form]

Manner: TypeAlias = tuple[bool, Report, Device, bool, Form]
"""A call's check, report, device and progress, and its form."""


def working_type(dtype: Dtype) -> Dtype:
    if (floating := FLOATING.get(dtype.char)) is not None:
        return floating
    if dtype.kind in "biu":
        return FLOATING["d"]
    raise TypeError(
        f"array type {dtype} is unsupported; use float32, float64 or their complex types"
    )


def require_square(shape: tuple[int, ...]) -> None:
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise LinAlgError(f"the last two axes must be square, but the shape is {tuple(shape)}")


def require_sides(a_shape: tuple[int, ...], b_shape: tuple[int, ...]) -> None:
    if not b_shape or b_shape[0 if len(b_shape) == 1 else -2] != a_shape[-1]:
        advice = "; for a stack of vectors pass b[..., None]" if len(a_shape) > 2 else ""
        raise ValueError(f"b has the shape {b_shape}, and a {a_shape}{advice}")


def square(kind: Kind, value: object) -> Array:
    a = kind.adopt(value)
    shape = a.shape
    if len(shape) < 2 or shape[-1] != shape[-2]:  # It spares a tiny matrix the call.
        require_square(shape)
    return a


def run(
    job: Callable[..., Any], kind: Kind, arrays: tuple[Array, ...], manner: Manner
) -> Findings | Statuses | None:
    """Returns None if all went well and nothing more was asked for."""
    check, report, device, progress, form = manner
    wants_rcond = report == RCOND
    if wants_rcond and not check:
        raise ValueError("only a call that checks finds rcond")
    if report == STATUS:
        arrays += (kind.empty(arrays[0].shape[:-2], _STATUSES),)
    # Shortcuts, since a tiny matrix takes less time than a few calls.
    exported = arrays if kind is NUMPY else map(kind.export, arrays)
    if progress:
        with ProgressLine(job.__name__, True) as display:
            settings = settings_for(kind, device, display)
            found = job((settings, bool(check), wants_rcond, kind.in_double, form), *exported)
    else:
        settings = _ON_HOST if device is None and kind.gpu == HOST else settings_for(kind, device)
        found = job((settings, bool(check), wants_rcond, kind.in_double, form), *exported)
    if report == STATUS:
        kind.hand_over()
        return Statuses(arrays[-1])
    return found and Findings(kind, report, tuple(arrays[0].shape[:-2]), *found)


def matrices_and_answers(a: object, overwrite_a: bool) -> tuple[Kind, Array, Array]:
    """For answers of the matrices' own shape and layout."""
    kind = NUMPY if type(a) is np.ndarray else own_kind(a) or NUMPY
    given = square(kind, a)
    dtype = working_type(kind.dtype(given))
    matrices = kind.packed_matrices(given, dtype)
    if matrices is not given or (overwrite_a and kind.is_writable(given)):
        kind.note_written(matrices)
        return kind, matrices, matrices
    return kind, matrices, kind.empty_like(matrices)


def _pivots_for(kind: Kind, value: object, own_shape: tuple[int, ...], matrices: Array) -> Array:
    pivots = kind.adopt(value)
    if tuple(pivots.shape) != own_shape or (kind.dtype(pivots).kind not in "iu" and all(own_shape)):
        raise ValueError(
            f"the pivots must be integers of the shape {own_shape}, but are "
            f"{kind.dtype(pivots)} of the shape {tuple(pivots.shape)}"
        )
    with kind.current():
        if kind.dtype(pivots).itemsize > PIVOTS.itemsize:
            # What is out of range stays so in 32 bits.
            pivots = pivots.clip(-1 if kind.dtype(pivots).kind == "i" else 0, own_shape[-1])
        return kind.packed(kind.xp.broadcast_to(pivots, matrices.shape[:-1]), PIVOTS)


def _solve_folded(
    job: Callable[..., Any], kind: Kind, arrays: tuple[Array, ...], manner: Manner
) -> tuple[Array, Findings | Statuses | None]:
    """One matrix is factored once, with every right-hand side as a column."""
    matrices, sides, *pivots = arrays
    xp, isolates = kind.xp, manner[1] in (STATUS, DERIVATIVE)
    columns = kind.copy(xp.moveaxis(sides, -2, 0), kind.dtype(matrices))
    shape = tuple(columns.shape)
    if isolates:  # One item's NaN would be the whole system's.
        is_bad = ~xp.all(xp.all(xp.isfinite(columns), axis=-1), axis=0)
        columns = kind.fill(columns, is_bad[None, ..., None], 0)
    folded = xp.reshape(columns, (shape[0], math.prod(shape[1:])))
    found = run(job, kind, (matrices, folded, folded, *pivots), manner)
    if isinstance(found, Findings):  # A finding is about no one item of the result.
        replace(found, stack=()).judge_answers(folded, "solution")
    x = xp.moveaxis(xp.reshape(folded, shape), 0, -2)
    if isolates:
        x = kind.fill(x, is_bad[..., None, None], math.nan)
        if isinstance(found, Statuses):
            shared = kind.copy(xp.broadcast_to(found.array, shape[1:-1]), _STATUSES)
            found = Statuses(kind.fill(shared, is_bad, Status.not_finite.value))
    return x, found


def solve_by(
    name: str, a: Array, b: Array, overwrite_b: bool, manner: Manner, *pivots: Array
) -> Any:
    """The job's name is solve, solve_cholesky, solve_lu or solve_triangular."""
    job = getattr(native, name)
    kind = NUMPY if type(a) is type(b) is np.ndarray and not pivots else kind_of(a, b, *pivots)
    given, sides = square(kind, a), kind.adopt(b)
    dtype = working_type(kind.dtype(given))
    if sides.dtype is not given.dtype:
        dtype = np.promote_types(dtype, working_type(kind.dtype(sides)))
    a_shape, b_shape = tuple(given.shape), tuple(sides.shape)
    require_sides(a_shape, b_shape)
    matrices = kind.packed_matrices(given, dtype)
    if is_vector := len(b_shape) == 1:
        sides = kind.as_column(sides)
    stack = own_stack = a_shape[:-2]
    if b_shape[:-2] != own_stack:
        stack = np.broadcast_shapes(own_stack, b_shape[:-2])
        overwrite_b = False
        with kind.current():
            sides = kind.xp.broadcast_to(sides, (*stack, *sides.shape[-2:]))
            if stack != own_stack and math.prod(own_stack) != 1:
                spread = kind.xp.broadcast_to(matrices, (*stack, *a_shape[-2:]))
                matrices, own_stack = kind.copy(spread, dtype), stack
    if pivots:
        pivots = (_pivots_for(kind, pivots[0], a_shape[:-1], matrices),)

    if stack == own_stack:
        if overwrite_b and kind.is_writable(sides) and not kind.overlap(matrices, sides):
            start = x = kind.packed_matrices(sides, dtype)
            kind.note_written(x)
        else:
            start = kind.packed(sides, dtype)
            x = kind.empty_like(start) if start is sides else start
        if found := run(job, kind, (matrices, start, x, *pivots), manner):
            found.judge_answers(x, "solution")
    else:
        with kind.current():
            x, found = _solve_folded(job, kind, (matrices, sides, *pivots), manner)
    if is_vector:
        x = x[..., 0]
    return found.beside(x) if found else x
