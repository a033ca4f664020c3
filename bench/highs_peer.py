"""Times HiGHS, through SciPy's linprog, for the benchmarks, which start this script.

It maximises c·x subject to A·x ≤ b and x ≥ 0. Standard input holds the doubles of A, row by row,
then of b and of c. The output is the seconds that the call took, then "optimal" and the objective,
or "limit" if the time ran out.
"""

import argparse
import sys
import time

EXIT_NO_SCIPY = 77
LINPROG_LIMIT_REACHED = 1

try:
    import numpy as np
    from scipy.optimize import linprog
    from scipy.sparse import csc_matrix
except ImportError:
    sys.exit(EXIT_NO_SCIPY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=["highs-ds", "highs-ipm"])
    parser.add_argument("rows", type=int)
    parser.add_argument("columns", type=int)
    parser.add_argument("time_limit", type=float, help="in seconds")
    arguments = parser.parse_args()

    m, n = arguments.rows, arguments.columns
    entries, b, c = np.split(np.frombuffer(sys.stdin.buffer.read()), [m * n, m * n + m])
    a = csc_matrix(entries.reshape(m, n))  # HiGHS's own layout, made before the clock starts.
    options = {"time_limit": arguments.time_limit}

    start = time.perf_counter()
    answer = linprog(-c, A_ub=a, b_ub=b, method=arguments.method, options=options)
    seconds = time.perf_counter() - start

    if answer.success:
        print(seconds, "optimal", -float(answer.fun))
    elif answer.status == LINPROG_LIMIT_REACHED:
        print(seconds, "limit")
    else:
        sys.exit(answer.message)


if __name__ == "__main__":
    main()
