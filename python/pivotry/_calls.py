"""Where a call of the compiled module runs, and how it shows its progress."""

import re
import sys
import time
from collections.abc import Callable
from types import TracebackType
from typing import Any, TypeAlias

from ._arrays import HOST, Kind
from ._loader import load_cublas, native

Device: TypeAlias = Any
""""cpu", "cuda", "cuda:N", "auto", PyTorch's or CuPy's device, or None for where the arrays are."""

_AUTOMATIC = -2

Settings: TypeAlias = tuple[int, int, Callable[..., None] | None]


def cuda_device_count() -> int:
    """The GPUs that can be used: 0 with no GPU, no driver, or a build without CUDA.

    >>> device = "cuda" if cuda_device_count() else "cpu"
    """
    return native.cuda_device_count()


def release_memory() -> None:
    """Gives back the scratch memory that is kept between calls.

    That is up to a sixteenth of a GPU for each of the calls that have run at the same time.

    >>> release_memory()
    """
    native.release_idle_contexts()


def _current_gpu() -> int:
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        return int(torch.cuda.current_device())
    if (cupy := sys.modules.get("cupy")) and cuda_device_count() > 0:
        return int(cupy.cuda.Device().id)
    return 0


def name_of(device: Device) -> str:
    return f"cuda:{device.id}" if hasattr(device, "id") else str(device)


def choose_gpu(kind: Kind, device: Device) -> int:
    """The number of the GPU to run on, or HOST, or another negative number for "auto"."""
    if device is None:
        return kind.gpu
    name = name_of(device)
    if name == "auto":
        return _AUTOMATIC if kind.gpu == HOST else kind.gpu
    match = re.fullmatch(r"cpu(?::0)?|cuda(?::(\d{1,4}))?", name)
    if match is None:
        raise ValueError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N', not {device!r}")
    if name == "cuda":
        return _current_gpu() if kind.gpu == HOST else kind.gpu
    gpu = int(match[1] or HOST)
    if kind.gpu not in (HOST, gpu):
        raise ValueError(
            f"the arrays are on cuda:{kind.gpu}, but device is {name}; move them first"
        )
    return gpu


def settings_for(
    kind: Kind, device: Device, display: Callable[..., None] | None = None
) -> Settings:
    if device is None and kind.gpu == HOST:
        return HOST, 0, display
    gpu = choose_gpu(kind, device)
    if gpu >= 0 or (gpu == _AUTOMATIC and cuda_device_count()):
        load_cublas()
    return gpu, kind.stream(), display


class ProgressLine:
    """A line on standard error, rewritten in place. As a context it gives `show`, or None."""

    def __init__(self, activity: str, is_wanted: bool) -> None:
        self._activity = activity
        self._is_wanted = is_wanted
        self._start = time.monotonic()
        self._width = 0

    def __enter__(self) -> Callable[..., None] | None:
        return self.show if self._is_wanted else None

    def __exit__(
        self,
        raised: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._is_wanted:
            self._write(f"{'stopped' if raised else 'done'} after {self._seconds():.1f} s", "\n")

    def show(self, *figures: float) -> None:
        (fraction,) = figures
        left = f", {self._seconds() * (1 - fraction) / fraction:.0f} s left" if fraction else ""
        self._write(f"{fraction:.0%}{left}")

    def _seconds(self) -> float:
        return time.monotonic() - self._start

    def _write(self, text: str, end: str = "") -> None:
        line = f"{self._activity}: {text}"
        print(f"\r{line:{max(self._width, 1)}}", end=end, file=sys.stderr, flush=True)
        self._width = len(line)


class IterationLine(ProgressLine):
    """The same for a linear program's solver, which does not know how far it has to go."""

    def show(self, *figures: float) -> None:
        iterations, infeasibility = figures
        self._write(f"iteration {iterations}, infeasibility {infeasibility:.3g}")
