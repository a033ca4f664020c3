"""The installed package as a whole: its examples, its command and its libraries."""

import doctest
import importlib
import importlib.metadata
import json
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pivotry

FOUND = (found.name for found in pkgutil.walk_packages(pivotry.__path__, "pivotry."))
# The shared library only looks like a module.
MODULES = ["pivotry", *(name for name in FOUND if name != "pivotry.libpivotry")]
TOOLS = ["cvxpy", "pulp", "pyomo"]


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_docstring_examples(monkeypatch, examples):
    monkeypatch.chdir(examples.parent)
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/elimination.md",
        "docs/gf2-elimination.md",
        "docs/gradients.md",
        "docs/modelling.md",
        "docs/resolving.md",
    ],
)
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
        "from pivotry import *\n"
        "pivotry.inv([[1]])\n"
        "print({'scipy', 'torch', 'jax', 'cupy', 'cvxpy', 'pulp', 'pyomo'} & set(sys.modules))\n"
        "print(hasattr(ctypes.CDLL(None), 'scipy_cblas_dgemm'))",
    )
    assert (run.stdout.split(), run.stderr) == (["set()", "False"], "")


@pytest.mark.parametrize("tool", TOOLS)
def test_a_plug_in_is_imported_when_used_and_brings_only_its_tool(tool):
    run = python(
        "-c",
        f"import sys, pivotry; print(pivotry.{tool}.__name__, *set({TOOLS}) & set(sys.modules))",
    )
    assert (run.stdout.split(), run.stderr) == ([f"pivotry.{tool}", tool], "")


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("found", ["None", "types.SimpleNamespace(__version__='1.0.9')"])
def test_a_missing_or_old_tool_is_named_with_its_cure(tool, found):
    run = python(
        "-c",
        "import sys, types\n"
        f"sys.modules['{tool}'] = {found}\n"
        "try:\n"
        f"    import pivotry.{tool}\n"
        "except ImportError as error:\n"
        "    print(error)",
    )
    assert re.match(rf'pivotry.{tool} needs {tool} .* pip install "{tool}>=', run.stdout)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(pivotry, "gurobi")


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
