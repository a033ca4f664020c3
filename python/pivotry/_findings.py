"""What becomes of the statuses of a stack of matrices: exceptions and warnings, or an array."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.linalg import LinAlgError

from ._arrays import Array, HostArray, Kind
from ._trouble import warn

Report: TypeAlias = int
"""How a call tells what it found. An enumeration would slow a tiny matrix's call."""

RAISE = 0
RCOND = 1
"""As RAISE, and rcond follows the result."""
STATUS = 2
"""The statuses follow the result, and the GPU is not waited for."""
DERIVATIVE = 3
"""A step of a derivative. NaN passes through, as a gradient scaler expects."""
TENTATIVE = 4
"""A first try, whose result is None if any matrix is not ok."""


def report_of(return_rcond: bool, return_status: bool) -> Report:
    if return_rcond and return_status:
        raise ValueError("return_status cannot go with return_rcond, which waits for the device")
    return STATUS if return_status else RCOND if return_rcond else RAISE


def _warn_of_singularity(message: str) -> None:
    from scipy.linalg import LinAlgWarning

    warn(message, LinAlgWarning)


@dataclass(frozen=True)
class Statuses:
    """The findings of a call whose caller judges them."""

    array: Array

    def judge_answers(self, x: Array, name: str) -> None: ...

    def judge_factors(self, factors: Array) -> None: ...

    def judge_determinants(self, values: Array) -> None: ...

    def beside(self, result: Any) -> Any:
        return result, self.array[()] if isinstance(self.array, np.ndarray) else self.array


@dataclass(frozen=True)
class Findings:
    kind: Kind
    report: Report
    stack: tuple[int, ...]
    troubles: dict[str, HostArray]
    """The flat indices of the matrices with each status other than ok."""
    singular_rcond: HostArray
    """For each singular matrix, or NaN."""
    reciprocal_conditions: HostArray
    """For every matrix, or empty."""

    def rcond(self) -> Array:
        figures = self.kind.adopt(self.reciprocal_conditions.reshape(self.stack))
        return figures[()] if isinstance(figures, np.ndarray) else figures

    def beside(self, result: Any) -> Any:
        """What the call returns."""
        if self.report == RCOND:
            return result, self.rcond()
        return None if self.report == TENTATIVE else result

    def raise_failures(self) -> None:
        if (items := self.troubles.get("not_finite")) is not None:
            raise ValueError(f"the input must not hold a NaN or an infinity{self._where(items)}")
        if (items := self.troubles.get("not_positive_definite")) is not None:
            raise LinAlgError(f"Matrix is not positive definite{self._where(items)}")
        self._require_checks()

    def _require_checks(self) -> None:
        if (items := self.troubles.get("check_failed")) is not None:
            raise LinAlgError(
                f"the answer failed its check{self._where(items)}, and no second try that memory "
                "allowed could mend it"
            )

    def _judge_derivatives(self) -> None:
        self._require_checks()
        if (items := self.troubles.get("singular")) is not None:
            _warn_of_singularity(
                f"ill-conditioned matrix{self._where(items)}: it is singular to working "
                "precision, and the derivative may have no right digit"
            )

    def judge_answers(self, x: Array, name: str) -> None:
        if self.report == TENTATIVE:
            return
        if self.report == DERIVATIVE:
            return self._judge_derivatives()
        self.raise_failures()
        if (items := self.troubles.get("singular")) is not None:
            xp, shape = self.kind.xp, (math.prod(x.shape[:-2]), *x.shape[-2:])
            with self.kind.current():
                answers = self.kind.take(xp.reshape(x, shape), items)
                finite = self.kind.to_host(xp.all(xp.all(xp.isfinite(answers), axis=2), axis=1))
            if not finite.all():
                lost, figure = items[~finite], self.singular_rcond[~finite][0]
                cause = f": rcond={figure:.3g}, and the {name} overflowed" if figure > 0 else ""
                raise LinAlgError(f"Singular matrix{self._where(lost)}{cause}")
        if (beyond := self.troubles.get("out_of_range")) is not None:
            dtype = self.kind.dtype(x)
            raise LinAlgError(f"the {name} is beyond the range of {dtype}{self._where(beyond)}")
        if items is not None:
            figure = self.singular_rcond[0]
            shown = "" if np.isnan(figure) else f" (rcond={figure:.3g})"
            _warn_of_singularity(
                f"ill-conditioned matrix{shown}{self._where(items)}: it is singular to working "
                f"precision, and the {name} may have no right digit"
            )

    def judge_factors(self, factors: Array) -> None:
        if self.report == TENTATIVE:
            return
        if (items := self.troubles.get("check_failed")) is not None:
            raise LinAlgError(
                f"the factors failed their check{self._where(items)}, as they do if the pivots "
                "grow; solve and inv cope with that"
            )
        self.raise_failures()
        if (items := self.troubles.get("out_of_range")) is not None:
            dtype = self.kind.dtype(factors)
            raise LinAlgError(f"the factors are beyond the range of {dtype}{self._where(items)}")
        if (items := self.troubles.get("singular")) is not None:
            _warn_of_singularity(
                f"ill-conditioned matrix (rcond={self.singular_rcond[0]:.3g}){self._where(items)}: "
                "it is singular to working precision, and solutions may have no right digit"
            )

    def judge_determinants(self, values: Array) -> None:
        if self.report == DERIVATIVE:  # The cofactors of a singular matrix are found another way.
            return self._require_checks()
        self.raise_failures()
        if (items := self.troubles.get("singular")) is not None:
            with self.kind.current():
                chosen = self.kind.take(self.kind.xp.reshape(values, (-1,)), items)
            noisy = items[self.kind.to_host(chosen) != 0]
            if noisy.size:
                _warn_of_singularity(
                    f"ill-conditioned matrix{self._where(noisy)}: it is singular to working "
                    "precision, and the determinant may be only rounding noise"
                )
        if (items := self.troubles.get("out_of_range")) is not None:
            warn(f"overflow or underflow in det{self._where(items)}; slogdet has the range")

    def _where(self, items: HostArray) -> str:
        if not self.stack:
            return ""
        index = ", ".join(map(str, np.unravel_index(items[0], self.stack)))
        others = f" and {items.size - 1} more" if items.size > 1 else ""
        return f" at [{index}]{others}"
