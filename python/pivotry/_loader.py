"""Loads the compiled module, and the shared libraries that other packages bring for it."""

import atexit
import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path


def _find_in(package: str, pattern: str) -> Path | None:
    spec = find_spec(package)
    folders = (spec.submodule_search_locations if spec else None) or []
    found = (path for folder in folders for path in Path(folder).glob(pattern))
    return next(found, None)


def openblas_path() -> Path | None:
    """None for the portable wheel, which holds its own."""
    if any(Path(__file__).parent.with_name("pivotry.libs").glob("libscipy_openblas*")):
        return None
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


@contextlib.contextmanager
def _with_one_openmp() -> Iterator[None]:
    """Binds a module that is imported here to a single OpenMP run time.

    PyTorch makes its own global, and that then serves Pivotry too. But an old one lacks the call
    that ends its threads before a fork, so there the module's own libraries must come first.
    """
    flags, process = sys.getdlopenflags(), ctypes.CDLL(None)
    is_old = hasattr(process, "GOMP_parallel") and not hasattr(process, "omp_pause_resource_all")
    if is_old:
        sys.setdlopenflags(flags | os.RTLD_DEEPBIND)
    try:
        yield
    except ImportError as error:
        # Only the portable wheel's libgomp has a name of its own.
        if is_old and "OMP_" in str(error):
            advice = "an older libgomp is loaded, such as PyTorch 2.5's: import pivotry first"
            raise ImportError(advice) from error
        raise
    finally:
        sys.setdlopenflags(flags)


# Importing scipy_openblas32 would make its names global, and SciPy's own copy has the same ones.
if _openblas := openblas_path():
    ctypes.CDLL(str(_openblas), mode=os.RTLD_LOCAL)

with _with_one_openmp():
    import pivotry._native as native

# A child would wait for ever for the parent's OpenMP threads.
os.register_at_fork(before=native.release_threads, after_in_child=native.forget_other_threads)
atexit.register(native.stop_other_threads)

__all__ = ["cublas_path", "load_cublas", "native", "openblas_path"]
