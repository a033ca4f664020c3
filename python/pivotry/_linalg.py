"""inv, solve, det and slogdet, after numpy.linalg."""

from typing import NamedTuple

import numpy as np

from ._arrays import NUMPY, Array, Kind, kind_of
from ._calls import Device
from ._loader import native
from ._stacks import (
    ANY_MATRIX,
    FLOATING,
    GENERAL,
    POSITIVE_DEFINITE,
    UNKNOWN,
    Form,
    matrices_and_answers,
    run,
    solve_by,
    square,
    working_type,
)

_STRUCTURES = {
    None: UNKNOWN,
    "gen": GENERAL,
    "general": GENERAL,
    "pos": POSITIVE_DEFINITE,
    "positive definite": POSITIVE_DEFINITE,
}


class SlogdetResult(NamedTuple):
    """det = sign · exp(logabsdet)."""

    sign: Array
    logabsdet: Array


def _form_of(assume_a: str | None, lower: bool) -> Form:
    if (structure := _STRUCTURES.get(assume_a)) is None:
        raise ValueError(f"assume_a must be None, 'gen' or 'pos', not {assume_a!r}")
    return structure, bool(lower), 0, False


def inv(
    a: Array,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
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
    assume_a : None, "gen" or "pos"
        "pos" takes `a` to be Hermitian and positive definite, and reads only one triangle. The
        inverse is then Hermitian as SciPy's is, where the default prefers a small a @ x − I. By
        default Cholesky's method is tried where it pays, and with "gen" never.
    lower : bool
        Whether that triangle is the lower one.
    overwrite_a : bool
        Lets the inverse take the place of `a`, if that is packed and of a floating type. After an
        error `a` may hold anything.
    check_finite : bool
        Is SciPy's, and changes nothing: whatever is read must be finite.
    check : bool
        Whether to check each answer. Without it, stacks of small matrices are several times faster,
        and only a zero pivot is noticed in them.
    return_rcond : bool
        Also return what `rcond` gives, which costs nothing here.

    Raises
    ------
    LinAlgError
        At a zero pivot, a failed check, an inverse that overflows, or a "pos" that is false.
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
    form = ANY_MATRIX if assume_a is None else _form_of(assume_a, lower)
    kind, matrices, x = matrices_and_answers(a, overwrite_a)
    if found := run(native.inv, kind, (matrices, x), (check, return_rcond, device, progress, form)):
        found.judge_answers(x, "inverse")
    if isinstance(a, np.matrix):
        x = x.view(np.matrix)
    return (x, found.rcond()) if found and return_rcond else x


def solve(
    a: Array,
    b: Array,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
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
    overwrite_a : bool
        Is SciPy's, and changes nothing: `a` is needed to refine x.
    overwrite_b : bool
        Lets x take the place of `b`, if that is packed and has the shape and type of x.

    Examples
    --------
    >>> solve([[2, 0], [1, 4]], [2, 9], return_rcond=True)  # doctest: +ELLIPSIS
    (array([1., 2.]), ...)
    """
    form = ANY_MATRIX if assume_a is None else _form_of(assume_a, lower)
    return solve_by(native.solve, a, b, overwrite_b, (check, return_rcond, device, progress, form))


def _determinant_arrays(a: object) -> tuple[Kind, Array, Array]:
    # A shortcut, since a tiny matrix takes less time than a few calls.
    if type(a) is np.ndarray and a.flags.carray and FLOATING.get(a.dtype.char) is a.dtype:
        shape = a.shape
        if len(shape) > 1 and shape[-1] == shape[-2]:
            return NUMPY, a, np.empty(shape[:-2], a.dtype)
    kind = kind_of(a)
    given = square(kind, a)
    dtype = working_type(kind.dtype(given))
    return kind, kind.packed_matrices(given, dtype), kind.empty(given.shape[:-2], dtype)


def det(
    a: Array,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    check: bool = True,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The determinant of a matrix, or of each in a stack, as numpy.linalg.det.

    A zero pivot gives 0. A result that may be only rounding noise comes with a LinAlgWarning, and
    one that overflowed or underflowed with a RuntimeWarning. The rest is as for `inv`.

    >>> det([[[2, 1], [0, 4]], [[1, 2], [2, 4]]])
    array([8., 0.])
    """
    kind, matrices, values = _determinant_arrays(a)
    form = ANY_MATRIX if assume_a is None else _form_of(assume_a, lower)
    manner = check, False, device, progress, form
    if found := run(native.det, kind, (matrices, values), manner):
        found.judge_determinants(values)
    return values if values.ndim else values[()]


def slogdet(
    a: Array,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    check: bool = True,
    device: Device = None,
    progress: bool = False,
) -> SlogdetResult:
    """The sign and the logarithm of the determinant, as numpy.linalg.slogdet.

    A complex sign has modulus 1. A zero pivot gives 0 and -inf. The rest is as for `det`.

    >>> sign, logabsdet = slogdet([[0, 1e200], [1e200, 0]])
    >>> print(sign, round(logabsdet))
    -1.0 921
    """
    kind, matrices, signs = _determinant_arrays(a)
    log_abs = kind.empty(signs.shape, FLOATING["d"])
    form = ANY_MATRIX if assume_a is None else _form_of(assume_a, lower)
    manner = check, False, device, progress, form
    if found := run(native.slogdet, kind, (matrices, signs, log_abs), manner):
        found.judge_determinants(signs)
    if kind.dtype(signs).char in "fF":
        log_abs = kind.copy(log_abs, FLOATING["f"])
    if kind is NUMPY and not signs.ndim:
        signs, log_abs = signs[()], log_abs[()]
    # The class's own constructor would add a tenth to a tiny matrix's time.
    return tuple.__new__(SlogdetResult, (signs, log_abs))


def rcond(a: Array, *, device: Device = None, progress: bool = False) -> Array:
    """The reciprocal condition number 1 / (‖A‖₁ ‖A⁻¹‖₁) of a matrix, or of each in a stack.

    The rows and columns are first scaled by powers of two to a like size, so an answer has lost
    about -log10(rcond) digits whatever their units. It is 0 at a zero pivot. For large matrices it
    is an estimate from the LU factors.

    >>> print(rcond([[1e-30, 0], [0, 1]]) > 0.5, rcond([[1, 1], [1, 1 + 1e-9]]) < 1e-9)
    True True
    """
    kind, matrices, signs = _determinant_arrays(a)
    log_abs = kind.empty(signs.shape, FLOATING["d"])
    manner = True, True, device, progress, ANY_MATRIX
    found = run(native.slogdet, kind, (matrices, signs, log_abs), manner)
    assert found is not None
    found.raise_failures()
    return found.rcond()
