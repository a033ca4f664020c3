"""How the page arranges the cases: a section for each job, with tables whose cells name figures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from report.case import Case
from report.notation import TimeUnit


@dataclass(frozen=True)
class Cell:
    case: Case
    figure: str
    # For a time. The heading names the unit, unless each time has its own.
    unit: TimeUnit = "ms"


@dataclass(frozen=True)
class Table:
    """`name` is that of its block in the page."""

    name: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row if isinstance(cell, Cell)]

    @property
    def cases(self) -> list[Case]:
        return distinct(cell.case for cell in self.cells)


@dataclass(frozen=True)
class Section:
    """`name` is that of its plot."""

    name: str
    title: str
    tables: Sequence[Table]

    @property
    def cases(self) -> list[Case]:
        return distinct(case for table in self.tables for case in table.cases)


def distinct(cases: Iterable[Case]) -> list[Case]:
    return list({case.name: case for case in cases}.values())


def duel_cells(case: Case, unit: TimeUnit = "ms") -> list[Cell]:
    return [Cell(case, "ours_ms", unit), Cell(case, "peer_ms", unit), Cell(case, "speedup")]


def duel_table(name: str, heading: str, cases: Sequence[Case], unit: TimeUnit = "ms") -> Table:
    """A row for each case. The peer has a column if the cases do not share one."""
    peers = {case.peer_label for case in cases}
    suffix = "" if unit == "own" else f", {unit}"
    if len(peers) == 1:
        headings = [heading, f"Pivotry{suffix}", f"{peers.pop()}{suffix}", "Speed-up"]
        return Table(name, headings, [[case.title, *duel_cells(case, unit)] for case in cases])
    return Table(
        name,
        [heading, "Against", f"Pivotry{suffix}", f"Peer{suffix}", "Speed-up"],
        [[case.title, case.peer_label, *duel_cells(case, unit)] for case in cases],
    )
