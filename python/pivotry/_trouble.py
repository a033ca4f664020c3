"""Our own exceptions, and warnings that point at the user's line."""

import inspect
import warnings

from ._loader import native

DeviceError = native.DeviceError


class CheckError(RuntimeError):
    """An answer was computed, and its check rejected it."""

    __module__ = "pivotry"


def _is_ours(package: str | None) -> bool:
    """PyTorch's frames lie between an operator and its caller."""
    return package in (__package__, f"{__package__}._torch") or f"{package}.".startswith("torch.")


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and _is_ours(frame.f_globals.get("__package__")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def pass_on(message: bytes) -> None:
    """The compiled module calls this for each warning of the library's."""
    warn(message.decode(errors="replace"))
