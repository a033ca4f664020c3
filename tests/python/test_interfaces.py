"""C++, the command and Python give the same bits and statuses for the same input and options."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from conftest import skip_or_fail
from scipy.linalg import LinAlgWarning
from scipy.sparse.csgraph import NegativeCycleError

import pivotry

# The example's choices, as the command spells them.
OPTIONS = {
    "": [],
    ":unchecked": ["--no-check"],
    ":floyd": ["--method", "floyd"],
    ":wiedemann": ["--method", "wiedemann"],
    ":sparse": ["--basis", "sparse"],
}


@pytest.fixture(params=["auto", "cuda"])
def device(request):
    if request.param == "cuda" and pivotry.cuda_device_count() == 0:
        skip_or_fail("no GPU")
    return request.param


@pytest.fixture
def elsewhere(device, tmp_path):
    """Runs a job in C++ and by the command. They must agree, and it gives the status and file."""
    if not (program := os.environ.get("PIVOTRY_TEST_FROM_FILES")):
        pytest.skip("PIVOTRY_TEST_FROM_FILES does not name the example from_files")

    def run(job, *inputs, choice="", suffix=".npy"):
        by_cpp, by_command = tmp_path / f"cpp{suffix}", tmp_path / f"command{suffix}"
        status = subprocess.check_output(
            [program, job + choice, device, by_cpp, *inputs], text=True
        ).strip()
        call = [sys.executable, "-m", "pivotry", job, *inputs, "-o", by_command, "--json"]
        call += ["--side", "right"] * (job == "inv")
        outcome = subprocess.run(
            [*call, "--device", device, *OPTIONS[choice]], capture_output=True, check=False
        )
        # A singular matrix has a determinant, which the command takes for an answer.
        expected = "ok" if (job, status) == ("det", "singular") else status
        assert json.loads(outcome.stdout)["status"] == expected
        if by_command.exists() and job == "det":
            assert np.load(by_command).tobytes() == np.load(by_cpp).tobytes()
        elif by_command.exists():
            assert by_command.read_bytes() == by_cpp.read_bytes()
        else:
            assert status not in ("ok", "optimal")
        return status, by_cpp

    return run


def saved(folder, **arrays):
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    return [folder / f"{name}.npy" for name in arrays]


SHAPES = [(2, 2), (1, 2, 2), (30, 30), (7, 30, 30), (8, 30, 30), (500, 4, 4), (2, 270, 270)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("choice", ["", ":unchecked"])
def test_stacks(shape, choice, device, elsewhere, rng, tmp_path):
    dtype = {1: np.complex128, 8: np.float32}.get(shape[0], np.float64)
    a = (rng.standard_normal(shape) / np.sqrt(shape[-1]) + 2 * np.eye(shape[-1])).astype(dtype)
    a /= 2
    b = rng.standard_normal((*shape[:-1], 3)).astype(dtype)
    wide = np.promote_types(dtype, np.float64)  # In which Python computes NumPy's arrays.
    files = saved(tmp_path, a=a.astype(wide), b=b.astype(wide))
    for job, arrays in [("inv", [a]), ("solve", [a, b]), ("det", [a])]:
        status, file = elsewhere(job, *files[: len(arrays)], choice=choice)
        assert status == "ok"
        answer = getattr(pivotry, job)(*arrays, check=not choice, device=device)
        assert answer.tobytes() == np.load(file).astype(dtype).tobytes()


@pytest.mark.parametrize("shape", [(30, 30), (50, 4, 4), (2, 520, 520)], ids=str)
def test_cholesky_factors(shape, rng, tmp_path):
    a = rng.standard_normal(shape)
    a = a + a.swapaxes(-1, -2) + 99 * np.eye(shape[-1])
    call = [sys.executable, "-m", "pivotry", "cholesky", *saved(tmp_path, a=a), "--device", "cpu"]
    subprocess.run([*call, "-o", tmp_path / "l.npy"], capture_output=True, check=True)
    assert np.array_equal(np.load(tmp_path / "l.npy"), pivotry.cholesky(a, lower=True))


@pytest.mark.parametrize("count", [None, 1, 9])
def test_systems_that_need_a_second_try(count, device, elsewhere, tmp_path):
    stack = () if count is None else (count,)
    a = np.broadcast_to(np.diag([2.0, 4.0]), (*stack, 2, 2)).copy()
    b = np.full((*stack, 2, 1), 2.0**-1039)
    status, file = elsewhere("solve", *saved(tmp_path, a=a, b=b))
    assert status == "ok"
    assert pivotry.solve(a, b, device=device).tobytes() == np.load(file).tobytes()
    assert (a @ np.load(file) == b).all()


@pytest.mark.parametrize("stack", [(), (1,), (9,)], ids=str)
def test_singular_matrices(stack, device, elsewhere, tmp_path):
    a = np.broadcast_to([[1, 1], [1, 1 + 2.0**-52]], (*stack, 2, 2)).copy()
    for job in ("inv", "det"):
        assert elsewhere(job, *saved(tmp_path, a=a))[0] == "singular"
        with pytest.warns(LinAlgWarning, match="singular"):
            getattr(pivotry, job)(a, device=device)


@pytest.mark.parametrize(("density", "choice"), [(0.01, ""), (0.9, ""), (0.01, ":floyd")])
def test_paths(density, choice, device, elsewhere, rng, tmp_path):
    weights = np.where(rng.random((300, 300)) < density, rng.random((300, 300)), np.inf)
    status, file = elsewhere("paths", *saved(tmp_path, graph=weights), choice=choice)
    assert status == "ok"
    for graph in (weights, scipy.sparse.csr_array(np.where(weights < np.inf, weights, 0))):
        distances = pivotry.shortest_paths(graph, "FW" if choice else "auto", device=device)
        assert distances.tobytes() == np.load(file).tobytes()


def test_a_negative_cycle(device, elsewhere, tmp_path):
    weights = np.array([[np.inf, 1], [-2, np.inf]])
    assert elsewhere("paths", *saved(tmp_path, graph=weights))[0] == "negative_cycle"
    with pytest.raises(NegativeCycleError):
        pivotry.shortest_paths(weights, device=device)


@pytest.mark.parametrize(("columns", "choice"), [(1500, ""), (1700, ""), (1700, ":wiedemann")])
def test_null_spaces(columns, choice, device, elsewhere, rng, tmp_path):
    a = scipy.sparse.csr_array(rng.random((1600, columns)) < 0.02).astype(np.int8)
    scipy.io.mmwrite(tmp_path / "a.mtx", a)
    status, file = elsewhere("nullspace", tmp_path / "a.mtx", choice=choice)
    words, _ = pivotry.gf2.nullspace(
        a, method=choice[1:] or "lanczos", packed=True, return_size=True, device=device
    )
    assert status == ("ok" if columns > 1600 else "no_dependency")
    assert (words == (np.load(file) if status == "ok" else 0)).all()


MODELS = {
    "infeasible": "min\n x\nst\n c: x + y <= -1\nend\n",
    "unbounded": "max\n x\nst\n c: x - y <= 1\nend\n",
}


@pytest.mark.parametrize("claim", ["optimal", "large", *MODELS])
@pytest.mark.parametrize("choice", ["", ":sparse"])
@pytest.mark.filterwarnings("ignore:the sparse basis runs on the CPU")
def test_linear_programs(claim, choice, device, elsewhere, examples, rng, tmp_path):
    source = examples / "bakery.lp" if claim == "optimal" else tmp_path / "model.lp"
    if claim == "large":
        sums = [
            " + ".join(f"{v!r} x{j}" for j, v in enumerate(r))
            for r in rng.random((121, 150)).tolist()
        ]
        rows = "".join(f" r{i}: {row} <= 1\n" for i, row in enumerate(sums[1:]))
        source.write_text(f"max\n {sums[0]}\nst\n{rows}end\n")
    elif claim in MODELS:
        source.write_text(MODELS[claim])
    status, file = elsewhere("lp", source, choice=choice, suffix=".json")
    model = pivotry.io.read_lp(source)
    solution = pivotry.lp.solve(model, basis=choice[1:] or "auto", device=device)
    assert status == solution.status == claim.replace("large", "optimal")
    pivotry.io.write_solution(tmp_path / "python.json", model, solution)
    assert (tmp_path / "python.json").read_bytes() == file.read_bytes()
    assert pivotry.lp.check(model, pivotry.io.read_solution(file, model))
