"""Times large linear programs on a GPU against other solvers, and prints Markdown tables.

  proofs    Default options, against the faster of HiGHS's two methods on one thread.
  points    A tolerance of 1e-4 and of 1e-8, against the programs of cuPDLPx and HPR-LP.
  methods   Default options, against each of our methods alone.
  dense     A dense model of each given number of rows, against the simplex method.
  simplex   The simplex method alone, against HiGHS's dual simplex.

A model is an MPS file that every peer can read. No time includes reading it, or starting CUDA.
"""

import argparse
import math
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

import pivotry
from pivotry import lp

Row = list[float]
METHODS = "simplex", "pdhg", "barrier"


def ours(model: lp.Model, limit: float, **options: Any) -> tuple[float, lp.Solution]:
    start = time.perf_counter()
    solution = lp.solve(model, time_limit=limit, **options)
    seconds = time.perf_counter() - start
    return seconds if solution.status in ("optimal", "approximate") else math.inf, solution


def read(path: Path) -> lp.Model:
    return pivotry.io.read_lp(path, relax=True)


def highs(path: Path, solver: str, limit: float) -> tuple[float, float]:
    """Its seconds and its objective."""
    import highspy

    peer = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "solve_relaxation": True}
    for name, value in (options | {"solver": solver, "time_limit": limit}).items():
        peer.setOptionValue(name, value)
    peer.readModel(str(path))
    start = time.perf_counter()
    peer.run()
    seconds = time.perf_counter() - start
    is_solved = peer.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return (seconds, peer.getInfo().objective_function_value) if is_solved else (math.inf, math.nan)


def faster_highs(path: Path, limit: float) -> tuple[float, float]:
    interior = highs(path, "ipm", limit)
    return min(interior, highs(path, "simplex", min(limit, interior[0])))


def reported_seconds(command: Sequence[object], *patterns: str) -> float:
    """The sum of the times that a peer prints, if it says that it has converged."""
    text = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout
    if not re.search(r"Status\s*: OPTIMAL", text):
        return math.inf
    return sum(float(time) for pattern in patterns for time in re.findall(pattern, text)[-1:])


def cupdlpx(program: Path, path: Path, tolerance: float, limit: float) -> float:
    with tempfile.TemporaryDirectory() as folder:
        limits = "--time_limit", limit, "--eps_opt", tolerance, "--eps_feas", tolerance
        patterns = r"Presolve time +: (\S+)", r"Solve time +: (\S+)"
        return reported_seconds([program, *limits, path, folder], *patterns)


def hprlp(program: Path, path: Path, tolerance: float, limit: float) -> float:
    command = [program, "-i", path, "--tol", tolerance, "--time-limit", limit]
    return reported_seconds(command, r"presolve time: (\S+)", r"\nTime: (\S+)")


def print_table(
    headings: Sequence[str],
    paths: Sequence[Path],
    row_of: Callable[[Path], Row],
    limit: float,
    shift: float = 0,
    unfinished: str = "",
) -> None:
    """In the mean, a run that did not finish counts as the limit."""

    def show(name: str, row: Row) -> None:
        cells = [f"{cell:.3g}" if cell < limit else unfinished or f"Over {limit:g}" for cell in row]
        print("|", " | ".join([name, *cells]), "|", flush=True)

    print("| Model |", " | ".join(headings), "|\n| --- |" + " ---: |" * len(headings))
    rows = []
    for path in paths:
        rows.append(row_of(path))
        show(f"`{path.name.partition('.')[0]}`", rows[-1])
    columns = ([min(cell, limit) + shift for cell in column] for column in zip(*rows, strict=True))
    show("Mean", [statistics.geometric_mean(column) - shift for column in columns])


