"""Every library's arrays behind one interface. None but NumPy is ever imported here."""

import functools
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = Any
"""An array of NumPy, CuPy, PyTorch or JAX. As an argument, also whatever numpy.asarray takes."""

HostArray: TypeAlias = NDArray[Any]
Dtype: TypeAlias = np.dtype[Any]

HOST = -1

_DLPACK_CUDA = 2, 13
"""DLPack's numbers for device memory and managed memory."""


class Kind(ABC):
    """One library's arrays on one device. Types are always named as NumPy names them."""

    xp: Any
    """The library, for the functions that all name alike."""
    gpu = HOST
    in_double = False
    """Whether single precision is computed in double, as NumPy does."""

    def stream(self) -> int:
        return 0

    def current(self) -> AbstractContextManager[object]:
        """Lets the library's own operations work on these arrays."""
        return nullcontext()

    @abstractmethod
    def adopt(self, value: object) -> Array:
        """The value as such an array, with no copy if it is one."""

    def dtype(self, a: Array) -> Dtype:
        dtype: Dtype = a.dtype
        return dtype

    @abstractmethod
    def empty(self, shape: Sequence[int], dtype: Dtype) -> Array: ...

    def empty_like(self, a: Array) -> Array:
        """For packed matrices, whose layout it has."""
        x = self.empty(a.shape, self.dtype(a))
        return x if self.is_packed(a) else x.swapaxes(-1, -2)

    def copy(self, a: Array, dtype: Dtype) -> Array:
        """A row-major copy."""
        return a.astype(dtype, order="C")

    def is_packed(self, a: Array) -> bool:
        """Whether the entries can be read as they lie, in row-major order."""
        return bool(a.flags.c_contiguous)

    def is_writable(self, a: Array) -> bool:
        return True

    @abstractmethod
    def export(self, a: Array) -> object:
        """What the compiled module takes. No stream is ordered: the call itself follows ours."""

    @abstractmethod
    def to_host(self, a: Array) -> HostArray: ...

    def note_written(self, a: Array) -> None:  # noqa: B027
        """Tells the library that an array of the caller's is being changed behind its back."""

    def hand_over(self) -> None:  # noqa: B027
        """Lets the library's later work follow a call that has not waited."""

    def as_column(self, vector: Array) -> Array:
        return vector[:, None]

    def take(self, a: Array, items: HostArray) -> Array:
        """Along the first axis."""
        return a[self.adopt(items)]

    def fill(self, a: Array, where: Array, value: float) -> Array:
        """`a` with the value at those places. It is changed itself if it can be."""
        self.xp.copyto(a, value, where=where)
        return a

    def assign(self, a: Array, index: object, values: Array) -> Array:
        """The same for a[index] = values."""
        a[index] = values
        return a

    def overlap(self, a: Array, b: Array) -> bool:
        """Whether the two may share memory."""
        with self.current():
            return bool(self.xp.may_share_memory(a, b))

    def packed(self, a: Array, dtype: Dtype) -> Array:
        """`a` itself if it is row-major and has the type, and otherwise such a copy."""
        return a if self.dtype(a) == dtype and self.is_packed(a) else self.copy(a, dtype)

    def packed_matrices(self, a: Array, dtype: Dtype) -> Array:
        """The same, except that each matrix of the stack may also be column-major."""
        if self.dtype(a) == dtype and (self.is_packed(a) or self.is_packed(a.swapaxes(-1, -2))):
            return a
        return self.copy(a, dtype)


class _NumPy(Kind):
    xp = np
    in_double = True

    def adopt(self, value: Any) -> Array:
        if type(value) is np.ndarray:
            return value
        if isinstance(value, np.ma.MaskedArray) and np.ma.getmaskarray(value).any():
            raise ValueError("an array has masked entries; say what they are with its filled()")
        if is_sparse(value):
            raise TypeError("expected a dense array, but got a sparse one; use its toarray()")
        own = own_kind(value)
        if own is not None:
            return own.to_host(own.adopt(value))
        if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
            return np.from_dlpack(value)
        return np.asarray(value)

    def empty(self, shape: Sequence[int], dtype: Dtype) -> Array:
        return np.empty(shape, dtype)

    def empty_like(self, a: Array) -> Array:
        return np.empty(a.shape, a.dtype) if a.flags.c_contiguous else super().empty_like(a)

    def packed_matrices(self, a: Array, dtype: Dtype) -> Array:
        # A shortcut, since a tiny matrix takes less time than a few calls.
        return a if a.dtype is dtype and a.flags.carray else super().packed_matrices(a, dtype)

    def is_packed(self, a: Array) -> bool:
        flags = a.flags
        return bool(flags.c_contiguous and flags.aligned)

    def is_writable(self, a: Array) -> bool:
        return bool(a.flags.writeable)

    def export(self, a: Array) -> object:
        return a

    def to_host(self, a: Array) -> HostArray:
        return np.asarray(a)


