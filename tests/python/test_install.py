"""Installs the package in clean environments, as a user would."""

import json
import lzma
import os
import shutil
import subprocess
import sys

import pytest

import pivotry

WHEEL = os.environ.get("PIVOTRY_TEST_WHEEL")
# Further interpreters for a portable wheel, separated by colons.
PYTHONS = os.environ.get("PIVOTRY_TEST_PYTHONS", "").split(os.pathsep)
ANSWERS = "inverse: True\ndeterminants: True\nlongest path: 99.0\nsquare: 900\noptimum: -9.0\n"
BUNDLED = ("libfmt", "libhwy", "libgomp", "libmetis", "libmpfr", "libarchive", "libicu")
CALL_ONCE = """#include <mutex>
std::once_flag flag;
const int done = (std::call_once(flag, [] {}), 1);
"""
USER_PROGRAM = """#include <pivotry/tiny.hpp>
int main() {
  const double a[2][2] = {{4, 7}, {2, 6}};
  return pivotry::tiny::determinant(a) != 10;
}"""


@pytest.mark.skipif(not WHEEL, reason="PIVOTRY_TEST_WHEEL is not set")
@pytest.mark.parametrize(
    ("source", "python"),
    [
        pytest.param("wheel", sys.executable, id="wheel"),
        pytest.param("git", sys.executable, id="git"),
        *[("wheel", python) for python in PYTHONS if python],
    ],
)
def test_a_clean_install_runs_every_job_and_the_command(source, python, tmp_path, examples):
    if source == "git" and not (examples.parent / ".git").exists():
        pytest.skip("not a git checkout")
    # With pip's clone under ccache's base, it finds the objects of the checkout's own build.
    environment = os.environ | {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path)}
    environment.pop("PYTHONPATH", None)
    programs = tmp_path / "env" / "bin"

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(python, "-m", "venv", "env")
    package = f"{WHEEL}[cuda]" if pivotry.cuda_device_count() else WHEEL
    repository = f"git+{examples.parent.as_uri()}"
    run(programs / "pip", "install", "--no-compile", package if source == "wheel" else repository)

    assert run(programs / "python", examples / "five_jobs.py") == ANSWERS
    report = run(programs / "pivotry", "lp", examples / "bakery.lp", "--json")
    assert json.loads(report)["status"] == "optimal"

    # The portable wheel holds only a part of libarchive and of ICU.
    (tmp_path / "roads.csv.xz").write_bytes(lzma.compress("東京,大阪,5\n".encode("shift_jis")))
    route = ["--encoding", "shift_jis", "--from", "東京", "--to", "大阪"]
    assert "大阪" in run(programs / "pivotry", "paths", "roads.csv.xz", *route)

    (tmp_path / "user.cpp").write_text(USER_PROGRAM)
    include = run(programs / "python", "-c", "import pivotry; print(pivotry.get_include(), end='')")
    run("c++", "-std=c++17", "-I", include, "user.cpp", "-o", "user")
    run("./user")

    # As PyTorch and JAX do, this uses libstdc++'s thread-local variables first.
    (tmp_path / "once.cpp").write_text(CALL_ONCE)
    run("c++", "-shared", "-fPIC", "once.cpp", "-o", "once.so")
    run(programs / "python", "-c", "import ctypes; ctypes.CDLL('./once.so'); import pivotry")

    # The BLAS comes from the environment, and with a portable wheel so do the other libraries.
    names = ["openblas", *(BUNDLED if source == "wheel" and "manylinux" in WHEEL else ())]
    listing = "import pivotry; print(open('/proc/self/maps').read())"
    loaded = [word for word in run(programs / "python", "-c", listing).split() if "/" in word]
    for name in names:
        assert all(path.startswith(str(tmp_path)) for path in loaded if name in path)
    shutil.rmtree(tmp_path / "env")


def test_an_old_global_openmp_is_passed_over(tmp_path):
    """PyTorch 2.5 loads one, and a forked child would wait for ever for its threads."""
    library = tmp_path / "libold.so"
    source = 'extern "C" void GOMP_parallel() { __builtin_trap(); }'
    command = ["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", library]
    subprocess.run(command, input=source, text=True, check=True)
    program = (
        f"import ctypes, os; ctypes.CDLL({str(library)!r}, os.RTLD_GLOBAL)\n"
        "import numpy, pivotry\n"
        "print(pivotry.shortest_paths(numpy.ones((300, 300))).max())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "1.0\n"), done.stderr
