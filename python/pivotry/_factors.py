"""Cholesky and LU factors and the solves with them, after scipy.linalg."""

from typing import Any

import numpy as np

from . import _dense
from ._arrays import NUMPY, Array
from ._calls import Device
from ._findings import RAISE, STATUS
from ._routing import jobs_for
from ._stacks import ANY_MATRIX, POSITIVE_DEFINITE, UNKNOWN

_TRANSPOSITIONS = {0: 0, 1: 1, 2: 2, "N": 0, "T": 1, "C": 2}


def _transposition(trans: int | str) -> int:
    if (code := _TRANSPOSITIONS.get(trans)) is None:
        raise ValueError(f"trans must be 0, 1, 2, 'N', 'T' or 'C', not {trans!r}")
    return code


def cholesky(
    a: Array,
    lower: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The Cholesky factor of a matrix, or of each in a stack, as scipy.linalg.cholesky.

    By default that is the upper triangular r with a = rᴴ @ r. NumPy, CuPy and PyTorch give the
    lower one, which is `lower=True` here. Only that triangle of `a` is read. The other parameters
    are those of `inv`, and as there NumPy's single precision is computed and judged in double.

    Raises
    ------
    LinAlgError
        If a matrix is not positive definite.

    Warns
    -----
    scipy.linalg.LinAlgWarning
        If it is singular to working precision, so that rounding may be all that makes it definite.

    Examples
    --------
    >>> cholesky([[4, 2], [2, 5]], lower=True)
    array([[2., 0.],
           [1., 2.]])
    """
    form = POSITIVE_DEFINITE, bool(lower), 0, False
    manner = check, STATUS if return_status else RAISE, device, progress, form
    return (_dense if type(a) is np.ndarray else jobs_for(a)).cholesky(a, overwrite_a, manner)


def cho_factor(
    a: Array,
    lower: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> tuple[Any, Any]:
    """What `cholesky` gives and `lower`, for `cho_solve`, as scipy.linalg.cho_factor.

    With `return_status`, that pair is followed by the statuses.

    >>> cho_factor([[4, 2], [2, 5]])
    (array([[2., 1.],
           [0., 2.]]), False)
    """
    result = cholesky(
        a,
        lower,
        overwrite_a,
        check=check,
        return_status=return_status,
        device=device,
        progress=progress,
    )
    return ((result[0], lower), result[1]) if return_status else (result, lower)


def cho_solve(
    c_and_lower: tuple[Array, bool],
    b: Array,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The solution of a @ x = b from a Cholesky factor of `a`, as scipy.linalg.cho_solve.

    The rest is as for `solve_triangular`.

    >>> cho_solve(cho_factor([[4, 2], [2, 5]]), [8, 12])
    array([1., 2.])
    """
    factors, lower = c_and_lower
    if not isinstance(lower, bool):  # SciPy gives a stack a flag for each matrix.
        flags = NUMPY.adopt(lower)
        if flags.size > np.prod(np.shape(factors)[:-2]) or flags.any() != flags.all():
            raise ValueError("pass the pair (c, lower), with one value of lower for all matrices")
        lower = bool(flags.any())
    form = UNKNOWN, lower, 0, False
    manner = check, STATUS if return_status else RAISE, device, progress, form
    jobs = _dense if type(factors) is type(b) is np.ndarray else jobs_for(factors, b)
    return jobs.solve_by("solve_cholesky", factors, b, overwrite_b, manner)


def lu_factor(
    a: Array,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Any:
    """The LU factors of a square matrix, or of each in a stack, as scipy.linalg.lu_factor.

    The other parameters are those of `inv`. With `return_status`, the pair below is followed by the
    statuses.

    Returns
    -------
    lu : (..., n, n) array
        U, and below the diagonal L.
    piv : (..., n) array
        Row i was exchanged with row piv[i]. Rows in unlike units, or whose pivots would grow, are
        weighted first, and L can then have entries above 1.

    Raises
    ------
    LinAlgError
        If the pivots grow all the same, and the factors fail their check. `solve` copes with that.

    Warns
    -----
    scipy.linalg.LinAlgWarning
        If a matrix is singular to working precision.

    Examples
    --------
    >>> lu_factor([[2, 1], [4, 4]])
    (array([[ 4. ,  4. ],
           [ 0.5, -1. ]]), array([1, 1], dtype=int32))
    """
    manner = check, STATUS if return_status else RAISE, device, progress, ANY_MATRIX
    return (_dense if type(a) is np.ndarray else jobs_for(a)).lu_factor(a, overwrite_a, manner)


def lu_solve(
    lu_and_piv: tuple[Array, Array],
    b: Array,
    trans: int | str = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The solution of a @ x = b from the LU factors of `a`, as scipy.linalg.lu_solve.

    The pivots count from 0, where PyTorch's count from 1. The rest is as for `solve_triangular`.

    >>> lu_solve(lu_factor([[2, 1], [4, 4]]), [4, 12])
    array([1., 2.])
    """
    factors, pivots = lu_and_piv
    form = UNKNOWN, False, _transposition(trans), False
    manner = check, STATUS if return_status else RAISE, device, progress, form
    jobs = _dense if type(factors) is type(b) is np.ndarray else jobs_for(factors, b, pivots)
    return jobs.solve_by("solve_lu", factors, b, overwrite_b, manner, pivots)


def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
    return_status: bool = False,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The solution of a @ x = b for one triangle of `a`, as scipy.linalg.solve_triangular.

    As there, single precision is computed in single. The rest is as for `solve`.

    Parameters
    ----------
    trans : 0, 1, 2, "N", "T" or "C"
        Solves with `a` itself, its transpose or its conjugate transpose.
    lower : bool
        Which triangle is read.
    unit_diagonal : bool
        Takes the diagonal to be ones.

    Warns
    -----
    scipy.linalg.LinAlgWarning
        If rounding may have left this solution no right digit.

    Examples
    --------
    >>> solve_triangular([[2, 0], [1, 4]], [2, 9], lower=True)
    array([1., 2.])
    """
    form = UNKNOWN, bool(lower), _transposition(trans), bool(unit_diagonal)
    manner = check, STATUS if return_status else RAISE, device, progress, form
    jobs = _dense if type(a) is type(b) is np.ndarray else jobs_for(a, b)
    return jobs.solve_by("solve_triangular", a, b, overwrite_b, manner)
