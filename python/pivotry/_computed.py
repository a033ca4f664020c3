"""Solves a model whose numbers a modelling tool has computed, and allows for its rounding.

A tool folds x + 1000.1 == 1000.3 into x == 0.1999999999999318, and hands float32 data over as
doubles. Both leave a number whose last bits are zero, and its last set bit is the size of its
error.
"""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from . import lp
from ._arrays import Array, HostArray, is_sparse

_SINGLE, _DOUBLE = np.finfo(np.float32), np.finfo(np.float64)
# The usual tolerance of other solvers, which a tool's models have been written against.
_MOST_TOLERANCE = 1e-7


def _last_bits(*arrays: Array) -> tuple[HostArray, HostArray]:
    """The last set bit of each finite nonzero number, and the number's size in that unit."""
    numbers = np.concatenate([np.ravel(a.data if is_sparse(a) else a) for a in arrays], dtype=float)
    fractions, exponents = np.frexp(np.abs(numbers[np.isfinite(numbers) & (numbers != 0)]))
    digits = np.ldexp(fractions, 53).astype(np.int64)
    lowest = digits & -digits
    return np.ldexp(lowest, exponents - 53), digits // lowest


def _epsilon_of(*arrays: Array) -> float:
    """That of float32 if a number fits that type, with more binary places than anyone types."""
    last_bit, size = _last_bits(*arrays)
    is_single = (last_bit < 2**-4) & (size >= 2**16) & (size < 2**24)
    return float((_SINGLE if is_single.any() else _DOUBLE).eps)


def _tolerance_for(*arrays: Array) -> float:
    """What a few roundings before a cancellation can add up to. Epsilons cover the rest."""
    last_bit, size = _last_bits(*arrays)
    errors = last_bit[(last_bit <= _MOST_TOLERANCE) & (size < 2**51)]
    return min(8 * float(errors.max(initial=0)), _MOST_TOLERANCE)


def solve_as_computed(
    model: lp.Model, start: lp.Point | lp.Solution | None, options: Mapping[str, Any]
) -> lp.Solution:
    """As lp.solve. The allowances are tried only where there is no optimum without them."""
    started = time.monotonic()
    strict = lp.solve(model, start=start, **options)
    has_tolerance = options.keys() & {"feasibility_tolerance", "dual_feasibility_tolerance"}
    if strict.status not in ("infeasible", "unbounded") or has_tolerance:
        return strict
    rows, columns = (model.row_lower, model.row_upper), (model.column_lower, model.column_upper)
    kinds = (model.matrix,), (model.costs,), rows, columns
    epsilons = lp.Epsilons(*(_epsilon_of(*arrays) for arrays in kinds))
    primal = _tolerance_for(model.matrix, *rows, *columns)
    dual = _tolerance_for(model.matrix, model.costs)
    if max(epsilons) == _DOUBLE.eps and primal == dual == 0:
        return strict
    limit = options.get("iteration_limit")
    lenient = lp.solve(
        replace(model, epsilons=epsilons),
        start=strict.basis,
        time_limit=max(options.get("time_limit", math.inf) - (time.monotonic() - started), 0),
        iteration_limit=limit and max(limit - strict.iterations, 0),
        feasibility_tolerance=primal,
        dual_feasibility_tolerance=dual,
        device=options.get("device"),
    )
    if lenient.status in (strict.status, "check_failed"):
        return strict
    return replace(lenient, iterations=strict.iterations + lenient.iterations)
