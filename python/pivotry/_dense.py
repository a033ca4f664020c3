"""The dense jobs, on arrays whose memory can be read now. `_torch` has them for traced tensors.

Each returns its result, or with the report RCOND or STATUS a pair of that and the figures.
"""

from typing import Any, NamedTuple

import numpy as np

from ._arrays import NUMPY, Array, Kind, own_kind
from ._calls import Device
from ._findings import RCOND, Findings
from ._loader import native
from ._stacks import (
    ANY_MATRIX,
    FLOATING,
    PIVOTS,
    Manner,
    matrices_and_answers,
    run,
    square,
    working_type,
)
from ._stacks import solve_by as solve_by


class SlogdetResult(NamedTuple):
    """det = sign · exp(logabsdet)."""

    sign: Array
    logabsdet: Array


def inv(a: Array, overwrite_a: bool, manner: Manner) -> Any:
    kind, matrices, x = matrices_and_answers(a, overwrite_a)
    if not (found := run(native.inv, kind, (matrices, x), manner)):
        return x
    found.judge_answers(x, "inverse")
    return found.beside(x)


def unjudged_inv(a: Array, manner: Manner) -> Array:
    """An inverse that does not stand is not finite, and nothing is said of it."""
    kind, matrices, x = matrices_and_answers(a, False)
    run(native.inv, kind, (matrices, x), manner)
    return x


def cholesky(a: Array, overwrite_a: bool, manner: Manner) -> Any:
    kind, matrices, factors = matrices_and_answers(a, overwrite_a)
    if not (found := run(native.cholesky, kind, (matrices, factors), manner)):
        return factors
    found.judge_factors(factors)
    return found.beside(factors)


def lu_factor(a: Array, overwrite_a: bool, manner: Manner) -> Any:
    kind, matrices, factors = matrices_and_answers(a, overwrite_a)
    pivots = kind.empty(matrices.shape[:-1], PIVOTS)
    if not (found := run(native.lu, kind, (matrices, factors, pivots), manner)):
        return factors, pivots
    found.judge_factors(factors)
    return found.beside((factors, pivots))


def _determinant_arrays(a: object) -> tuple[Kind, Array, Array]:
    # A shortcut, since a tiny matrix takes less time than a few calls.
    if type(a) is np.ndarray and a.flags.carray and FLOATING.get(a.dtype.char) is a.dtype:
        shape = a.shape
        if len(shape) > 1 and shape[-1] == shape[-2]:
            return NUMPY, a, np.empty(shape[:-2], a.dtype)
    kind = own_kind(a) or NUMPY
    given = square(kind, a)
    dtype = working_type(kind.dtype(given))
    return kind, kind.packed_matrices(given, dtype), kind.empty(given.shape[:-2], dtype)


def det(a: Array, manner: Manner) -> Any:
    kind, matrices, values = _determinant_arrays(a)
    if found := run(native.det, kind, (matrices, values), manner):
        found.judge_determinants(values)
    if kind is NUMPY and not values.ndim:
        values = values[()]
    return found.beside(values) if found else values


def slogdet(a: Array, manner: Manner) -> Any:
    kind, matrices, signs = _determinant_arrays(a)
    log_abs = kind.empty(signs.shape, FLOATING["d"])
    if found := run(native.slogdet, kind, (matrices, signs, log_abs), manner):
        found.judge_determinants(signs)
    if kind.dtype(signs).char in "fF":
        log_abs = kind.copy(log_abs, FLOATING["f"])
    if kind is NUMPY and not signs.ndim:
        signs, log_abs = signs[()], log_abs[()]
    # The class's own constructor would add a tenth to a tiny matrix's time.
    result = tuple.__new__(SlogdetResult, (signs, log_abs))
    return found.beside(result) if found else result


def inv_slogdet(a: Array, manner: Manner) -> Any:
    """What slogdet gives and finds, and then the inverses. At a zero pivot they are not finite."""
    kind, matrices, signs = _determinant_arrays(a)
    x, log_abs = kind.empty_like(matrices), kind.empty(signs.shape, FLOATING["d"])
    if found := run(native.inv_slogdet, kind, (matrices, x, signs, log_abs), manner):
        found.judge_determinants(signs)
    result = signs, kind.packed(log_abs, FLOATING[kind.dtype(signs).char.lower()]), x
    return found.beside(result) if found else result


def rcond(a: Array, device: Device, progress: bool) -> Array:
    kind, matrices, signs = _determinant_arrays(a)
    log_abs = kind.empty(signs.shape, FLOATING["d"])
    manner = True, RCOND, device, progress, ANY_MATRIX
    found = run(native.slogdet, kind, (matrices, signs, log_abs), manner)
    assert isinstance(found, Findings)
    found.raise_failures()
    return found.rcond()
