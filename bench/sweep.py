"""Times the dense calls at every order, count and type, and draws a heat map.

The peer is NumPy, with as many threads as OMP_NUM_THREADS gives both sides. With --gpu it is the
faster of PyTorch and CuPy, and each call is waited for. Calls have their default arguments, but
that cholesky is asked for the peers' triangle.
"""

import argparse
import itertools
import math
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.linalg import LinAlgWarning

import pivotry
from sweep_gpu import gpu_speedup

FUNCTIONS = ("inv", "solve", "slogdet", "cholesky")
TYPES = {"f32": np.float32, "f64": np.float64, "c64": np.complex64, "c128": np.complex128}
ORDERS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
COUNTS = {"1": 1, "100": 100, "full": sys.maxsize}
Speedups = dict[str, list[float]]


def arguments_for(function: str, dtype: Any, order: int, count: int) -> tuple[Any, ...]:
    rng = np.random.default_rng(order)
    shape = (order, order) if count == 1 else (count, order, order)
    a = rng.normal(size=shape).astype(dtype)
    if a.dtype.kind == "c":
        a.imag = rng.normal(size=shape)
    if function == "cholesky":
        return (a + a.conj().swapaxes(-1, -2) + 9 * (1 + order**0.5) * np.eye(order, dtype=dtype),)
    return (a, rng.normal(size=(*shape[:-1], 1)).astype(dtype)) if function == "solve" else (a,)


def least_seconds(call: Callable[[], Any]) -> float:
    """That of a call, in as many rounds as fit in 5 ms."""
    start, calls, least = time.perf_counter(), 1, math.inf
    while (before := time.perf_counter()) - start < 0.005 or least == math.inf:
        for _ in range(calls):
            call()
        least = min(least, (time.perf_counter() - before) / calls)
        calls = max(1, int(2e-4 / least))
    return least


def wait_for_idle_threads() -> None:
    """The other side's may still be spinning, which shows only at a tick of the scheduler."""
    while len(os.listdir("/proc/self/task")) > 1:
        before = time.process_time()
        time.sleep(0.012)
        if time.process_time() - before < 0.001:
            return


def cpu_speedup(function: str, dtype: Any, order: int, count: int) -> float:
    arguments = arguments_for(function, dtype, order, count)
    calls = [partial(getattr(library, function), *arguments) for library in (pivotry, np.linalg)]
    if function == "cholesky":
        calls[0] = partial(calls[0], lower=True)
    times: tuple[list[float], list[float]] = [], []
    answers = []
    for call, seconds in zip(calls, times, strict=True):
        wait_for_idle_threads()
        start = time.perf_counter()
        answers.append(call())
        seconds.append(time.perf_counter() - start)
    answer, expected = (
        np.asarray(found[1] if function == "slogdet" else found) for found in answers
    )
    step = max(1, count // 1000)
    if count > 1:
        answer, expected = answer[::step], expected[::step]
    if not abs(answer - expected).max() <= 1e-5 * (1 + abs(expected).max()):
        sys.exit(f"the answers of {function} differ for the shape {arguments[0].shape}")
    for _ in range(3 if max(times[0] + times[1]) < 0.1 else 0):
        for call, seconds in zip(calls, times, strict=True):
            wait_for_idle_threads()
            seconds.append(least_seconds(call))
    return min(times[1]) / min(times[0])


def row_of(
    speedup: Callable[[int, int], float], entry_bytes: int, count: int, most_bytes: float
) -> list[float]:
    return [speedup(n, min(count, max(1, int(most_bytes / n**2 / entry_bytes)))) for n in ORDERS]


def summary_of(speedups: Speedups) -> str:
    cells = list(itertools.chain(*speedups.values()))
    losses = sum(cell < 1 for cell in cells)
    mean = statistics.geometric_mean(cells)
    return f"geometric mean {mean:.2f}, worst {min(cells):.2f}, {losses} losses in {len(cells)}"


def heat_map(speedups: Speedups) -> str:
    left, top, width, height = 130, 44, 38, 17
    size = f'viewBox="0 0 {left + width * len(ORDERS)} {top + height * len(speedups)}"'
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} width="860" font-size="11" role="img" '
        'font-family="Helvetica, Arial, sans-serif" fill="#757d87" text-anchor="middle">',
        f'<text x="0" y="14" text-anchor="start">Speed-up by order: {summary_of(speedups)}</text>',
    ]
    for column, order in enumerate(ORDERS):
        shapes.append(f'<text x="{left + width * (column + 0.5)}" y="{top - 6}">{order}</text>')
    for row, (label, cells) in enumerate(speedups.items()):
        y = top + height * row
        shapes.append(f'<text x="0" y="{y + 12}" text-anchor="start">{label}</text>')
        for column, cell in enumerate(cells):
            x, depth = left + width * column, min(1, abs(math.log2(cell)) / (3 if cell > 1 else 1))
            colour = f"hsl({212 if cell > 1 else 17} 75% {98 - 38 * depth:.0f}%)"
            shapes.append(
                f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'
                f'<text x="{x + width / 2}" y="{y + 12}" fill="#111">{cell:.2g}</text>'
            )
    return "\n".join([*shapes, "</svg>\n"])


def main(words: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=512, help="the most that a stack takes")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="for the heat map, as SVG")
    parser.add_argument("--gpu", action="store_true", help="time tensors on a GPU")
    options = parser.parse_args(words)
    # A large random stack in single precision has a few matrices that are singular to it.
    warnings.simplefilter("ignore", LinAlgWarning)
    print(" " * 20 + "".join(f"{order:6}" for order in ORDERS))
    speedups: Speedups = {}
    for function, kind, count in itertools.product(FUNCTIONS, TYPES, COUNTS):
        label = f"{function}, {kind}, {count}"
        speedup = partial(gpu_speedup if options.gpu else cpu_speedup, function, TYPES[kind])
        entry_bytes = np.dtype(TYPES[kind]).itemsize
        speedups[label] = row_of(speedup, entry_bytes, COUNTS[count], options.megabytes * 1e6)
        print(f"{label:20}" + "".join(f"{cell:6.2f}" for cell in speedups[label]), flush=True)
    print(summary_of(speedups))
    if options.plot:
        options.plot.write_text(heat_map(speedups), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
