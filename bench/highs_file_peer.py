"""Times HiGHS's dual simplex on a model's file, for the benchmarks, which start this script.

It has one thread, and its default presolve and tolerances. Only its own run() is timed. The output
is the milliseconds, the iterations and the objective.
"""

import argparse
import sys
import time
from typing import NamedTuple

EXIT_NO_HIGHSPY = 77
SERIAL_DUAL_SIMPLEX = 1

try:
    import highspy
except ImportError:
    sys.exit(EXIT_NO_HIGHSPY)


class Run(NamedTuple):
    milliseconds: float
    iterations: int
    objective: float


def new_solver() -> highspy.Highs:
    solver = highspy.Highs()
    options = {
        "output_flag": False,
        "threads": 1,
        "solver": "simplex",
        "simplex_strategy": SERIAL_DUAL_SIMPLEX,
    }
    for name, value in options.items():
        if solver.setOptionValue(name, value) != highspy.HighsStatus.kOk:
            sys.exit(f"HiGHS refused the option {name}")
    return solver


def read(path: str) -> highspy.HighsLp:
    reader = new_solver()
    if reader.readModel(path) == highspy.HighsStatus.kError:
        sys.exit(f"HiGHS could not read {path}")
    model: highspy.HighsLp = reader.getLp()
    return model


def solve(model: highspy.HighsLp) -> Run:
    solver = new_solver()  # A used one would start from its last basis.
    solver.passModel(model)
    start = time.perf_counter()
    solver.run()
    seconds = time.perf_counter() - start
    if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
        sys.exit(f"HiGHS's status is {solver.modelStatusToString(status)}")
    info = solver.getInfo()
    return Run(1000 * seconds, info.simplex_iteration_count, info.objective_function_value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("runs", type=int, help="to take the median of, after a warm-up")
    parser.add_argument("long", type=float, help="milliseconds beyond which the first run stands")
    arguments = parser.parse_args()

    model = read(arguments.path)
    run = solve(model)
    if run.milliseconds <= arguments.long:
        run = sorted(solve(model) for _ in range(arguments.runs))[arguments.runs // 2]
    print(*run)


if __name__ == "__main__":
    main()
