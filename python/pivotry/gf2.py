"""Sparse matrices over GF(2): products and null spaces."""

import operator
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import FrameType
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import Array, Dtype, Kind, kind_of
from ._calls import Device, ProgressLine, Settings, settings_for
from ._loader import native
from ._patterns import Pattern, pattern_of, summed, to_scipy
from ._products import Operator
from ._trouble import CheckError, warn

__all__ = ["KernelSize", "Matrix", "nullspace"]

_WORD = np.dtype(np.int64)  # PyTorch can do little with uint64.
_WORDS_IN_A_BLOCK = (8, 4, 2, 1)


def _odd_entries(a: Array) -> Pattern:
    matrix = to_scipy(a, "the matrix")
    if matrix.dtype.kind == "f":
        matrix = summed(matrix)  # Two halves make a whole.
    values = matrix.data[: matrix.nnz]
    if values.dtype.kind == "f" and not (np.isfinite(values) & (values == np.trunc(values))).all():
        raise ValueError("a matrix over GF(2) must hold whole numbers")
    pattern = pattern_of(matrix)
    is_odd = values if values.dtype.kind == "b" else values % 2 != 0
    if is_odd.all():
        return pattern
    offsets = np.concatenate([[0], np.cumsum(is_odd)])[pattern.offsets]
    return pattern._replace(offsets=offsets, indices=pattern.indices[is_odd])


class Matrix(Operator):
    """A copy of a matrix mod 2 for repeated products: `a @ x`, `a.T @ x` and `x @ a`.

    x holds integers or booleans, and sums are exclusive ors. So it may hold zeros and ones, or
    carry a vector in each bit, which is far faster: 64 vectors in a column of uint64. The result
    has the type of x. A product runs where x is, or on `device`. With x on a GPU it only adds work
    to the current stream.

    Parameters
    ----------
    a : sparse matrix or array of whole numbers
    block_bits : 64, 128, 256 or 512
        The bits in a row of x that the layout is made for. Other widths work too.

    Examples
    --------
    >>> a = Matrix([[1, 1, 0], [0, 1, 1]])
    >>> a @ [1, 1, 0], a @ [0b01, 0b11, 0b10]
    (array([0, 1]), array([2, 1]))
    """

    def __init__(self, a: Array, *, block_bits: int = 256, device: Device = None) -> None:
        if block_bits not in (64, 128, 256, 512):
            raise ValueError(f"block_bits must be 64, 128, 256 or 512, not {block_bits!r}")
        super().__init__(_odd_entries(a), device)
        self._block_bits = int(block_bits)

    def _prepare(self, settings: Settings, dtype: Dtype) -> native.Product:
        return native.prepare_gf2(settings, self._pattern, self._block_bits)

    def _multiply(self, kind: Kind, x: Array) -> Array:
        dtype = kind.dtype(x)
        if dtype.kind not in "biu":
            raise TypeError(f"x must hold integers or booleans, not {dtype}")
        if dtype == np.uint64:
            return self._multiply(kind, x.view(kind.xp.int64)).view(x.dtype)
        columns = x.shape[1]
        if columns in _WORDS_IN_A_BLOCK:
            return kind.packed(self._apply(kind, kind.packed(x, _WORD)), dtype)
        y = kind.empty((self.shape[0], columns), dtype)
        first = 0
        while first < columns:
            last = first + next(words for words in _WORDS_IN_A_BLOCK if first + words <= columns)
            y = kind.assign(y, np.s_[:, first:last], self._multiply(kind, x[:, first:last]))
            first = last
        return y


class KernelSize(NamedTuple):
    """How many vectors `nullspace` found, and what it knows of the kernel's dimension."""

    found: int
    whole_kernel: bool
    """Whether they are known to span the kernel."""
    at_least: int
    """A lower bound on the dimension."""
    is_exact: bool
    """Whether that is known to be the dimension itself."""


@contextmanager
def _unwinding_before_death() -> Iterator[None]:
    """A SIGTERM or SIGHUP that would end the process at once first unwinds the block."""
    arrived: list[int] = []

    def unwind(number: int, _frame: FrameType | None) -> None:
        arrived.append(number)
        if len(arrived) == 1:
            raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGHUP) if is_main else ()
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, unwind)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if arrived:
            signal.raise_signal(arrived[0])


def nullspace(
    a: Array,
    *,
    method: Literal["lanczos", "wiedemann"] = "lanczos",
    seed: int = 0,
    packed: bool = False,
    return_size: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """Independent vectors x with a @ x = 0 mod 2: 64 random ones, or a basis if there are fewer.

    They are checked against the matrix, and the same on every device. For dependencies among the
    rows, pass `a.T`. If they do not span the kernel, a RuntimeWarning says how much of it they
    are, such as "64 of at least 2,000".

    Parameters
    ----------
    a : Matrix, or what it takes
    method : "lanczos" or "wiedemann"
        Block Lanczos is the faster, and block Wiedemann holds half as much of the matrix.
    seed : int
        Chooses the vectors.
    packed : bool
        Return a uint64 for each column of `a`, with vector k in bit k.
    return_size : bool
        Also return a `KernelSize`, in place of that warning.
    checkpoint : path
        The run is saved there every ten minutes and at Ctrl-C, SIGTERM or SIGHUP, and goes on from
        a file that exists. One that another job is using is refused with ValueError. The file is
        removed at the end. The command reads and writes the same files.

    Returns
    -------
    (columns, k) array of uint8
        A vector in each column. If there is no dependency, k is 0.

    Examples
    --------
    >>> nullspace([[1, 1, 0], [0, 1, 1]]).T
    array([[1, 1, 1]], dtype=uint8)
    >>> nullspace([[0] * 100], return_size=True)[1]
    KernelSize(found=64, whole_kernel=False, at_least=100, is_exact=True)
    """
    if method not in ("lanczos", "wiedemann"):
        raise ValueError(f'method must be "lanczos" or "wiedemann", not {method!r}')
    seed = operator.index(seed)
    if not 0 <= seed < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    kind = kind_of(a)
    if isinstance(a, Matrix):
        pattern, device = a._oriented_pattern(), a._device if device is None else device
    else:
        pattern = _odd_entries(a)
    path = b"" if checkpoint is None else os.fsencode(Path(checkpoint).absolute())

    def convert(result: dict[str, Any]) -> Array:
        if result["status"] == "check_failed":
            raise CheckError("the iteration or its vectors were found corrupt")
        size = KernelSize(*result["size"])
        if not (size.whole_kernel or return_size):
            warn(
                f"the vectors are {result['share']} independent ones in the kernel; "
                "return_size=True returns these figures instead"
            )
        x = result["words"] if result["words"].size else np.zeros(pattern.columns, np.uint64)
        if not packed:
            octets = x.view(np.uint8).reshape(-1, 8)
            x = np.unpackbits(octets, axis=1, count=size.found, bitorder="little")
        return (kind.adopt(x), size) if return_size else kind.adopt(x)

    saving = _unwinding_before_death() if path else nullcontext()
    with saving, ProgressLine("nullspace", progress) as display:
        settings = settings_for(kind, device, display)
        return native.nullspace(settings, pattern, seed, method == "wiedemann", path, convert)
