"""Loads the compiled module, and the shared libraries that other packages bring for it."""

import atexit
import contextlib
import ctypes
import functools
import os
from importlib.util import find_spec
from pathlib import Path


def _find_in(package: str, pattern: str) -> Path | None:
    spec = find_spec(package)
    folders = (spec.submodule_search_locations if spec else None) or []
    found = (path for folder in folders for path in Path(folder).glob(pattern))
    return next(found, None)


def openblas_path() -> Path:
    path = _find_in("scipy_openblas32", "lib/libscipy_openblas.so")
    if path is None:
        raise ImportError("Pivotry needs its BLAS: run pip install scipy-openblas32")
    return path


def cublas_path() -> Path | None:
    return _find_in("nvidia", f"cu*/lib/{native.cublas_name}")


@functools.cache
def load_cublas() -> None:
    """Loads pip's cuBLAS unless the process has one. Without either, the system's is tried."""
    with contextlib.suppress(OSError):
        ctypes.CDLL(native.cublas_name, mode=os.RTLD_NOLOAD)
        return
    if path := cublas_path():
        ctypes.CDLL(str(path))


# Importing scipy_openblas32 would make its names global, and SciPy's own copy has the same ones.
ctypes.CDLL(str(openblas_path()), mode=os.RTLD_LOCAL)

import pivotry._native as native  # noqa: E402

# A child would wait for ever for the parent's OpenMP threads.
os.register_at_fork(before=native.release_threads, after_in_child=native.forget_other_threads)
atexit.register(native.stop_other_threads)

__all__ = ["cublas_path", "load_cublas", "native", "openblas_path"]
