"""Measures `pivotry lp` on one thread, for the benchmarks, which start this script.

The output is the peak resident bytes, the solver's seconds and the objective. Linux starts a
child's peak at its parent's, so the parent is this small process and not the benchmarks' large one.
"""

import argparse
import json
import resource
import subprocess


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command")
    parser.add_argument("model")
    arguments = parser.parse_args()

    call = [arguments.command, "lp", arguments.model, "--threads", "1", "--json", "--quiet"]
    report = json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout)
    kibibytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(1024 * kibibytes, report["seconds"], report["objective"])


if __name__ == "__main__":
    main()