class _CuPy(Kind):
    def __init__(self, gpu: int) -> None:
        self.xp = sys.modules["cupy"]
        self.gpu = gpu

    def stream(self) -> int:
        return int(self.xp.cuda.get_current_stream(self.gpu).ptr)

    def current(self) -> AbstractContextManager[object]:
        scope: AbstractContextManager[object] = self.xp.cuda.Device(self.gpu)
        return scope

    def adopt(self, value: object) -> Array:
        if isinstance(value, self.xp.ndarray):
            return value
        with self.current():
            if _is_bare(value) and gpu_of(value) == self.gpu:
                return self.xp.from_dlpack(value)
            return self.xp.asarray(NUMPY.adopt(value))

    def empty(self, shape: Sequence[int], dtype: Dtype) -> Array:
        with self.current():
            return self.xp.empty(shape, dtype)

    def copy(self, a: Array, dtype: Dtype) -> Array:
        with self.current():
            return super().copy(a, dtype)

    def export(self, a: Array) -> object:
        with self.current():
            return a.__dlpack__(stream=-1)

    def to_host(self, a: Array) -> HostArray:
        with self.current():
            return np.asarray(a.get())


class _Torch(Kind):
    def __init__(self, device: Any) -> None:
        if device.type not in ("cpu", "cuda"):
            raise TypeError(f"a tensor must be on the CPU or a CUDA device, not on {device}")
        self.xp = sys.modules["torch"]
        self.gpu = device.index if device.type == "cuda" else HOST
        self._device = device
        self._forward_ad = self.xp.autograd.forward_ad
        self._to_dlpack = self.xp.utils.dlpack.to_dlpack
        names = "bool uint8 int8 int16 int32 int64 float16 float32 float64 complex64 complex128"
        names += " uint16 uint32 uint64" * hasattr(self.xp, "uint64")
        self._theirs = {np.dtype(name): getattr(self.xp, name) for name in names.split()}
        self._ours = {theirs: ours for ours, theirs in self._theirs.items()}

    def stream(self) -> int:
        # The public current_stream() takes as long as a small matrix. Triton asks this way too.
        return 0 if self.gpu == HOST else int(self.xp._C._cuda_getCurrentRawStream(self.gpu))

    def adopt(self, value: Any) -> Array:
        if not isinstance(value, self.xp.Tensor):
            value = self._tensor_of(value)
        if value.layout != self.xp.strided:
            raise TypeError("expected a dense tensor, but got a sparse one; use its to_dense()")
        if self._forward_ad._current_level >= 0 and self._has_tangent(value):
            raise ValueError("this call has no derivatives; pass the dual tensor's primal")
        if self.xp._C._is_tracing():
            raise ValueError("torch.jit.trace cannot record this call")
        if value.requires_grad:
            if self.xp.is_grad_enabled():
                raise ValueError("this call has no gradients; pass the tensor's detach()")
            value = value.detach()
        return value if value.device == self._device else value.to(self._device)

    def _tensor_of(self, value: Any) -> Array:
        if _is_bare(value):
            return self.xp.from_dlpack(value)
        host = NUMPY.adopt(value)
        # PyTorch takes only what is writable, in this machine's byte order, and runs forwards.
        if not (host.flags.carray and host.dtype.isnative):
            host = host.astype(host.dtype.newbyteorder("="), order="C")
        return self.xp.from_numpy(host)

    def _has_tangent(self, a: Array) -> bool:
        is_followed = self.xp._C._is_fwd_grad_enabled()
        return bool(is_followed and self._forward_ad.unpack_dual(a).tangent is not None)

    def dtype(self, a: Array) -> Dtype:
        if (dtype := self._ours.get(a.dtype)) is None:
            raise TypeError(f"tensor type {a.dtype} is unsupported")
        return dtype

    def empty(self, shape: Sequence[int], dtype: Dtype) -> Array:
        return self.xp.empty(size=shape, dtype=self._theirs[dtype], device=self._device)

    def empty_like(self, a: Array) -> Array:
        return self.xp.empty_like(a)

    def copy(self, a: Array, dtype: Dtype) -> Array:
        theirs = self._theirs[dtype]
        if a.dtype is not theirs and self.is_packed(a):  # A shortcut of one call.
            return a.to(theirs)
        return self.empty(a.shape, dtype).copy_(a)

    def packed(self, a: Array, dtype: Dtype) -> Array:
        return a if a.dtype is self._theirs[dtype] and self.is_packed(a) else self.copy(a, dtype)

    def packed_matrices(self, a: Array, dtype: Dtype) -> Array:
        # A shortcut, since a tiny matrix takes less time than a few calls.
        if a.dtype is self._theirs[dtype] and self.is_packed(a):
            return a
        return super().packed_matrices(a, dtype)

    def is_packed(self, a: Array) -> bool:
        # A conjugated or negated view has not yet changed its memory.
        return bool(a.is_contiguous() and not a.is_conj() and not a.is_neg())

    def export(self, a: Array) -> object:
        return self._to_dlpack(a)

    def to_host(self, a: Array) -> HostArray:
        return np.asarray(a.numpy(force=True))

    def note_written(self, a: Array) -> None:
        if not a.is_inference():
            self.xp.autograd.graph.increment_version(a)

    def as_column(self, vector: Array) -> Array:
        return vector.unsqueeze(1)

    def fill(self, a: Array, where: Array, value: float) -> Array:
        return a.masked_fill_(where, value)

    def overlap(self, a: Array, b: Array) -> bool:
        return bool(a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr())


