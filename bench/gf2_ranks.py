"""Measures `pivotry nullspace` under mpirun, for the benchmarks, which start this script.

Standard input is the matrix, in CADO-NFS's format. The run is stopped some seconds after its first
checkpoint. The output is the seconds of an iteration, the bytes that a rank receives in one, and
the largest peak of any rank's resident bytes, which covers reading, preparing and saving.
"""

import argparse
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SECONDS = 4
NOTE_PROCESS = 'echo $$ > "pid.$OMPI_COMM_WORLD_RANK" && exec "$0" "$@"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranks")
    parser.add_argument("command")
    parser.add_argument("options", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()

    call = ["mpirun", "-n", arguments.ranks, "--allow-run-as-root", "--bind-to", "none"]
    call += ["--use-hwthread-cpus", "sh", "-c", NOTE_PROCESS, arguments.command, "nullspace"]
    call += ["a.sparse.bin", "--checkpoint", "c", "--checkpoint-interval", str(2 * SECONDS)]
    call += ["--json", *arguments.options]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "a.sparse.bin").open("wb") as matrix:
            shutil.copyfileobj(sys.stdin.buffer, matrix)
        job = subprocess.Popen(call, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        while job.poll() is None and not (folder / "c").exists():
            time.sleep(0.1)
        try:
            output, errors = job.communicate(timeout=SECONDS)
        except subprocess.TimeoutExpired:
            os.kill(int((folder / "pid.0").read_text()), signal.SIGTERM)
            output, errors = job.communicate()

    report = json.loads(output or "{}")
    if "seconds_per_iteration" not in report:
        sys.exit((output + errors).decode())
    kibibytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(report["seconds_per_iteration"], report["bytes_per_iteration"], 1024 * kibibytes)


if __name__ == "__main__":
    main()
