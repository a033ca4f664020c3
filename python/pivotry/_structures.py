"""SciPy's `assume_a`: which entries of a matrix are read, and what is known of it."""

import sys
from collections.abc import Callable
from typing import Any

from ._arrays import Array, kind_of, transposed
from ._stacks import GENERAL, POSITIVE_DEFINITE, UNKNOWN, Form, require_square


def conjugated(a: Array) -> Array:
    """Exact. PyTorch's conj and conj_physical each fail under one of its two vmaps."""
    return a.real + (a.real - a)


def symmetric(xp: Any, a: Array, lower: bool) -> Array:
    """The symmetric matrices that have this triangle of `a`."""
    if lower:
        return xp.tril(a) + transposed(xp.tril(a, -1))
    return xp.triu(a) + transposed(xp.triu(a, 1))


def hermitian(xp: Any, a: Array, lower: bool) -> Array:
    """The same for Hermitian ones, whose diagonal is the real part of that of `a`."""
    strict = xp.tril(a, -1) if lower else xp.triu(a, 1)
    return strict + transposed(conjugated(strict)) + xp.tril(xp.triu(a.real))


def _band(below: int, above: int) -> Callable[[Any, Array, bool], Array]:
    return lambda xp, a, _: xp.tril(xp.triu(a, -below), above)


_KNOWN = {
    None: UNKNOWN,
    "banded": UNKNOWN,
    "gen": GENERAL,
    "general": GENERAL,
    "pos": POSITIVE_DEFINITE,
    "positive definite": POSITIVE_DEFINITE,
}

_FILLED: dict[str, Callable[[Any, Array, bool], Array]] = {
    "sym": symmetric,
    "symmetric": symmetric,
    "her": hermitian,
    "hermitian": hermitian,
    "diagonal": _band(0, 0),
    "tridiagonal": _band(1, 1),
    "lower triangular": lambda xp, a, _: xp.tril(a),
    "upper triangular": lambda xp, a, _: xp.triu(a),
}

TRIANGULAR = {"lower triangular": True, "upper triangular": False, "diagonal": False}
"""The structures that need no elimination, and whether their triangle is the lower."""


def structured(
    a: Array, assume_a: str | None, lower: bool, transposes: bool = False
) -> tuple[Array, Form]:
    """The matrices to give the library, and their form."""
    if assume_a not in _KNOWN and assume_a not in _FILLED:
        names = ", ".join(repr(name) for name in (*_KNOWN, *_FILLED))
        raise ValueError(f"assume_a must be one of {names}, not {assume_a!r}")
    form = _KNOWN.get(assume_a, UNKNOWN), bool(lower) != bool(transposes), 0, False
    if assume_a in _KNOWN and not transposes:
        return a, form

    def arrange(xp: Any, a: Array) -> Array:
        require_square(a.shape)
        if assume_a in _FILLED:
            a = _FILLED[assume_a](xp, a, bool(lower))
        return transposed(a) if transposes else a

    # A tensor is not adopted, which would cut it off from its derivatives.
    if (torch := sys.modules.get("torch")) is not None and isinstance(a, torch.Tensor):
        return arrange(torch, a), form
    kind = kind_of(a)
    with kind.current():
        return arrange(kind.xp, kind.adopt(a)), form