NUMPY = _NumPy()
_cupy_kind = functools.cache(_CuPy)
torch_kind = functools.cache(_Torch)


def is_sparse(value: Any) -> bool:
    """Whether it is a sparse matrix of SciPy, CuPy or PyTorch."""
    if type(value) is np.ndarray:
        return False
    for name in ("scipy.sparse", "cupyx.scipy.sparse"):
        if (library := sys.modules.get(name)) and library.issparse(value):
            return True
    torch = sys.modules.get("torch")
    return bool(torch and isinstance(value, torch.Tensor) and value.layout != torch.strided)


def gpu_of(value: Any) -> int:
    """The CUDA device of an array with DLPack, or HOST."""
    memory, number = value.__dlpack_device__()
    return int(number) if memory in _DLPACK_CUDA else HOST


def _is_bare(value: Any) -> bool:
    """Whether it is on a GPU, and DLPack is all that it offers."""
    if hasattr(value, "__array__") or hasattr(value, "__array_namespace__"):
        return False
    return hasattr(value, "__dlpack_device__") and gpu_of(value) != HOST


def _other_kind(value: Any) -> Kind | None:
    from . import _foreign

    if (jax := sys.modules.get("jax")) and isinstance(value, jax.Array):
        return _foreign.jax_kind(value)
    if not hasattr(value, "__dlpack_device__"):
        return None
    if hasattr(value, "__array_namespace__") and (gpu := gpu_of(value)) != HOST:
        return _foreign.standard_kind(value.__array_namespace__(), value.device, gpu)
    if not _is_bare(value):
        return None
    if sys.modules.get("cupy"):
        return _cupy_kind(gpu_of(value))
    if torch := sys.modules.get("torch"):
        return torch_kind(torch.device("cuda", gpu_of(value)))
    raise TypeError(
        f"{type(value).__name__} has no __array_namespace__ to make results with; "
        "import CuPy or PyTorch, and they will be that library's arrays"
    )


def own_kind(value: Any) -> Kind | None:
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        return torch_kind(value.device)
    if (cupy := sys.modules.get("cupy")) and isinstance(value, cupy.ndarray):
        return _cupy_kind(value.device.id)
    if (cupyx := sys.modules.get("cupyx.scipy.sparse")) and cupyx.issparse(value):
        return _cupy_kind(value.data.device.id)
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        return _other_kind(value)
    return None


def kind_of(*values: object) -> Kind:
    """The kind that the values are brought to: of the first on a GPU, a tensor, or JAX's array."""
    chosen: Kind = NUMPY
    for value in values:
        if type(value) is np.ndarray or (kind := own_kind(value)) is None:
            continue
        if chosen.gpu == HOST:
            chosen = chosen if type(chosen) is _Torch and kind.gpu == HOST else kind
        elif kind.gpu not in (HOST, chosen.gpu):
            raise ValueError(f"the arrays are on two devices, cuda:{chosen.gpu} and {kind.gpu}")
    return chosen


def transposed(a: Array) -> Array:
    return a.mT if hasattr(a, "mT") else a.swapaxes(-1, -2)


def require_real(dtype: Dtype, what: str) -> None:
    if dtype.kind not in "biuf":
        raise TypeError(f"{what} must hold real numbers, not {dtype}")
