"""Measures `pivotry nullspace` under mpirun, for the benchmarks, which start this script.

Standard input is the matrix, in CADO-NFS's format. The run is stopped some seconds after its first
checkpoint. The output is the seconds of an iteration, the bytes that a rank receives in one, and
the largest peak of any rank's resident bytes, which covers reading, preparing and saving.
"""

import argparse
import contextlib
import ctypes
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
PR_SET_CHILD_SUBREAPER = 36


def peak_bytes_of_ranks() -> int:
    """A process counts once it has been waited for, which a job that aborts leaves to this one."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranks")
    parser.add_argument("command")
    parser.add_argument("options", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()

    cores_each = len(os.sched_getaffinity(0)) // int(arguments.ranks)
    call = ["mpirun", "-n", arguments.ranks, "--allow-run-as-root", "--use-hwthread-cpus"]
    call += ["--map-by", f"slot:pe={cores_each}"]
    call += ["sh", "-c", NOTE_PROCESS, arguments.command, "nullspace"]
    call += ["a.sparse.bin", "--checkpoint", "c", "--checkpoint-interval", str(2 * SECONDS)]
    call += ["--json", *arguments.options]
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        sys.exit("cannot adopt the ranks, so their memory cannot be measured")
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
    print(report["seconds_per_iteration"], report["bytes_per_iteration"], peak_bytes_of_ranks())


if __name__ == "__main__":
    main()
