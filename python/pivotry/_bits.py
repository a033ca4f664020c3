"""Between arrays of whole numbers and the compiled module's rows of packed bits."""

from typing import NamedTuple

import numpy as np

from ._arrays import NUMPY, Array, HostArray, is_sparse, require_real
from ._patterns import to_scipy

_ENTRIES_AT_ONCE = 1 << 20


class Bits(NamedTuple):
    words: HostArray
    """Column j is bit j % 64 of a row's word j // 64."""
    columns: int

    def unpacked(self) -> HostArray:
        octets = self.words.view(np.uint8) if self.words.size else self.words.astype(np.uint8)
        return np.unpackbits(octets, axis=1, count=self.columns, bitorder="little")


def parities(values: HostArray) -> HostArray:
    """Whole numbers mod 2, as booleans or integers."""
    if values.dtype.kind == "b":
        return values
    if values.dtype.kind != "f":
        return values & 1
    if not (np.isfinite(values) & (values == np.trunc(values))).all():
        raise ValueError("a matrix over GF(2) must hold whole numbers")
    is_odd: HostArray = values % 2 != 0
    return is_odd


def to_host_array(a: Array, what: str) -> HostArray:
    """Any real array, dense or sparse, as NumPy's."""
    array: HostArray = to_scipy(a, what).toarray() if is_sparse(a) else NUMPY.adopt(a)
    require_real(array.dtype, what)
    if array.dtype in (np.uint8, np.uint64) and array.max(initial=0) > 1:
        raise ValueError(
            f"{what} is {array.dtype} with entries above 1, which may be packed bits; unpack them, "
            "or for whole numbers pass them % 2"
        )
    if array.dtype.kind == "f" and array.size:
        # NumPy makes floats of a list with an integer beyond int64.
        largest = max(float(array.max()), -float(array.min()))
        if 2 / float(np.finfo(array.dtype).eps) <= largest < np.inf:
            raise ValueError(f"{what} has numbers too large for {array.dtype} to keep their parity")
    return array


def bits_of(a: HostArray, what: str) -> Bits:
    """A copy mod 2. It goes a few rows at a time, so that no other copy is as large."""
    if a.ndim != 2:
        raise ValueError(f"{what} must have two axes, but its shape is {a.shape}")
    rows, columns = a.shape
    words = np.zeros((rows, -(-columns // 64)), np.uint64)
    step = max(1, _ENTRIES_AT_ONCE // max(1, columns))
    for first in range(0, rows if columns else 0, step):
        octets = np.packbits(parities(a[first : first + step]), axis=1, bitorder="little")
        words[first : first + step].view(np.uint8)[:, : octets.shape[1]] = octets
    return Bits(words, columns)
