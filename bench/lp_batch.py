"""Times lp.solve_batch, with its proofs, and prints a Markdown table.

The peers are a loop over SciPy's linprog, timed on some of the items, and with --gpu our own batch
on the CPU's threads.
"""

import argparse
import dataclasses
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize

from pivotry import lp


def dense(count: int, rows: int, columns: int) -> lp.Model:
    """Entries of either sign, and an optimum at which half of the rows are tight."""
    rng = np.random.default_rng(rows)
    a = rng.uniform(-1, 1, (count, rows, columns))
    of_columns, of_rows = rng.uniform(0.1, 1, (count, columns)), rng.uniform(0.1, 1, (count, rows))
    tight = min(rows, columns) // 2
    is_basic, is_tight = np.arange(columns) < tight, np.arange(rows) < tight
    costs = np.einsum("ki,kij->kj", of_rows * is_tight, a) - of_columns * ~is_basic
    limits = np.einsum("kij,kj->ki", a, of_columns * is_basic) + of_rows * ~is_tight
    return lp.Model(-costs, a, row_upper=limits)


def packing(count: int, rows: int, columns: int) -> lp.Model:
    """Positive entries, so that zero is feasible."""
    rng = np.random.default_rng(rows)
    costs, limits = rng.uniform(0.5, 1, (count, columns)), rng.uniform(0.5, 1, (count, rows))
    return lp.Model(-costs, rng.random((count, rows, columns)), row_upper=limits)


def efficiency(count: int, rows: int, columns: int) -> lp.Model:
    """Data envelopment analysis of each unit against the others, which is degenerate."""
    rng = np.random.default_rng(rows)
    signs = np.where(np.arange(rows) < rows // 2, 1, -1)
    units = signs[:, None] * rng.uniform(10, 100, (rows, columns - 1)).round(1)
    own = units.T[np.arange(count) % (columns - 1)]
    a = np.concatenate([-np.maximum(own, 0)[..., None], np.tile(units, (count, 1, 1))], axis=2)
    return lp.Model(np.tile(np.eye(1, columns), (count, 1)), a, row_upper=np.minimum(own, 0))


CASES = [
    (dense, 100_000, 32, 64),
    (packing, 100_000, 32, 64),
    (dense, 10_000, 128, 256),
    (packing, 10_000, 128, 256),
    (dense, 1_000_000, 6, 10),
    (dense, 20_000, 200, 20),
    (dense, 1000, 300, 600),
    (efficiency, 10_000, 8, 1000),
]


def timed(call: Callable[[], lp.BatchSolution]) -> tuple[float, lp.BatchSolution]:
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 0.5 and len(times) < 5):
        start = time.perf_counter()
        found = call()
        times.append(time.perf_counter() - start)
    assert (found.status == "optimal").all()
    return min(times), found


def loop_seconds(model: lp.Model, found: lp.BatchSolution) -> float:
    start, done = time.perf_counter(), 0
    while done < len(found) and time.perf_counter() - start < 0.5:
        peer = optimize.linprog(model.costs[done], model.matrix[done], model.row_upper[done])
        np.testing.assert_allclose(found.objective[done], peer.fun, rtol=1e-7, atol=1e-9)
        done += 1
    return (time.perf_counter() - start) / done * len(found)


def gpu_seconds(model: lp.Model, on_cpu: lp.BatchSolution) -> list[float]:
    import cupy

    lp.solve_batch(model, device="cuda")
    from_host, found = timed(lambda: lp.solve_batch(model, device="cuda"))
    np.testing.assert_allclose(found.objective, on_cpu.objective, rtol=1e-12, atol=1e-12)
    moved: dict[str, Any] = {
        name: cupy.asarray(getattr(model, name)) for name in ("costs", "matrix", "row_upper")
    }
    there = dataclasses.replace(model, **moved)
    return [from_host, timed(lambda: lp.solve_batch(there))[0]]


def compare(name: str, model: lp.Model, on_gpu: bool) -> None:
    on_cpu, found = timed(lambda: lp.solve_batch(model))
    times = [loop_seconds(model, found), on_cpu, *(gpu_seconds(model, found) if on_gpu else ())]
    cells = [f"{found.iterations.mean():.0f}", str(found.solved_singly)]
    print(
        "|", " | ".join([name, *cells, *(f"{1e3 * each:,.1f}" for each in times)]), "|", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--share", type=float, default=1, help="of each batch")
    parser.add_argument("--first", type=int, default=len(CASES), help="cases to run")
    options = parser.parse_args()
    headings = ["Iterations", "Left", "SciPy, ms", "CPU"] + [
        "GPU, NumPy",
        "GPU, CuPy",
    ] * options.gpu
    print("| Batch |", " | ".join(headings), "|\n| --- |" + " ---: |" * len(headings))
    for make, whole, rows, columns in CASES[: options.first]:
        count = max(1, round(whole * options.share))
        name = f"{count:,} of {rows} × {columns}, {make.__name__}"
        compare(name, make(count, rows, columns), options.gpu)


if __name__ == "__main__":
    main()
