"""Between SciPy's sparse matrices and the compiled module's compressed lines."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._arrays import NUMPY, HostArray, is_sparse, kind_of, require_real

SciPySparse: TypeAlias = Any

_LARGEST_EXTENT = 2**32 - 2


class Pattern(NamedTuple):
    rows: int
    columns: int
    offsets: HostArray
    indices: HostArray
    by_columns: bool

    def transposed(self) -> "Pattern":
        return Pattern(self.columns, self.rows, self.offsets, self.indices, not self.by_columns)


def to_scipy(matrix: Any, what: str) -> SciPySparse:
    """Any real matrix, sparse or dense, in CSR or CSC. It may share the caller's arrays."""
    from scipy import sparse

    if not is_sparse(matrix):
        matrix = NUMPY.adopt(matrix)
    if len(matrix.shape) != 2:
        raise ValueError(f"{what} must have two axes, but its shape is {tuple(matrix.shape)}")
    if isinstance(matrix, np.ndarray):
        require_real(matrix.dtype, what)
        dtype = np.float32 if matrix.dtype == np.float16 else matrix.dtype.newbyteorder("=")
        return sparse.csr_array(matrix.astype(dtype, copy=False))
    if hasattr(matrix, "to_sparse_coo"):
        kind, entries = kind_of(matrix), matrix.to_sparse_coo().coalesce()
        values, positions = (kind.adopt(part) for part in (entries.values(), entries.indices()))
        matrix = sparse.coo_array(
            (kind.to_host(values), tuple(kind.to_host(positions))), shape=tuple(matrix.shape)
        )
    elif not sparse.issparse(matrix):
        with kind_of(matrix).current():
            matrix = matrix.get()
    require_real(matrix.dtype, what)
    matrix = matrix if matrix.format == "csc" else matrix.tocsr()
    return summed(matrix) if matrix.dtype == bool else matrix  # Two truths make one.


def summed(matrix: SciPySparse) -> SciPySparse:
    """With no repeated entries."""
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def pattern_of(matrix: SciPySparse) -> Pattern:
    """A copy of the positions of a matrix in CSR or CSC."""
    rows, columns = map(int, matrix.shape)
    if max(rows, columns) > _LARGEST_EXTENT:
        raise ValueError(f"a sparse matrix has at most {_LARGEST_EXTENT} rows and columns")
    indices = matrix.indices[: matrix.nnz].astype(np.uint32)
    return Pattern(rows, columns, matrix.indptr.astype(np.int64), indices, matrix.format == "csc")


def from_pattern(pattern: Pattern, values: HostArray) -> SciPySparse:
    from scipy import sparse

    compressed = sparse.csc_array if pattern.by_columns else sparse.csr_array
    shape = pattern.rows, pattern.columns
    index = np.int32 if max(*shape, values.size) < 2**31 else np.int64
    return compressed((values, pattern.indices.astype(index), pattern.offsets.astype(index)), shape)
