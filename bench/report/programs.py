"""Runs each kind of program, and takes a case's counters from its output."""

import json
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from report.case import Counters, WholeNullspace
from report.host import SCRIPTS, Host, describe_ending


@dataclass(frozen=True)
class Failed:
    why: str


@dataclass(frozen=True)
class Skipped:
    why: str


Outcome = Counters | Failed | Skipped

_NULL_VECTORS = 64
# Google Benchmark adds this, and more, to a case's name.
_AFTER_NAME = "/iterations:"


def run_bench(host: Host, names: Sequence[str]) -> dict[str, Outcome]:
    choices = "|".join(name.replace(".", "[.]") for name in names)
    done = host.call(
        [host.bench, f"--benchmark_filter=^({choices}){_AFTER_NAME}", "--benchmark_format=json"]
    )
    if done.returncode != 0:
        return dict.fromkeys(names, Failed(describe_ending(done)))
    try:
        records = json.loads(done.stdout)["benchmarks"] if done.stdout.strip() else []
    except ValueError:
        return dict.fromkeys(names, Failed("pivotry_bench's output is not JSON"))
    found: dict[str, Outcome] = {}
    for record in records:
        name = record["name"].partition(_AFTER_NAME)[0]
        found[name] = _trouble(record["error_message"]) if "error_message" in record else record
    return {name: found.get(name, Failed("pivotry_bench has no such case")) for name in names}


def _trouble(message: str) -> Failed | Skipped:
    if message.startswith("skipped: ") or "is missing; set PIVOTRY_TEST_DATA" in message:
        return Skipped(message.removeprefix("skipped: "))
    return Failed(message)


def run_python_bench(host: Host, names: Sequence[str]) -> dict[str, Outcome]:
    own_names = {name: name.removeprefix("python/") for name in names}
    # It takes the cases that contain every word, so several can be chosen only by their device.
    first = own_names[names[0]]
    word = first if len(names) == 1 else first.partition("/")[0]
    done = host.call([host.python, SCRIPTS / "python_bench.py", word])
    rows = {name: rest for name, *rest in map(str.split, filter(None, done.stdout.splitlines()))}

    def outcome(name: str) -> Outcome:
        match rows.get(name):
            case ["skipped:", *why]:
                return Skipped(" ".join(why))
            case [ours_us, peer_us, _]:
                ours, peer = float(ours_us) / 1000, float(peer_us) / 1000
                return {"ours_ms": ours, "peer_ms": peer, "speedup": peer / ours}
        if missing := re.search(r"No module named '(.+)'", done.stderr):
            return Skipped(f"{host.python} lacks {missing[1]}")
        return Failed(
            describe_ending(done) if done.returncode else "python_bench.py has no such case"
        )

    return {name: outcome(own) for name, own in own_names.items()}


def run_nullspace(host: Host, job: WholeNullspace) -> Outcome:
    matrix = host.data / job.matrix
    if not matrix.exists():
        return Skipped(f"{matrix} is missing; set PIVOTRY_TEST_DATA")
    with tempfile.TemporaryDirectory() as folder:
        options = ["--method", job.method, "--device", "cuda", "--json"]
        start = time.perf_counter()
        done = host.call([host.command, "nullspace", matrix, "-o", Path(folder, "a.dep"), *options])
        milliseconds = 1000 * (time.perf_counter() - start)
    if done.returncode != 0:
        return Failed(describe_ending(done))
    if (count := json.loads(done.stdout)["dependencies"]) != _NULL_VECTORS:
        return Failed(f"only {count} vectors")
    return {
        "ours_ms": milliseconds,
        "quoted_peer_ms": job.quoted_peer_ms,
        "speedup": job.quoted_peer_ms / milliseconds,
    }
