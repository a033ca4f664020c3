"""How each figure stands against its Must and its Aim."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from report import notation
from report.case import Case, Goal
from report.results import Results

HEADINGS = ["Case", "Figure", "Must", "Aim", "Gain needed"]


@dataclass(frozen=True)
class Standing:
    case: Case
    goal: Goal
    value: Decimal

    def gain_to(self, bound: float) -> float:
        """The factor by which the figure has to improve. It has reached the bound at 1 or less."""
        value = float(self.value)
        return value / bound if self.goal.at_most else bound / value

    @property
    def misses_must(self) -> bool:
        return self.gain_to(self.goal.must) > 1

    @property
    def distance(self) -> float:
        """From the Aim, or from the Must where there is none."""
        return self.gain_to(self.goal.aim or self.goal.must)

    def texts(self) -> list[str]:
        """Under HEADINGS, but for the first."""
        return [
            notation.with_unit(self.goal.figure, self.value),
            self._bound(self.goal.must) + (", missed" if self.misses_must else ""),
            self._bound(self.goal.aim) if self.goal.aim else "",
            f"{self.distance:.2f}×" if self.distance > 1 else "none",
        ]

    def _bound(self, bound: float) -> str:
        text = notation.with_unit(self.goal.figure, Decimal(str(bound)).normalize())
        return f"≤ {text}" if self.goal.at_most else text


def by_distance(cases: Sequence[Case], results: Results) -> list[Standing]:
    """From the furthest. Cases without figures are left out."""
    standings = [
        Standing(case, goal, figures[goal.figure])
        for case in cases
        for goal in case.goals
        if goal.figure in (figures := results.figures(case.name))
    ]
    return sorted(standings, key=lambda standing: -standing.distance)
