"""Arrays of other libraries that have DLPack and the array API's namespace, such as JAX's.

A result is a new array of that library, which the compiled module fills before anyone has seen it.
Such a library names no stream. So a call runs in CUDA's default one, after what DLPack's producer
has put before it, and is always waited for.
"""

import ctypes
import functools
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ._arrays import HOST, NUMPY, Array, Dtype, HostArray, Kind, gpu_of
from ._trouble import DeviceError

_TYPE_NAMES = (
    "bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 float16 float32 float64 "
    "complex64 complex128"
)


class _DLTensor(ctypes.Structure):
    """The start of what a DLPack capsule points to."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint32),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
    )


_open_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(_DLTensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@functools.cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call_driver(name: str, *arguments: object) -> None:
    if code := getattr(_driver(), name)(*arguments):
        raise DeviceError(f"{name} failed with CUDA's error {code}")


def _wait_for_default_stream(gpu: int) -> None:
    device, context = ctypes.c_int(), ctypes.c_void_p()
    _call_driver("cuDeviceGet", ctypes.byref(device), gpu)
    _call_driver("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
    _call_driver("cuCtxPushCurrent_v2", context)
    try:
        _call_driver("cuStreamSynchronize", None)
    finally:
        _driver().cuCtxPopCurrent_v2(ctypes.byref(context))
        _driver().cuDevicePrimaryCtxRelease_v2(device)


class Standard(Kind):
    """It never changes an array that its library may have handed out."""

    def __init__(self, xp: Any, device: Any, gpu: int) -> None:
        self.xp, self.gpu, self.in_double = xp, gpu, gpu == HOST
        self._device = device
        names = [name for name in _TYPE_NAMES.split() if hasattr(xp, name)]
        self._theirs = {np.dtype(name): getattr(xp, name) for name in names}

    def _owns(self, value: Any) -> bool:
        is_ours = hasattr(value, "__array_namespace__") and value.__array_namespace__() is self.xp
        return is_ours and gpu_of(value) == self.gpu

    def adopt(self, value: object) -> Array:
        if self._owns(value):
            return value
        host = NUMPY.adopt(value)
        host = host.astype(host.dtype.newbyteorder("="), order="C", copy=False)
        with self.current():
            return self.xp.asarray(host, device=self._device)

    def dtype(self, a: Array) -> Dtype:
        for ours, theirs in self._theirs.items():
            if a.dtype == theirs:
                return ours
        raise TypeError(f"array type {a.dtype} is unsupported")

    def empty(self, shape: Sequence[int], dtype: Dtype) -> Array:
        with self.current():
            # A library may keep one array for each scalar that it has met.
            x = self.xp.zeros(tuple(shape) or (1,), dtype=self._theirs[dtype], device=self._device)
            return x if len(shape) else self.xp.reshape(x, ())

    def empty_like(self, a: Array) -> Array:
        return self.empty(a.shape, self.dtype(a))

    def copy(self, a: Array, dtype: Dtype) -> Array:
        with self.current():
            if not self.is_packed(a):
                a = self.xp.reshape(self.xp.reshape(a, (-1,)), a.shape)
            return self.xp.astype(a, self._theirs[dtype], copy=True)

    def is_packed(self, a: Array) -> bool:
        try:
            capsule, shape = self.export(a), tuple(a.shape)
        except BufferError:  # Such as a broadcast view.
            return False
        strides = _open_capsule(capsule, b"dltensor").contents.strides
        if not strides or 0 in shape:
            return True
        return all(n == 1 or strides[k] == math.prod(shape[k + 1 :]) for k, n in enumerate(shape))

    def packed_matrices(self, a: Array, dtype: Dtype) -> Array:
        return self.packed(a, dtype)

    def is_writable(self, a: Array) -> bool:
        return False

    def export(self, a: Array) -> object:
        return a.__dlpack__()

    def hand_over(self) -> None:
        if self.gpu != HOST:
            _wait_for_default_stream(self.gpu)

    def to_host(self, a: Array) -> HostArray:
        return np.from_dlpack(a, device="cpu", copy=True)

    def as_column(self, vector: Array) -> Array:
        with self.current():
            return vector[:, None]

    def take(self, a: Array, items: HostArray) -> Array:
        return self.xp.take(a, self.adopt(items), axis=0)

    def fill(self, a: Array, where: Array, value: float) -> Array:
        filler = self.xp.asarray(value, dtype=a.dtype, device=self._device)
        return self.packed(self.xp.where(where, filler, a), self.dtype(a))


class _Jax(Standard):
    def __init__(self, device: Any, is_committed: bool, gpu: int) -> None:
        self._jax, self._place = sys.modules["jax"], device
        super().__init__(self._jax.numpy, device if is_committed else None, gpu)

    @contextmanager
    def current(self) -> Iterator[None]:
        """64-bit types exist, and nothing is traced even inside jax.jit."""
        jax = self._jax
        wide = (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64(True)
        with wide, jax.ensure_compile_time_eval(), jax.default_device(self._place):
            yield

    def _owns(self, value: Any) -> bool:
        return isinstance(value, self._jax.Array) and _devices_of(value) == {self._place}

    def export(self, a: Array) -> object:
        return a.block_until_ready().__dlpack__()

    def to_host(self, a: Array) -> HostArray:
        return np.array(a)

    def assign(self, a: Array, index: object, values: Array) -> Array:
        return a.at[index].set(values)


standard_kind = functools.cache(Standard)
_jax_kind = functools.cache(_Jax)


def _devices_of(a: Array) -> Any:
    if isinstance(a, sys.modules["jax"].core.Tracer):
        raise TypeError(
            "Pivotry needs an array's values, which jax.jit, grad and vmap do not give; "
            "call it outside them, or through jax.pure_callback"
        )
    return a.devices()


def jax_kind(a: Array) -> Kind | None:
    """None for what only NumPy can gather: a sharded array, or one on another kind of device."""
    device, *others = _devices_of(a)
    if others or device.platform not in ("cpu", "gpu", "cuda"):
        return None
    gpu = gpu_of(a)
    return _jax_kind(device, a.committed, gpu) if gpu != HOST or device.platform == "cpu" else None
