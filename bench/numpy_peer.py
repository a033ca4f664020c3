"""Times NumPy on a batch of small matrices for the benchmarks, which start this script.

Standard input holds the matrices, row by row. The output is binary: a double with the seconds that
NumPy's call took after one warm-up, and then its answers.
"""

import argparse
import sys
import time

EXIT_NO_NUMPY = 77

try:
    import numpy as np
except ImportError:
    sys.exit(EXIT_NO_NUMPY)

DTYPES = {"f32": "float32", "f64": "float64", "c64": "complex64", "c128": "complex128"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("function", choices=["det", "inv"])
    parser.add_argument("dtype", choices=DTYPES)
    parser.add_argument("order", type=int)
    arguments = parser.parse_args()

    n = arguments.order
    entries = np.frombuffer(sys.stdin.buffer.read(), DTYPES[arguments.dtype])
    batch = entries.reshape(-1, n, n).copy()  # In memory that NumPy has allocated and aligned.
    function = getattr(np.linalg, arguments.function)

    function(batch)
    start = time.perf_counter()
    answers = function(batch)
    seconds = time.perf_counter() - start

    sys.stdout.buffer.write(np.float64(seconds).tobytes() + answers.tobytes())


if __name__ == "__main__":
    main()
