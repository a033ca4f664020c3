"""The installed package as a whole: its examples, its command and its libraries."""

import doctest
import importlib
import importlib.metadata
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pivotry

PACKAGE = Path(pivotry.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    for path in PACKAGE.rglob("*.py")
]


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_docstring_examples(monkeypatch, examples):
    monkeypatch.chdir(examples.parent)
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/elimination.md"])
def test_the_manuals_examples(monkeypatch, examples, page):
    monkeypatch.chdir(examples.parent)
    blocks = re.findall(r"```python\n(.*?)```", Path(page).read_text("utf-8"), re.DOTALL)
    assert blocks
    names = {}
    for block in blocks:
        if "cuda" not in block or pivotry.cuda_device_count():
            exec(block, names)


def test_the_stub_lists_what_the_module_has():
    stub = Path(pivotry.__file__).with_name("_native.pyi").read_text()
    declared = set(re.findall(r"^(?:def |class )?([A-Za-z]\w*)[(:]", stub, re.MULTILINE))
    assert declared == {name for name in dir(pivotry._native) if not name.startswith("_")}
    assert pivotry.__version__ == importlib.metadata.version("pivotry")


def test_the_command(examples):
    device = "cuda" if pivotry.cuda_device_count() else "cpu"
    run = python("-m", "pivotry", "inv", examples / "matrix.mtx", "--json", "--device", device)
    assert (run.returncode, json.loads(run.stdout)["status"]) == (0, "ok")
    assert python("-m", "pivotry", "inv", examples / "missing").returncode == 2


def test_importing_is_light_and_keeps_the_blas_private():
    run = python(
        "-c",
        "import ctypes, sys, pivotry\n"
        "pivotry.inv([[1]])\n"
        "print({'scipy', 'torch', 'cupy'} & set(sys.modules))\n"
        "print(hasattr(ctypes.CDLL(None), 'scipy_cblas_dgemm'))",
    )
    assert (run.stdout.split(), run.stderr) == (["set()", "False"], "")


@pytest.mark.parametrize("n", [3, 300, 3000])
def test_python_can_exit_while_a_daemon_thread_is_in_a_call(n):
    run = python(
        "-c",
        "import threading, time, numpy, pivotry\n"
        f"a = numpy.eye({n})\n"
        "def work():\n"
        "    while True: pivotry.inv(a)\n"
        "threading.Thread(target=work, daemon=True).start()\n"
        "time.sleep(0.3)",
    )
    assert (run.returncode, run.stderr) == (0, "")
