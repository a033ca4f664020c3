"""Real sparse matrices times vectors, with the same bits on every run and every device."""

import numpy as np

from ._arrays import Array, Dtype, Kind, require_real
from ._calls import Device, Settings
from ._loader import native
from ._patterns import pattern_of, to_scipy
from ._products import Operator

__all__ = ["Matrix"]


class Matrix(Operator):
    """A copy of a real matrix for repeated products: `a @ x`, `a.T @ x` and `x @ a`.

    A product runs where x is, or on `device`. It is in float32 if both operands are, and otherwise
    in float64. With x on a GPU it only adds work to the current stream.

    Parameters
    ----------
    a : sparse matrix or array

    Examples
    --------
    >>> import scipy.sparse
    >>> a = Matrix(scipy.sparse.csr_array([[1, 0, 2], [0, 3, 0]]))
    >>> a @ [1, 1, 1], a.T @ [1, 1]
    (array([3., 3.]), array([1., 3., 2.]))
    """

    def __init__(self, a: Array, *, device: Device = None) -> None:
        matrix = to_scipy(a, "the matrix")
        super().__init__(pattern_of(matrix), device)
        is_single = matrix.dtype == np.float32
        self._values = matrix.data[: matrix.nnz].astype(np.float32 if is_single else np.float64)

    @property
    def dtype(self) -> Dtype:
        dtype: Dtype = self._values.dtype
        return dtype

    def _prepare(self, settings: Settings, dtype: Dtype) -> native.Product:
        return native.prepare_real(settings, self._pattern, self._values.astype(dtype, copy=False))

    def _multiply(self, kind: Kind, x: Array) -> Array:
        require_real(kind.dtype(x), "x")
        dtype = self.dtype if kind.dtype(x) == np.float32 else np.dtype(np.float64)
        return self._apply(kind, kind.packed_matrices(x, dtype))
