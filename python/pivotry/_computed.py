"""Solves a model whose numbers a modelling tool has computed, and allows for its rounding.

A tool folds x + 1000.1 == 1000.3 into x == 0.1999999999999318, leaves 2⁻⁵⁴·x of 0.1x + 0.2x − 0.3x,
and hands float32 data over as doubles. A number that anyone would type is never moved.
"""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from . import lp
from ._arrays import Array, HostArray, is_sparse

_SINGLE, _DOUBLE = float(np.finfo(np.float32).eps), float(np.finfo(np.float64).eps)
_BOUNDS = {"row_lower": -1, "row_upper": 1, "column_lower": -1, "column_upper": 1}


class _Numbers:
    """What their digits tell of where they came from. Infinities count as zeros."""

    def __init__(self, values: Array) -> None:
        given = np.asarray(values.data if is_sparse(values) else values, float)
        self.sizes = np.abs(np.where(np.isfinite(given), given, 0))
        fractions, exponents = np.frexp(self.sizes)
        digits = np.ldexp(fractions, 53).astype(np.int64)
        self.last_bits = np.ldexp(digits & -digits, exponents - 53)

    def _fit(self, bits: int) -> HostArray:
        return np.asarray(self.sizes * 2.0**-bits <= self.last_bits)

    def _are_longer_than(self, digits: int) -> HostArray:
        powers = np.floor(np.log10(np.clip(self.sizes, 1e-290, None)))
        shifted = self.sizes * 10 ** (digits - 1 - powers)
        is_long = np.abs(shifted - np.rint(shifted)) > 2 * _DOUBLE * shifted
        return np.asarray(is_long & (self.last_bits < 1))

    def are_residues(self) -> HostArray:
        """Terms that cancel leave a few of their last bits."""
        return np.asarray((self.sizes > 0) & (self.sizes < 1e-12) & self._fit(8))

    def are_single(self) -> HostArray:
        return np.asarray(self._fit(24) & ~self._fit(16) & self._are_longer_than(9))

    def errors(self) -> HostArray:
        """A cancellation shows in the last set bit, unless more arithmetic has followed it."""
        folded = np.clip(np.maximum(8 * self.last_bits, 1e-9 * self.sizes), 1e-11, 1e-7)
        single = 4 * _SINGLE * self.sizes * self.are_single()
        return np.asarray(np.maximum(single, folded * self._are_longer_than(12)))

    def epsilon(self) -> float:
        """One for them all, as the solver takes it."""
        if self._fit(24).all() and self.are_single().any():
            return _SINGLE
        return 1e-11 if self._are_longer_than(12).any() else _DOUBLE


def _without_residues(model: lp.Model) -> lp.Model:
    changes: dict[str, Any] = {}
    for field in ("costs", "matrix", *_BOUNDS):
        values = getattr(model, field)
        entries = values.data if is_sparse(values) else np.asarray(values)
        is_tiny = (np.abs(entries) < 1e-12) & (entries != 0)
        if is_tiny.any() and (are_residues := _Numbers(entries).are_residues()).any():
            changes[field] = values.copy() if is_sparse(values) else np.array(values, float)
            (changes[field].data if is_sparse(values) else changes[field])[are_residues] = 0
    return replace(model, **changes) if changes else model


def _at_best(solution: lp.Solution, accuracy: Literal["rounding", "tolerance"]) -> lp.Solution:
    check = solution.check
    if check is None or check.accuracy == "tolerance":
        return solution
    return replace(solution, check=check._replace(accuracy=accuracy))


def solve_as_computed(
    model: lp.Model, start: lp.Point | lp.Solution | None, options: Mapping[str, Any]
) -> lp.Solution:
    """As lp.solve. Numbers are given room only where there is no optimum without it."""
    if options.keys() & {"feasibility_tolerance", "dual_feasibility_tolerance"}:
        return lp.solve(model, start=start, **options)
    started = time.monotonic()
    clean = _without_residues(model)
    strict = lp.solve(clean, start=start, **options)
    if clean is not model:
        strict = _at_best(strict, "rounding")
    if strict.status not in ("infeasible", "unbounded"):
        return strict

    errors = {field: _Numbers(getattr(clean, field)).errors() for field in _BOUNDS}
    epsilons = _Numbers(clean.matrix).epsilon(), _Numbers(clean.costs).epsilon()
    if max(epsilons) == _DOUBLE and not any(map(np.any, errors.values())):
        return strict
    widened = {field: getattr(clean, field) + _BOUNDS[field] * errors[field] for field in _BOUNDS}
    limit = options.get("iteration_limit")
    lenient = lp.solve(
        replace(clean, epsilons=lp.Epsilons(*epsilons, _DOUBLE, _DOUBLE), **widened),
        start=strict.basis,
        time_limit=max(options.get("time_limit", math.inf) - (time.monotonic() - started), 0),
        iteration_limit=limit and max(limit - strict.iterations, 0),
        device=options.get("device"),
    )
    if lenient.status in (strict.status, "check_failed"):
        return strict
    iterations = strict.iterations + lenient.iterations
    return _at_best(replace(lenient, iterations=iterations), "tolerance")
