"""An answer that is written straight to a .npy file, so that it may be larger than the memory."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ._arrays import Dtype, HostArray


@contextmanager
def mapped_npy(
    path: str | os.PathLike[str], shape: tuple[int, ...], dtype: Dtype
) -> Iterator[HostArray]:
    """A mapped array, whose file takes the name only if the block ends without an exception."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"out must name a regular file, which {os.fspath(path)!r} is not")
    if Path(path).suffix.lower() != ".npy":
        raise ValueError(f"out must end in .npy, which {os.fspath(path)!r} does not")
    temporary = target.with_name(f".{uuid.uuid4().hex}.npy")
    try:
        array = np.lib.format.open_memmap(temporary, "w+", dtype, shape)
        # A page that a full disk refused later would end the process.
        with temporary.open("r+b") as file:
            os.posix_fallocate(file.fileno(), 0, temporary.stat().st_size)
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        yield array
        array.flush()
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
