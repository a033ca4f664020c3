"""Turns the statuses of a stack of matrices into exceptions and warnings."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.linalg import LinAlgError

from ._arrays import Array, HostArray, Kind
from ._trouble import warn


def _warn_of_singularity(message: str) -> None:
    from scipy.linalg import LinAlgWarning

    warn(message, LinAlgWarning)


@dataclass(frozen=True)
class Findings:
    kind: Kind
    stack: tuple[int, ...]
    troubles: dict[str, HostArray]
    """The flat indices of the matrices with each status other than ok."""
    singular_rcond: HostArray
    """For each singular matrix, or NaN."""
    reciprocal_conditions: HostArray
    """For every matrix, or empty."""

    def rcond(self) -> Array:
        return self.kind.adopt(self.reciprocal_conditions.reshape(self.stack))[()]

    def raise_failures(self) -> None:
        if (items := self.troubles.get("not_finite")) is not None:
            raise ValueError(f"the input must not hold a NaN or an infinity{self._where(items)}")
        if (items := self.troubles.get("not_positive_definite")) is not None:
            raise LinAlgError(f"Matrix is not positive definite{self._where(items)}")
        if (items := self.troubles.get("check_failed")) is not None:
            raise LinAlgError(
                f"the answer failed its check{self._where(items)}, and no second try that memory "
                "allowed could mend it"
            )

    def judge_answers(self, x: Array, name: str) -> None:
        self.raise_failures()
        if (items := self.troubles.get("singular")) is not None:
            with self.kind.current():
                answers = x.reshape(math.prod(x.shape[:-2]), *x.shape[-2:])[self.kind.adopt(items)]
                finite = self.kind.to_host(self.kind.xp.isfinite(answers).all(-1).all(-1))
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
        self.raise_failures()
        if (items := self.troubles.get("singular")) is not None:
            with self.kind.current():
                noisy = items[self.kind.to_host(values.reshape(-1)[self.kind.adopt(items)]) != 0]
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
