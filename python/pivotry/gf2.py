"""Matrices over GF(2): sparse products and null spaces, and rank, kernel and solutions."""

import operator
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import FrameType
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import Array, Dtype, HostArray, Kind, is_sparse, kind_of
from ._bits import Bits, bits_of, parities, to_host_array
from ._calls import Device, ProgressLine, Settings, settings_for
from ._loader import native
from ._patterns import Pattern, pattern_of, summed, to_scipy
from ._products import Operator
from ._trouble import CheckError, warn

__all__ = ["KernelSize", "Matrix", "Solution", "kernel", "nullspace", "rank", "row_reduce", "solve"]

_WORD = np.dtype(np.int64)  # PyTorch can do little with uint64.
_WORDS_IN_A_BLOCK = (8, 4, 2, 1)


def _odd_entries(a: Array) -> Pattern:
    matrix = to_scipy(a, "the matrix")
    if matrix.dtype.kind == "f":
        matrix = summed(matrix)  # Two halves make a whole.
    is_odd = parities(matrix.data[: matrix.nnz]).astype(bool, copy=False)
    pattern = pattern_of(matrix)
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
    are, such as "64 of at least 2,000". `kernel` gives all of it.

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


class Solution(NamedTuple):
    """What `solve` found: either `x` or `proof`, and None for the other."""

    x: Array | None
    """A solution. The others are its sums with the kernel's vectors."""
    proof: Array | None
    """A 0 or 1 for each row, with proof @ a = 0 and proof @ b = 1 mod 2 in some column of b."""
    rank: int


def _eliminate(
    job: Callable[..., dict[str, Any]],
    a: Array,
    *sides: Bits,
    check: bool,
    device: Device,
    progress: bool,
) -> dict[str, Any]:
    operand: Bits | Pattern
    if isinstance(a, Matrix):
        operand, device = a._oriented_pattern(), a._device if device is None else device
    elif is_sparse(a):
        operand = _odd_entries(a)
    else:
        operand = bits_of(to_host_array(a, "the matrix"), "the matrix")
    with ProgressLine("eliminating", progress) as display:
        result = job(settings_for(kind_of(a), device, display), operand, bool(check), *sides)
    if result["status"] == "check_failed":
        raise CheckError("the elimination failed its check, as by faulty memory")
    return result


def _zeros_and_ones(result: dict[str, Any], packed: bool) -> HostArray:
    bits = Bits(*result["bits"])
    # The module's words are C's long long, which PyTorch does not know.
    return bits.words.view(np.uint64) if packed else bits.unpacked()


def rank(a: Array, *, check: bool = True, device: Device = None, progress: bool = False) -> int:
    """The rank of a matrix mod 2, checked from both sides.

    Parameters
    ----------
    a : array of whole numbers, sparse matrix or Matrix
        A large sparse matrix, in any of these forms, is first shrunk by its light rows and columns.

    Examples
    --------
    >>> rank([[1, 1, 0], [0, 1, 1], [1, 0, 1]])
    2
    """
    return int(
        _eliminate(native.gf2_rank, a, check=check, device=device, progress=progress)["rank"]
    )


def kernel(
    a: Array,
    *,
    packed: bool = False,
    check: bool = True,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """A basis of all x with a @ x = 0 mod 2, the same on every device.

    Parameters
    ----------
    a : as for `rank`
    packed : bool
        Return rows of uint64, with vector k in bit k % 64 of word k // 64, as `Matrix` takes them.

    Returns
    -------
    (columns, columns - rank) array of uint8
        A vector in each column. For a parity-check matrix, the transpose generates the code.

    Examples
    --------
    >>> kernel([[1, 1, 0, 1], [0, 1, 1, 0]]).T
    array([[1, 1, 1, 0],
           [1, 0, 0, 1]], dtype=uint8)
    """
    result = _eliminate(native.gf2_kernel, a, check=check, device=device, progress=progress)
    return kind_of(a).adopt(_zeros_and_ones(result, packed))


def solve(
    a: Array, b: Array, *, check: bool = True, device: Device = None, progress: bool = False
) -> Solution:
    """An x with a @ x = b mod 2, or the combination of rows which proves that there is none.

    Parameters
    ----------
    a : as for `rank`, of any shape and rank
    b : (rows,) or (rows, k) array of whole numbers
    check : bool
        Whether the rank is checked. The solution or the proof always is.

    Examples
    --------
    >>> solve([[1, 1], [0, 1]], [0, 1]).x
    array([1, 1], dtype=uint8)
    >>> solve([[1, 1], [0, 1], [1, 0]], [0, 1, 0])
    Solution(x=None, proof=array([1, 1, 1], dtype=uint8), rank=2)
    """
    sides = to_host_array(b, "b")
    is_vector = sides.ndim == 1
    bits = bits_of(sides[:, None] if is_vector else sides, "b")
    result = _eliminate(native.gf2_solve, a, bits, check=check, device=device, progress=progress)
    kind = kind_of(a)
    if result["status"] == "infeasible":
        proof = np.zeros(len(sides), np.uint8)
        proof[result["proof"]] = 1
        return Solution(None, kind.adopt(proof), result["rank"])
    x = _zeros_and_ones(result, packed=False)
    return Solution(kind.adopt(x[:, 0] if is_vector else x), None, result["rank"])


def row_reduce(
    a: Array,
    *,
    packed: bool = False,
    return_pivots: bool = False,
    check: bool = True,
    device: Device = None,
    progress: bool = False,
) -> Array:
    """The reduced row echelon form mod 2, in uint8, with the shape of `a` and its zero rows last.

    Parameters
    ----------
    a : as for `rank`
        It is eliminated as a dense matrix, however sparse it is.
    packed : bool
        Return rows of uint64, with column j in bit j % 64 of word j // 64.
    return_pivots : bool
        Also return the column of each nonzero row's first 1.

    Examples
    --------
    >>> row_reduce([[1, 1, 0], [1, 1, 1]], return_pivots=True)
    (array([[1, 1, 0],
           [0, 0, 1]], dtype=uint8), array([0, 2]))
    """
    result = _eliminate(native.gf2_row_reduce, a, check=check, device=device, progress=progress)
    kind = kind_of(a)
    form = kind.adopt(_zeros_and_ones(result, packed))
    return (form, kind.adopt(result["pivots"].view(np.int64))) if return_pivots else form
