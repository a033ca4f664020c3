"""The machine that measures: its programs, and a description of its hardware and software."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from report.results import ReportError, Run

SCRIPTS = Path(__file__).resolve().parents[1]
ROOT = SCRIPTS.parent

_PRINT_PEERS = """
from importlib import metadata
for name in "NumPy", "SciPy", "highspy", "torch":
    try:
        print(name, metadata.version(name))
    except metadata.PackageNotFoundError:
        pass
"""


@dataclass(frozen=True)
class Host:
    # Laid out as a build folder.
    binaries: Path

    @property
    def command(self) -> Path:
        return self.binaries / "pivotry"

    @property
    def bench(self) -> Path:
        return self.binaries / "bench" / "pivotry_bench"

    @property
    def python(self) -> str:
        return os.environ.get("PIVOTRY_PYTHON", "python3")

    @property
    def data(self) -> Path:
        return Path(os.environ.get("PIVOTRY_TEST_DATA", ROOT.parent / "shared" / "data"))

    def call(self, words: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
        # The binaries may have been built in another checkout, where they would look for these.
        folders = {"PIVOTRY_BENCH_SCRIPTS": str(SCRIPTS), "PIVOTRY_TEST_DATA": str(self.data)}
        try:
            return subprocess.run(
                words,
                env=os.environ | folders,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise ReportError(f"cannot start {words[0]}: {error.strerror}") from error

    def output(self, words: Sequence[str | Path]) -> str:
        done = self.call(words)
        if done.returncode != 0:
            raise ReportError(describe_ending(done))
        return done.stdout

    def describe(self) -> Run:
        info = json.loads(self.output([self.command, "info", "--json"]))
        cpu, *gpus = info["devices"]
        software = [f"CUDA {info['cuda_version']}"] if gpus else []
        software.append(info["blas"]["name"])
        software += self.output([self.python, "-c", _PRINT_PEERS]).splitlines()
        return Run(
            gpu=gpus[0]["name"] if gpus else None,
            cpu=f"{_processor()}, {cpu['threads']} threads, {info['vector_instructions']}",
            software=", ".join(software),
            date=date.today().isoformat(),
        )


def describe_ending(done: subprocess.CompletedProcess[str]) -> str:
    code = done.returncode
    ending = f"was killed by signal {-code}" if code < 0 else f"exited with {code}"
    last_line = done.stderr.strip().splitlines()[-1:]
    return ": ".join([f"{Path(done.args[0]).name} {ending}", *last_line])


def _processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return " ".join(line.partition(":")[2].split())
    return os.uname().machine
