"""Our own exceptions, and warnings that point at the user's line."""

import inspect
import warnings

from ._loader import native

DeviceError = native.DeviceError


class CheckError(RuntimeError):
    """An answer was computed, and its check rejected it."""

    __module__ = "pivotry"


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def pass_on(message: bytes) -> None:
    """The compiled module calls this for each warning of the library's."""
    warn(message.decode(errors="replace"))
