"""The cases of python_bench.py."""

from report.case import Case, PythonBench
from report.layout import Section, duel_table


def call(device: str, function: str, dtype: str, size: str) -> Case:
    shape = "two million 5 × 5" if size == "2000000x5" else f"n = {size}"
    shape = shape.replace("-host", ", NumPy in and out").replace("-definite", ", positive definite")
    return Case(
        f"python/{device}/{function}/{dtype}/{size}",
        f"{device.upper()} `{function}`, {dtype}, {shape}",
        "PyTorch" if device == "gpu" else "NumPy",
        program=PythonBench(),
    )


CALLS = [
    call("gpu", "inv", "f64", "8192"),
    call("gpu", "inv", "f64", "2000"),
    call("gpu", "inv", "f64", "3"),
    call("gpu", "inv", "f32", "16384"),
    call("gpu", "inv", "f64", "8192-host"),
    call("gpu", "inv", "f64", "16384-definite"),
    call("gpu", "solve", "f64", "16384"),
    *(call("gpu", "solve", "f64", f"{n}-definite") for n in (2000, 3000, 4096, 6000, 8192, 16384)),
    call("gpu", "det", "c128", "2000000x5"),
    call("gpu", "inv", "c128", "2000000x5"),
    call("cpu", "inv", "f64", "4000"),
    call("cpu", "inv", "f64", "1000"),
    call("cpu", "inv", "f64", "3"),
    call("cpu", "det", "f64", "3"),
    call("cpu", "solve", "f64", "3"),
]

SECTION = Section("python", "From Python", [duel_table("python-calls", "Call", CALLS, "own")])
