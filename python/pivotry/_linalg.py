"""inv, solve, det and slogdet, after numpy.linalg."""

from typing import Any, Literal, overload

import numpy as np

from . import _dense
from ._arrays import Array
from ._calls import Device
from ._dense import SlogdetResult
from ._findings import RAISE, RCOND, STATUS, report_of
from ._routing import jobs_for
from ._stacks import ANY_MATRIX, UNKNOWN
from ._structures import TRIANGULAR, structured


def _in_class_of(given: object, result: Any) -> Any:
    """NumPy keeps a subclass of its arrays."""
    x = result[0] if isinstance(result, tuple) else result
    if not (isinstance(given, np.ndarray) and isinstance(x, np.ndarray)):
        return result
    if isinstance(given, np.matrix) and x.ndim != 2:
        return result
    x = given.__array_wrap__(x)
    return (x, result[1]) if isinstance(result, tuple) else x


def inv(
    a: Array,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    check: bool = True,
    return_rcond: bool = False,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The inverse of a matrix, or of each in a stack, as numpy.linalg.inv.

    As there, a @ x is nearer the identity than x @ a, and NumPy's single precision is computed in
    double.

    Parameters
    ----------
    a : (..., n, n) array
    assume_a : str, optional
        "pos" takes `a` to be Hermitian and positive definite, and reads only one triangle. The
        inverse is then Hermitian as SciPy's is, where the default prefers a small a @ x − I. By
        default Cholesky's method is tried where it pays, and with "gen" never. SciPy's other
        values say which entries are read: one triangle for "sym" and "her", and those that they
        name for "diagonal", "tridiagonal", "upper triangular" and "lower triangular".
        "banded" reads all.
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
    return_status : bool
        Also return each matrix's `Status`, as an array of uint8 in the stack's shape, in place of
        the errors and the warning below. A matrix without an answer gets NaN. Up to order 1024
        the call then does not wait for the GPU of CuPy's or PyTorch's arrays.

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
    report = report_of(return_rcond, return_status) if return_rcond or return_status else RAISE
    matrices, form = (a, ANY_MATRIX) if assume_a is None else structured(a, assume_a, lower)
    manner = check, report, device, progress, form
    if type(a) is np.ndarray:
        return _dense.inv(matrices, overwrite_a, manner)
    result = jobs_for(a).inv(matrices, overwrite_a, manner)
    return _in_class_of(a, result) if isinstance(a, np.ndarray) else result


def solve(
    a: Array,
    b: Array,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
    *,
    check: bool = True,
    return_rcond: bool = False,
    return_status: bool = False,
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
    assume_a : str, optional
        A diagonal or triangular matrix is left to `solve_triangular`, unless rcond is wanted.
    transposed : bool
        Solves with the transpose of the matrix that `assume_a` and `lower` describe.

    Examples
    --------
    >>> solve([[2, 0], [1, 4]], [2, 9], return_rcond=True)  # doctest: +ELLIPSIS
    (array([1., 2.]), ...)
    """
    report = report_of(return_rcond, return_status) if return_rcond or return_status else RAISE
    job, form = "solve", ANY_MATRIX
    if assume_a is not None or transposed:
        a, form = structured(a, assume_a, lower, transposed)
        if assume_a in TRIANGULAR and report != RCOND:
            job = "solve_triangular"
            form = UNKNOWN, TRIANGULAR[assume_a] != bool(transposed), 0, False
    manner = check, report, device, progress, form
    if type(a) is np.ndarray and type(b) is np.ndarray:
        return _dense.solve_by(job, a, b, overwrite_b, manner)
    result = jobs_for(a, b).solve_by(job, a, b, overwrite_b, manner)
    return _in_class_of(b, result) if isinstance(b, np.ndarray) else result


def det(
    a: Array,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The determinant of a matrix, or of each in a stack, as numpy.linalg.det.

    A zero pivot gives 0. A result that may be only rounding noise comes with a LinAlgWarning, and
    one that overflowed or underflowed with a RuntimeWarning. With `return_status` those are kept
    too, and have the statuses `singular` and `out_of_range`. The rest is as for `inv`.

    >>> det([[[2, 1], [0, 4]], [[1, 2], [2, 4]]])
    array([8., 0.])
    """
    form = ANY_MATRIX
    if assume_a is not None:
        a, form = structured(a, assume_a, lower)
    manner = check, STATUS if return_status else RAISE, device, progress, form
    return (_dense if type(a) is np.ndarray else jobs_for(a)).det(a, manner)


@overload
def slogdet(
    a: Array,
    *,
    assume_a: str | None = ...,
    lower: bool = ...,
    check: bool = ...,
    return_status: Literal[False] = ...,
    device: Device = ...,
    progress: bool = ...,
) -> SlogdetResult: ...


@overload
def slogdet(
    a: Array,
    *,
    assume_a: str | None = ...,
    lower: bool = ...,
    check: bool = ...,
    return_status: bool,
    device: Device = ...,
    progress: bool = ...,
) -> Any: ...


def slogdet(
    a: Array,
    *,
    assume_a: str | None = None,
    lower: bool = False,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Any:
    """The sign and the logarithm of the determinant, as numpy.linalg.slogdet.

    A complex sign has modulus 1. A zero pivot gives 0 and -inf. The result is a `SlogdetResult`,
    and with `return_status` the pair of that and the statuses. The rest is as for `det`.

    >>> sign, logabsdet = slogdet([[0, 1e200], [1e200, 0]])
    >>> print(sign, round(logabsdet))
    -1.0 921
    """
    form = ANY_MATRIX
    if assume_a is not None:
        a, form = structured(a, assume_a, lower)
    manner = check, STATUS if return_status else RAISE, device, progress, form
    return (_dense if type(a) is np.ndarray else jobs_for(a)).slogdet(a, manner)


def rcond(a: Array, *, device: Device = None, progress: bool = False) -> Array:
    """The reciprocal condition number 1 / (‖A‖₁ ‖A⁻¹‖₁) of a matrix, or of each in a stack.

    The rows and columns are first scaled by powers of two to a like size, so an answer has lost
    about -log10(rcond) digits whatever their units. It is 0 at a zero pivot. For large matrices it
    is an estimate from the LU factors.

    >>> print(rcond([[1e-30, 0], [0, 1]]) > 0.5, rcond([[1, 1], [1, 1 + 1e-9]]) < 1e-9)
    True True
    """
    return _dense.rcond(a, device, progress)
