"""Brings stacks of matrices and their right-hand sides to the compiled module."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.linalg import LinAlgError

from ._arrays import NUMPY, Array, Dtype, Kind, kind_of
from ._calls import Device, ProgressLine, Settings, settings_for
from ._findings import Findings
from ._loader import native

FLOATING = {code: np.dtype(code) for code in "fdFD"}
PIVOTS = np.dtype(np.intc)

UNKNOWN, GENERAL, POSITIVE_DEFINITE = range(3)

Form: TypeAlias = tuple[int, bool, int, bool]
"""The structure, whether the triangle is the lower, the transposition, and a unit diagonal."""

ANY_MATRIX: Form = UNKNOWN, False, 0, False

Request: TypeAlias = tuple[Settings, bool, bool, bool, Form]

Manner: TypeAlias = tuple[bool, bool, Device, bool, Form]
"""A call's check, return_rcond, device and progress, and its form."""


def working_type(dtype: Dtype) -> Dtype:
    if (floating := FLOATING.get(dtype.char)) is not None:
        return floating
    if dtype.kind in "biu":
        return FLOATING["d"]
    raise TypeError(
        f"array type {dtype} is unsupported; use float32, float64 or their complex types"
    )


def square(kind: Kind, value: object) -> Array:
    a = kind.adopt(value)
    shape = a.shape
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise LinAlgError(f"the last two axes must be square, but the shape is {tuple(shape)}")
    return a


def run(
    job: Callable[..., Any], kind: Kind, arrays: tuple[Array, ...], manner: Manner
) -> Findings | None:
    """Returns None if all went well and nothing more was asked for."""
    check, wants_rcond, device, progress, form = manner
    if wants_rcond and not check:
        raise ValueError("only a call that checks finds rcond")
    # A shortcut, since a tiny matrix takes less time than a few calls.
    exported = arrays if kind is NUMPY else [kind.export(array) for array in arrays]
    # NumPy computes single precision in double. CuPy and PyTorch do not.
    in_double, check, wants_rcond = kind is NUMPY, bool(check), bool(wants_rcond)
    if progress:
        with ProgressLine(job.__name__, True) as display:
            settings = settings_for(kind, device, display)
            found = job((settings, check, wants_rcond, in_double, form), *exported)
    else:
        found = job((settings_for(kind, device), check, wants_rcond, in_double, form), *exported)
    return found and Findings(kind, tuple(arrays[0].shape[:-2]), *found)


def matrices_and_answers(a: object, overwrite_a: bool) -> tuple[Kind, Array, Array]:
    """For answers of the matrices' own shape and layout."""
    kind = kind_of(a)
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
    if kind.dtype(pivots).itemsize > PIVOTS.itemsize:
        # What is out of range stays so in 32 bits.
        with kind.current():
            pivots = pivots.clip(-1 if kind.dtype(pivots).kind == "i" else 0, own_shape[-1])
    return kind.packed(kind.xp.broadcast_to(pivots, matrices.shape[:-1]), PIVOTS)


def solve_by(
    job: Callable[..., Any], a: Array, b: Array, overwrite_b: bool, manner: Manner, *pivots: Array
) -> Array:
    kind = kind_of(a, b, *pivots)
    given, sides = square(kind, a), kind.adopt(b)
    dtype = working_type(kind.dtype(given))
    if sides.dtype is not given.dtype:
        dtype = np.promote_types(dtype, working_type(kind.dtype(sides)))
    a_shape, b_shape = tuple(given.shape), tuple(sides.shape)
    is_vector = len(b_shape) == 1
    if not b_shape or b_shape[0 if is_vector else -2] != a_shape[-1]:
        advice = "; for a stack of vectors pass b[..., None]" if len(a_shape) > 2 else ""
        raise ValueError(f"b has the shape {b_shape}, and a {a_shape}{advice}")
    if is_vector:
        sides = sides[:, None]
    matrices = kind.packed_matrices(given, dtype)
    stack = own_stack = a_shape[:-2]
    if b_shape[:-2] != own_stack:
        stack = np.broadcast_shapes(own_stack, b_shape[:-2])
        sides = kind.xp.broadcast_to(sides, (*stack, *sides.shape[-2:]))
        overwrite_b = False

    if stack != own_stack and math.prod(own_stack) == 1:
        # One matrix is factored once, with every right-hand side as a column.
        folded = kind.copy(kind.xp.moveaxis(sides, -2, 0), dtype)
        start = answers = folded.reshape(folded.shape[0], math.prod(folded.shape[1:]))
        x = kind.xp.moveaxis(folded, 0, -2)
    else:
        if stack != own_stack:
            spread = kind.xp.broadcast_to(matrices, (*stack, *matrices.shape[-2:]))
            matrices = kind.copy(spread, dtype)
        if overwrite_b and kind.is_writable(sides) and not kind.overlap(matrices, sides):
            start = answers = x = kind.packed_matrices(sides, dtype)
            kind.note_written(x)
        else:
            start = kind.packed(sides, dtype)
            answers = x = kind.empty_like(start) if start is sides else start

    arrays: tuple[Array, ...] = matrices, start, answers
    if pivots:
        arrays += (_pivots_for(kind, pivots[0], a_shape[:-1], matrices),)
    if found := run(job, kind, arrays, manner):
        # With folded sides, a finding is about no one item of the result.
        named = replace(found, stack=()) if stack != own_stack and answers is not x else found
        named.judge_answers(answers, "solution")
    if is_vector:
        x = x[..., 0]
    elif isinstance(b, np.matrix) and job is native.solve and kind is NUMPY and x.ndim == 2:
        # NumPy keeps the class, and SciPy does not.
        x = x.view(np.matrix)
    return (x, found.rcond()) if found and manner[1] else x
