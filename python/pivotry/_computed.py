"""Solves a model whose numbers a modelling tool has computed, and allows for its rounding.

A tool folds x + 1000.1 == 1000.3 into x == 0.1999999999999318, leaves 2⁻⁵⁴·x of 0.1x + 0.2x − 0.3x,
and hands float32 data over as doubles. A decimal that anyone would type is never moved.
"""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from . import lp
from ._arrays import Array, HostArray, is_sparse
from ._trouble import warn

_SINGLE, _DOUBLE = float(np.finfo(np.float32).eps), float(np.finfo(np.float64).eps)
_BOUNDS = {"row_lower": -1, "row_upper": 1, "column_lower": -1, "column_upper": 1}
# Terms near 1 that cancel leave less. From here on it may be a unit, as a byte is of a pebibyte.
_LEAST_UNIT = 2.0**-50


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
        return np.asarray((self.sizes > 0) & (self.sizes < _LEAST_UNIT) & self._fit(8))

    def are_single(self) -> HostArray:
        return np.asarray(self._fit(24) & ~self._fit(16) & self._are_longer_than(9))

    def may_be_single(self) -> HostArray:
        """With so few places that they may as well have been typed, as 5000000.25."""
        is_inexact = (self.last_bits < 1) | (self.sizes >= 2**24)
        return np.asarray(self._fit(24) & ~self._fit(20) & is_inexact & ~self.are_single())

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
    for field in ("costs", "matrix"):
        values = getattr(model, field)
        entries = values.data if is_sparse(values) else np.asarray(values)
        is_tiny = (np.abs(entries) < _LEAST_UNIT) & (entries != 0)
        if is_tiny.any() and (are_residues := _Numbers(entries).are_residues()).any():
            changes[field] = values.copy() if is_sparse(values) else np.array(values, float)
            (changes[field].data if is_sparse(values) else changes[field])[are_residues] = 0
    return replace(model, **changes) if changes else model


def _warn_if_residues_decide(clean: lp.Solution, given: lp.Solution) -> None:
    """A tiny power of two may also be what the modeller wrote."""
    if not {clean.status, given.status} <= {"optimal", "infeasible", "unbounded"}:
        return
    is_near = math.isclose(clean.objective, given.objective, rel_tol=1e-9, abs_tol=1e-9)
    if clean.status != given.status or (clean.status == "optimal" and not is_near):
        warn(
            "the answer depends on coefficients below 1e-15, which were taken for terms that "
            "cancel; if they are meant, pass feasibility_tolerance=0"
        )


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
    deadline = time.monotonic() + options.get("time_limit", math.inf)
    limit = options.get("iteration_limit")

    def remaining(after: lp.Solution) -> dict[str, Any]:
        return {
            "time_limit": max(deadline - time.monotonic(), 0),
            "iteration_limit": limit and max(limit - after.iterations, 0),
            "device": options.get("device"),
        }

    clean = _without_residues(model)
    strict = lp.solve(clean, start=start, **options)
    if clean is not model:
        _warn_if_residues_decide(strict, lp.solve(model, start=strict.basis, **remaining(strict)))
        strict = _at_best(strict, "rounding")
    if strict.status not in ("infeasible", "unbounded"):
        return strict

    bounds = {field: _Numbers(getattr(clean, field)) for field in _BOUNDS}
    epsilons = _Numbers(clean.matrix).epsilon(), _Numbers(clean.costs).epsilon()

    def with_room(errors: dict[str, HostArray]) -> lp.Solution:
        if max(epsilons) == _DOUBLE and not any(map(np.any, errors.values())):
            return strict
        moved = {field: getattr(clean, field) + _BOUNDS[field] * errors[field] for field in _BOUNDS}
        roomy = replace(clean, epsilons=lp.Epsilons(*epsilons, _DOUBLE, _DOUBLE), **moved)
        return lp.solve(roomy, start=strict.basis, **remaining(strict))

    errors = {field: numbers.errors() for field, numbers in bounds.items()}
    lenient = with_room(errors)
    if lenient.status in (strict.status, "check_failed"):
        doubts = {
            field: 4 * _SINGLE * of.sizes * of.may_be_single() for field, of in bounds.items()
        }
        if strict.status == "infeasible" and any(map(np.any, doubts.values())):
            widest = with_room({field: errors[field] + doubts[field] for field in _BOUNDS})
            if widest.status in ("optimal", "unbounded"):
                warn(
                    "the model is infeasible by no more than the rounding of float32; if its data "
                    "have that type, convert them to float64 before they are summed or scaled"
                )
        return strict
    iterations = strict.iterations + lenient.iterations
    return _at_best(replace(lenient, iterations=iterations), "tolerance")