def against_highs(
    paths: Sequence[Path],
    limit: float,
    peer: Callable[[Path], tuple[float, float]] | None,
    **options: Any,
) -> None:
    with ProcessPoolExecutor(len(paths), get_context("spawn")) as pool:
        peers = dict(zip(paths, pool.map(peer, paths), strict=True)) if peer else {}

    def row_of(path: Path) -> Row:
        seconds, solution = ours(read(path), limit, **options)
        if path not in peers:
            return [seconds]
        theirs, objective = peers[path]
        if solution.status == "optimal" and abs(solution.objective / objective - 1) > 1e-6:
            sys.exit(f"the optima of {path} differ: {solution.objective} and {objective}")
        return [seconds, theirs]

    print_table(["Pivotry", "HiGHS"][: 1 + bool(peer)], paths, row_of, limit)


def against_points(options: argparse.Namespace) -> None:
    peers = [("cuPDLPx", cupdlpx, options.cupdlpx), ("HPR-LP", hprlp, options.hprlp)]
    peers = [peer for peer in peers if peer[2] is not None]
    tolerances = 1e-4, 1e-8

    def row_of(path: Path) -> Row:
        model, row = read(path), []
        for tolerance in tolerances:
            row.append(ours(model, options.limit, tolerance=tolerance, device="cuda")[0])
            row += [run(program, path, tolerance, options.limit) for _, run, program in peers]
        return row

    names = ["Pivotry", *(peer[0] for peer in peers)]
    headings = [f"{name}, {tolerance:.0e}" for tolerance in tolerances for name in names]
    print_table(headings, options.models, row_of, options.limit, shift=0.1)


def against_methods(paths: Sequence[Path], limit: float) -> None:
    """A method alone is stopped once it has taken longer than the automatic choice."""

    def row_of(path: Path) -> Row:
        model = read(path)
        chosen = ours(model, limit, device="cuda")[0]
        alone = [ours(model, min(limit, chosen), device="cuda", method=name)[0] for name in METHODS]
        return [chosen, *alone]

    print_table(["auto", *METHODS], paths, row_of, limit, unfinished="Slower")


def dense_model(rows: int) -> lp.Model:
    """With twice as many columns, and an optimum at which half of the rows are tight."""
    rng = np.random.default_rng(rows)
    a = rng.uniform(-1, 1, (rows, 2 * rows))
    of_columns, of_rows = rng.uniform(0.1, 1, 2 * rows), rng.uniform(0.1, 1, rows)
    is_basic, is_tight = np.arange(2 * rows) % 4 == 0, np.arange(rows) % 2 == 0
    costs = (of_rows * is_tight) @ a - of_columns * ~is_basic
    limits = a @ (of_columns * is_basic) + of_rows * ~is_tight
    return lp.Model(costs, a, row_upper=limits, maximize=True)


def against_dense_simplex(sizes: Sequence[Path], limit: float) -> None:
    def row_of(size: Path) -> Row:
        model = dense_model(int(size.name))
        return [ours(model, limit, device="cuda", method=name)[0] for name in ("auto", "simplex")]

    print_table(["auto", "simplex"], sizes, row_of, limit)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=["proofs", "points", "methods", "dense", "simplex"])
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--limit", type=float, default=120, help="seconds for each run")
    parser.add_argument("--alone", action="store_true", help="leave HiGHS out")
    parser.add_argument("--cpu", action="store_true", help="find the proofs without a GPU")
    parser.add_argument("--cupdlpx", type=Path, metavar="PROGRAM")
    parser.add_argument("--hprlp", type=Path, metavar="PROGRAM")
    options = parser.parse_args()
    paths, limit = options.models, options.limit
    if options.part == "simplex":
        peer = None if options.alone else partial(highs, solver="simplex", limit=limit)
        against_highs(paths, limit, peer, method="simplex")
        return

    warm_up = lp.Model([-1] * 200, [[1 + i * j % 7 for j in range(200)] for i in range(200)])
    warm_up.row_upper = 1
    device = "cpu" if options.cpu else "cuda"
    lp.solve(warm_up, method="pdhg", device=device)
    lp.solve(warm_up, method="barrier", device=device)
    if options.part == "points":
        against_points(options)
    elif options.part == "methods":
        against_methods(paths, limit)
    elif options.part == "dense":
        against_dense_simplex(paths, limit)
    else:
        peer = None if options.alone else partial(faster_highs, limit=limit)
        against_highs(paths, limit, peer, device=device)


if __name__ == "__main__":
    main()
