"""Runs cases on this machine, and reads their figures."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from report import notation
from report.case import Bench, Case, PythonBench, WholeNullspace
from report.host import Host
from report.programs import Failed, Outcome, Skipped, run_bench, run_nullspace, run_python_bench
from report.results import Entry, Results, Run, save


def measure(host: Host, cases: Sequence[Case], output: Path) -> Results:
    """Saves as it goes, so that a run which is cut short keeps what it had."""
    run = host.describe()
    results = Results()
    save(results, output)
    for batch in _batches(cases):
        start = time.perf_counter()
        outcomes = _run_batch(host, run, batch)
        for case in batch:
            print(f"{case.name:50} {_record(results, run, case, outcomes[case.name])}")
        if (seconds := time.perf_counter() - start) >= 1:
            print(f"  ({seconds:.0f} s)", flush=True)
        save(results, output)
    return results


def _batches(cases: Sequence[Case]) -> list[list[Case]]:
    """Neighbours share a process, since they share matrices and their peers' long runs."""
    batches: dict[tuple[str, bool], list[Case]] = {}
    for case in cases:
        is_shared = case.program in (Bench(), PythonBench())
        family = "/".join(case.name.split("/")[:2]) if is_shared else case.name
        batches.setdefault((family, case.needs_gpu), []).append(case)
    return list(batches.values())


def _run_batch(host: Host, run: Run, batch: Sequence[Case]) -> Mapping[str, Outcome]:
    names = [case.name for case in batch]
    if batch[0].needs_gpu and run.gpu is None:
        return dict.fromkeys(names, Skipped("no GPU"))
    match batch[0].program:
        case Bench():
            return run_bench(host, names)
        case PythonBench():
            return run_python_bench(host, names)
        case WholeNullspace() as job:
            return {names[0]: run_nullspace(host, job)}


def _record(results: Results, run: Run, case: Case, outcome: Outcome) -> str:
    """Returns what to tell the user."""
    if isinstance(outcome, Skipped):
        results.skipped[case.name] = outcome.why
        return f"skipped: {outcome.why}"
    if isinstance(outcome, Failed):
        results.failed[case.name] = outcome.why
        return f"FAILED: {outcome.why}"
    try:
        figures = case.read(outcome)
    except KeyError as error:
        return _record(results, run, case, Failed(f"its output has no counter {error}"))
    except ArithmeticError as error:
        return _record(results, run, case, Failed(f"its output gives no figure: {error}"))
    results.entries[case.name] = Entry(run, figures)
    text = "  ".join(f"{name} {notation.number(value)}" for name, value in figures.items())
    return f"{text}  against {case.peer_label}" if case.peer else text
