"""Null spaces, against SciPy's products and a plain elimination."""

import os
import signal
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse

from pivotry import gf2


def rank_mod_2(a):
    basis = {}
    for row in np.packbits(a.astype(np.uint8) % 2, axis=1):
        bits = int.from_bytes(row.tobytes(), "big")
        while bits and bits.bit_length() in basis:
            bits ^= basis[bits.bit_length()]
        if bits:
            basis[bits.bit_length()] = bits
    return len(basis)


def random_matrix(seed, rows, columns, weight=20):
    places = np.random.default_rng(seed).integers(0, rows, columns * weight)
    lines = np.ones(places.size, int), places, np.arange(columns + 1) * weight
    return sparse.csc_array(lines, shape=(rows, columns))


@pytest.mark.parametrize("method", ["lanczos", "wiedemann"])
@settings(max_examples=25)
@given(st.integers(0, 2**32), st.integers(1, 300), st.integers(0, 300), st.integers(1, 9))
def test_small_matrices(place, method, seed, rows, columns, weight):
    a = random_matrix(seed, rows, columns, weight).toarray()
    x, size = gf2.nullspace(
        place.put(a), method=method, seed=seed, return_size=True, **place.keywords
    )
    x, dimension = place.get(x), columns - rank_mod_2(a)
    assert (x.dtype, x.shape) == (np.uint8, (columns, min(64, dimension)))
    assert (size.found, size.whole_kernel) == (x.shape[1], dimension <= 64)
    assert (dimension if size.is_exact else 65) <= size.at_least <= dimension
    assert not (a @ x % 2).any()
    assert rank_mod_2(x.T) == x.shape[1]


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="wiedemann"):
        gf2.nullspace([[1, 1]], method="gauss")


def test_part_of_a_kernel_is_reported_as_such():
    with pytest.warns(RuntimeWarning, match="64 of 100 ") as caught:
        assert gf2.nullspace(np.zeros((1, 100), int)).shape == (100, 64)
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(RuntimeWarning, match="64 of at least 2,000 "):
        gf2.nullspace(random_matrix(1, 1000, 3000), packed=True)
    with pytest.warns(RuntimeWarning, match="64 of at least 1,500 "):
        gf2.nullspace(sparse.diags(np.arange(3000.0)))
    assert gf2.nullspace(np.zeros((1, 64), int)).shape == (64, 64)


@pytest.mark.filterwarnings("ignore:the vectors are 64 of")
def test_a_large_matrix_gives_the_same_vectors_in_any_form(place):
    a = random_matrix(1, 6000, 6100)
    x = gf2.nullspace(a, **place.keywords)
    assert not (a @ x % 2).any()
    assert rank_mod_2(x.T) == 64
    assert_array_equal(gf2.nullspace(gf2.Matrix(a.T).T), x)
    assert (gf2.nullspace(a, seed=1) != x).any()

    words = gf2.nullspace(a, packed=True)
    assert_array_equal(words[:, None] >> np.arange(64, dtype=np.uint64) & np.uint64(1), x)
    assert not (gf2.Matrix(a) @ words).any()


def test_no_dependency():
    assert gf2.nullspace(sparse.eye(5)).shape == (5, 0)
    assert_array_equal(gf2.nullspace(sparse.eye(5), packed=True), np.zeros(5))


def test_a_file_that_is_no_checkpoint_is_refused_and_kept(tmp_path):
    path = tmp_path / "notes"
    path.write_text("mine" * 100)
    with pytest.raises(ValueError, match="checkpoint"):
        gf2.nullspace([[1, 1]], checkpoint=path)
    assert path.read_text() == "mine" * 100
    with pytest.raises(ValueError, match="ordinary file"):
        gf2.nullspace([[1, 1]], checkpoint=tmp_path)


# It says when it has begun to iterate, and then waits there for a line on its standard input.
JOB = """
import sys
from pivotry import gf2
from test_nullspace import random_matrix

class Pause:
    def write(self, text):
        if "%" in text and not text.startswith("\\rnullspace: 0%"):
            print(flush=True)
            sys.stdin.readline()
    def flush(self): ...

a, sys.stderr = random_matrix(1, 59_900, 60_000), Pause()
gf2.nullspace(a, checkpoint=sys.argv[1], progress=True)
"""


def start_job(path):
    job = subprocess.Popen(
        ["env", "--default-signal", sys.executable, "-c", JOB, path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=os.path.dirname(__file__),
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    assert job.stdout.readline() == b"\n"
    return job


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_fatal_signal_saves_first(tmp_path, number):
    path = tmp_path / "run"
    with start_job(path) as job:
        job.send_signal(number)
        assert job.wait() == -number
    assert list(tmp_path.iterdir()) == [path]
    with pytest.raises(ValueError, match="another matrix"):
        gf2.nullspace([[1, 1]], checkpoint=path)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL

    # The checkpoint outlives an answer that never reaches the caller.
    a = random_matrix(1, 59_900, 60_000)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(RuntimeWarning, match="64 of at least 100"):
            gf2.nullspace(a, checkpoint=path)
    assert path.exists()


def test_another_jobs_checkpoint_is_refused_until_that_job_is_killed(tmp_path):
    path = tmp_path / "run"
    with start_job(path) as job:
        with pytest.raises(ValueError, match="in use by another job"):
            gf2.nullspace([[1, 1]], checkpoint=path)
        job.kill()
    assert gf2.nullspace([[1, 1]], checkpoint=path).shape == (2, 1)
    assert list(tmp_path.iterdir()) == []
