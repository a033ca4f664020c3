"""Stacks of good, singular, NaN and badly scaled items, for each call that can give statuses."""

from typing import NamedTuple

import numpy as np
from stacks import draw, regular

import pivotry
from pivotry import Status

GOOD, SINGULAR, NOT_FINITE, SCALED, LAST = range(5)
STANDING = [GOOD, SCALED, LAST]


class Call(NamedTuple):
    function: object
    """Of a, b, pivots and keywords."""
    reads: str
    at_zero_pivot: Status = Status.singular
    keeps_singular: bool = False


CALLS = {
    "inv": Call(lambda a, b, p, **k: pivotry.inv(a, **k), "general"),
    "solve": Call(lambda a, b, p, **k: pivotry.solve(a, b, **k), "general"),
    "det": Call(lambda a, b, p, **k: pivotry.det(a, **k), "general", keeps_singular=True),
    "slogdet": Call(lambda a, b, p, **k: pivotry.slogdet(a, **k), "general", keeps_singular=True),
    "lu_factor": Call(
        lambda a, b, p, **k: pivotry.lu_factor(a, **k), "general", keeps_singular=True
    ),
    "cho_factor": Call(
        lambda a, b, p, **k: pivotry.cho_factor(a, **k), "definite", Status.not_positive_definite
    ),
    "solve-pos": Call(
        lambda a, b, p, **k: pivotry.solve(a, b, assume_a="pos", **k),
        "definite",
        Status.not_positive_definite,
    ),
    "cho_solve": Call(lambda a, b, p, **k: pivotry.cho_solve((a, False), b, **k), "factors"),
    "lu_solve": Call(lambda a, b, p, **k: pivotry.lu_solve((a, p), b, **k), "factors"),
    "solve_triangular": Call(lambda a, b, p, **k: pivotry.solve_triangular(a, b, **k), "factors"),
}


def plain_operands(call, n, dtype):
    if call.reads == "general":
        a = regular(1, (5,), n, dtype)
    else:
        a = draw(1, (5, n, n), dtype) / (4 * n) + np.eye(n) / 2
        a = (a + a.conj().swapaxes(1, 2)).astype(dtype)
    return a, draw(2, (5, n, 2), dtype), np.tile(np.arange(n, dtype=np.int32).clip(n // 2), (5, 1))


def mixed_operands(call, n, dtype):
    a, b, pivots = plain_operands(call, n, dtype)
    a[SINGULAR, -1, :] = a[SINGULAR, :, -1] = 0
    a[NOT_FINITE, 0, -1] = np.nan
    # In double that is beyond what a GPU's first kernel takes on.
    units = np.resize([1, -1], n) * (220 if dtype in ("f8", "c16") else 18)
    if call.reads == "factors":
        a[SCALED] = np.tril(a[SCALED], -1) + np.triu(a[SCALED]) * 2.0**units
    else:
        a[SCALED] *= 2.0 ** (units[:, None] + units * (call.reads == "definite"))
    return a, b, pivots


def expected_statuses(call):
    return [Status.ok, call.at_zero_pivot, Status.not_finite, Status.ok, Status.ok]


def answers_in(result):
    """The floating-point arrays, so neither pivots nor `lower`."""
    parts = result if isinstance(result, tuple) else (result,)
    return [x for x in parts if not isinstance(x, bool) and "int" not in str(x.dtype)]
