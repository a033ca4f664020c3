"""The page's tables, in Markdown."""

from collections import Counter
from collections.abc import Sequence

from report import notation, standings
from report.case import Case, is_loss
from report.layout import Cell, Section, Table
from report.results import Results, Run

_FURTHEST_SHOWN = 10


def figures(table: Table, results: Results) -> str:
    """The caption names the run of most cases. The figures of any other have its letter."""
    runs = Counter(results.entries[c.name].run for c in table.cases if c.name in results.entries)
    ranked = [run for run, _ in runs.most_common()]

    def text_of(cell: str | Cell) -> str:
        if isinstance(cell, str):
            return cell
        entry = results.entries.get(cell.case.name)
        if entry is None or cell.figure not in entry.figures:
            return "–"
        mark = "" if entry.run == ranked[0] else f"<sup>{_letter(entry.run, results)}</sup>"
        return _figure(cell, results) + mark

    def has_figures(row: Sequence[str | Cell]) -> bool:
        return any(isinstance(cell, Cell) and cell.case.name in results.entries for cell in row)

    if not ranked and not any(case.name in results.failed for case in table.cases):
        return "No figures are stored for this table."
    columns = zip(*table.rows, strict=True)
    is_numeric = [any(isinstance(cell, Cell) for cell in column) for column in columns]
    rows = [[text_of(cell) for cell in row] for row in table.rows if has_figures(row)]
    return f"{_markdown(table.headings, is_numeric, rows)}\n\n{_caption(table, ranked, results)}"


def runs(results: Results) -> str:
    def origin(run: Run) -> str:
        return f"Measured on {run.date}" if run.origin == "measured" else "Carried over"

    rows = [
        [_letter(run, results), run.gpu or "None", run.cpu, run.software, origin(run)]
        for run in results.runs
    ]
    return _markdown(["Run", "GPU", "CPU", "Software", "Figures"], [False] * 5, rows)


def losses(sections: Sequence[Section], results: Results) -> str:
    lost = sorted(
        (results.figures(case.name)["speedup"], section.title, case.title, case.peer_label)
        for section in sections
        for case in section.cases
        if is_loss(results.figures(case.name))
    )
    rows = [[*texts, f"**{notation.number(speedup)}**"] for speedup, *texts in lost]
    return _markdown(["Job", "Case", "Against", "Speed-up"], [False] * 3 + [True], rows)


def goals(cases: Sequence[Case], results: Results) -> str:
    ranked = standings.by_distance(cases, results)
    with_aim = [standing for standing in ranked if standing.goal.aim]
    furthest = [standing for standing in ranked[:_FURTHEST_SHOWN] if standing.distance > 1]
    shown = [standing for standing in ranked if standing in furthest or standing.misses_must]
    unmeasured = sum(len(case.goals) for case in cases) - len(ranked)
    summary = (
        f"{sum(not standing.misses_must for standing in ranked)} of {len(ranked)} Musts are met, "
        f"and {sum(standing.distance <= 1 for standing in with_aim)} of {len(with_aim)} Aims. "
        + (f"Another {unmeasured} Musts have no figure. " if unmeasured else "")
        + "These are the furthest:"
    )
    rows = [[f"`{each.case.name}`{each.goal.detail}", *each.texts()] for each in shown]
    return f"{summary}\n\n{_markdown(standings.HEADINGS, [False] + [True] * 4, rows)}"


def _figure(cell: Cell, results: Results) -> str:
    figures = results.figures(cell.case.name)
    value = figures[cell.figure]
    if cell.figure == "peer_ms" and cell.case.is_quoted:
        return notation.time(value.normalize(), cell.unit)
    if cell.figure.endswith("_ms"):
        return ("Over " if figures.get("finished") == 0 else "") + notation.time(value, cell.unit)
    if cell.figure.endswith("speedup") and value < 1:
        return f"**{notation.number(value)}**"
    return notation.number(value) + ("%" if cell.figure.endswith("_percent") else "")


def _caption(table: Table, ranked: Sequence[Run], results: Results) -> str:
    def describe(run: Run) -> str:
        entries = [(case, results.entries.get(case.name)) for case in table.cases]
        uses_gpu = any(case.needs_gpu and entry and entry.run == run for case, entry in entries)
        hardware = run.gpu if uses_gpu else run.cpu
        origin = "" if run.origin == "measured" else ", carried over"
        return f"{_letter(run, results)} ({hardware}{origin})"

    sentences = []
    if ranked:
        others = "".join(f"; where marked, {describe(run)}" for run in ranked[1:])
        sentences.append(f"Run {describe(ranked[0])}{others}.")
    if absent := [case.name for case in table.cases if case.name not in results.entries]:
        sentences.append(f"Not measured: {_names(absent)}.")
    if failed := [case.name for case in table.cases if case.name in results.failed]:
        sentences.append(f"**Failed when last run, so any figure is older:** {_names(failed)}.")
    return f"<sub>{' '.join(sentences)}</sub>"


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _letter(run: Run, results: Results) -> str:
    rounds, place = divmod(results.runs.index(run), 26)
    return chr(ord("A") + place) * (rounds + 1)


def _markdown(
    headings: Sequence[str], is_numeric: Sequence[bool], rows: Sequence[Sequence[str]]
) -> str:
    rule = ["---:" if numeric else "---" for numeric in is_numeric]
    lines = ["|".join(f" {text} " if text else " " for text in r) for r in [headings, rule, *rows]]
    return "\n".join(f"|{line}|" for line in lines)
