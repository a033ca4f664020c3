"""inv, solve, det and slogdet, after numpy.linalg."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ._arrays import NUMPY, Array, Dtype, Kind, kind_of
from ._calls import Device, ProgressLine, settings_for
from ._findings import Findings
from ._loader import native

_FLOAT64 = np.dtype(np.float64)
_FLOATING = {code: np.dtype(code) for code in "fdFD"}


class SlogdetResult(NamedTuple):
    """det = sign · exp(logabsdet)."""

    sign: Array
    logabsdet: Array


def _working_type(dtype: Dtype) -> Dtype:
    if (floating := _FLOATING.get(dtype.char)) is not None:
        return floating
    if dtype.kind in "biu":
        return _FLOAT64
    raise TypeError(
        f"array type {dtype} is unsupported; use float32, float64 or their complex types"
    )


def _square(kind: Kind, value: object) -> Array:
    a = kind.adopt(value)
    shape = a.shape
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise LinAlgError(f"the last two axes must be square, but the shape is {tuple(shape)}")
    return a


def _run(
    job: Callable[..., Any],
    kind: Kind,
    arrays: tuple[Array, ...],
    check: bool,
    device: Device,
    progress: bool,
    wants_rcond: bool = False,
) -> Findings | None:
    """Returns None if all went well and nothing more was asked for."""
    if wants_rcond and not check:
        raise ValueError("only a call that checks finds rcond")
    # A shortcut, since a tiny matrix takes less time than a few calls.
    exported = arrays if kind is NUMPY else [kind.export(array) for array in arrays]
    # NumPy computes single precision in double. CuPy and PyTorch do not.
    arguments = bool(check), bool(wants_rcond), kind is NUMPY, *exported
    if progress:
        with ProgressLine(job.__name__, True) as display:
            found = job(settings_for(kind, device, display), *arguments)
    else:
        found = job(settings_for(kind, device), *arguments)
    return found and Findings(kind, tuple(arrays[0].shape[:-2]), *found)


def inv(
    a: Array,
    *,
    overwrite_a: bool = False,
    check: bool = True,
    return_rcond: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The inverse of a matrix, or of each in a stack, as numpy.linalg.inv.

    As there, a @ x is nearer the identity than x @ a, and NumPy's single precision is computed in
    double.

    Parameters
    ----------
    a : (..., n, n) array
    overwrite_a : bool
        Lets the inverse take the place of `a`, if that is packed and of a floating type. After an
        error `a` may hold anything.
    check : bool
        Whether to check each answer. Without it, stacks of small matrices are several times faster,
        and only a zero pivot is noticed in them.
    return_rcond : bool
        Also return what `rcond` gives, which costs nothing here.

    Raises
    ------
    LinAlgError
        At a zero pivot, a failed check, or an inverse that overflows.
    ValueError
        If `a` holds a NaN or an infinity.

    Warns
    -----
    scipy.linalg.LinAlgWarning
        If a matrix is singular to working precision. Its inverse may have no right digit.

    Examples
    --------
    >>> inv([[2, 1], [4, 4]])
    array([[ 1.  , -0.25],
           [-1.  ,  0.5 ]])
    """
    kind = kind_of(a)
    given = _square(kind, a)
    dtype = _working_type(kind.dtype(given))
    matrices = kind.packed_matrices(given, dtype)
    if matrices is not given or (overwrite_a and kind.is_writable(given)):
        x = matrices
        kind.note_written(x)
    else:
        x = kind.empty(matrices.shape, dtype)
        if not kind.is_packed(matrices):
            x = x.swapaxes(-1, -2)
    found = _run(native.inv, kind, (matrices, x), check, device, progress, return_rcond)
    if found:
        found.judge_answers(x, "inverse")
    if isinstance(a, np.matrix):
        x = x.view(np.matrix)
    return (x, found.rcond()) if found and return_rcond else x


def solve(
    a: Array,
    b: Array,
    *,
    overwrite_b: bool = False,
    check: bool = True,
    return_rcond: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The solution x of a @ x = b, as numpy.linalg.solve.

    The other parameters, the errors and the warning are those of `inv`.

    Parameters
    ----------
    a : (..., n, n) array
    b : (n,) or (..., n, k) array
        It is a vector only if it has one axis. The stacks of `a` and `b` are broadcast.
    overwrite_b : bool
        Lets x take the place of `b`, if that is packed and has the shape and type of x.

    Examples
    --------
    >>> solve([[2, 0], [1, 4]], [2, 9], return_rcond=True)  # doctest: +ELLIPSIS
    (array([1., 2.]), ...)
    """
    kind = kind_of(a, b)
    given, sides = _square(kind, a), kind.adopt(b)
    dtype = np.promote_types(_working_type(kind.dtype(given)), _working_type(kind.dtype(sides)))
    is_vector = sides.ndim == 1
    if sides.ndim == 0 or sides.shape[0 if is_vector else -2] != given.shape[-1]:
        advice = "; for a stack of vectors pass b[..., None]" if given.ndim > 2 else ""
        raise ValueError(
            f"b has the shape {tuple(sides.shape)}, and a {tuple(given.shape)}{advice}"
        )
    if is_vector:
        sides = sides[:, None]
    matrices = kind.packed_matrices(given, dtype)
    stack = own_stack = tuple(given.shape[:-2])
    if sides.shape[:-2] != own_stack:
        stack = np.broadcast_shapes(own_stack, tuple(sides.shape[:-2]))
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
            answers = x = kind.empty(sides.shape, dtype) if start is sides else start

    arrays = matrices, start, answers
    if found := _run(native.solve, kind, arrays, check, device, progress, return_rcond):
        found.judge_answers(answers, "solution")
    if is_vector:
        x = x[..., 0]
    elif isinstance(b, np.matrix) and kind is NUMPY and x.ndim == 2:
        x = x.view(np.matrix)
    return (x, found.rcond()) if found and return_rcond else x


def _determinant_arrays(a: object) -> tuple[Kind, Array, Array]:
    kind = kind_of(a)
    given = _square(kind, a)
    dtype = _working_type(kind.dtype(given))
    return kind, kind.packed_matrices(given, dtype), kind.empty(given.shape[:-2], dtype)


def det(a: Array, *, check: bool = True, device: Device = None, progress: bool = False) -> Array:
    """The determinant of a matrix, or of each in a stack, as numpy.linalg.det.

    A zero pivot gives 0. A result that may be only rounding noise comes with a LinAlgWarning, and
    one that overflowed or underflowed with a RuntimeWarning. The rest is as for `inv`.

    >>> det([[[2, 1], [0, 4]], [[1, 2], [2, 4]]])
    array([8., 0.])
    """
    kind, matrices, values = _determinant_arrays(a)
    if found := _run(native.det, kind, (matrices, values), check, device, progress):
        found.judge_determinants(values)
    return values if values.ndim else values[()]


def slogdet(
    a: Array, *, check: bool = True, device: Device = None, progress: bool = False
) -> SlogdetResult:
    """The sign and the logarithm of the determinant, as numpy.linalg.slogdet.

    A complex sign has modulus 1. A zero pivot gives 0 and -inf. The rest is as for `det`.

    >>> sign, logabsdet = slogdet([[0, 1e200], [1e200, 0]])
    >>> print(sign, round(logabsdet))
    -1.0 921
    """
    kind, matrices, signs = _determinant_arrays(a)
    log_abs = kind.empty(signs.shape, _FLOAT64)
    if found := _run(native.slogdet, kind, (matrices, signs, log_abs), check, device, progress):
        found.judge_determinants(signs)
    if kind.dtype(signs).char in "fF":
        log_abs = kind.copy(log_abs, _FLOATING["f"])
    return SlogdetResult(signs[()], log_abs[()])


def rcond(a: Array, *, device: Device = None, progress: bool = False) -> Array:
    """The reciprocal condition number 1 / (‖A‖₁ ‖A⁻¹‖₁) of a matrix, or of each in a stack.

    The rows and columns are first scaled by powers of two to a like size, so an answer has lost
    about -log10(rcond) digits whatever their units. It is 0 at a zero pivot. For large matrices it
    is an estimate from the LU factors.

    >>> print(rcond([[1e-30, 0], [0, 1]]) > 0.5, rcond([[1, 1], [1, 1 + 1e-9]]) < 1e-9)
    True True
    """
    kind, matrices, signs = _determinant_arrays(a)
    log_abs = kind.empty(signs.shape, _FLOAT64)
    found = _run(native.slogdet, kind, (matrices, signs, log_abs), True, device, progress, True)
    assert found is not None
    found.raise_failures()
    return found.rcond()
