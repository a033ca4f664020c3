"""Streams, threads, Ctrl-C, progress and forks."""

import contextlib
import io
import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

import pivotry


def relations(columns):
    places = np.random.default_rng(1).integers(0, columns - 100, columns * 20)
    lines = np.ones(places.size, np.int8), places, np.arange(columns + 1) * 20
    return sparse.csc_array(lines, shape=(columns - 100, columns))


def late(place, a):
    """A copy of `a` that is still zero for some tenths of a second, in the current stream."""
    source = place.put(a)
    copy, busy = place.xp.zeros_like(source), place.put(np.eye(4096))
    for _ in range(30):
        busy = busy @ busy
    copy += source
    return copy


@pytest.mark.parametrize("is_default", [True, False])
def test_calls_follow_the_current_stream(gpu_place, rng, is_default):
    a, stack = rng.uniform(1, 2, (300, 300)), rng.normal(size=(1000, 4, 4))
    bits = (a > 1.5).astype(np.int64)
    real, mod_2 = pivotry.sparse.Matrix(a), pivotry.gf2.Matrix(bits)
    cases = [
        (pivotry.inv, a, np.linalg.inv(a)),
        (pivotry.inv, stack, np.linalg.inv(stack)),
        (pivotry.det, stack, np.linalg.det(stack)),
        (lambda a: pivotry.solve(a, a), a, np.eye(300)),
        (pivotry.shortest_paths, a, csgraph.shortest_path(a)),
        (lambda x: real @ x, a[0], a @ a[0]),
        (lambda x: mod_2 @ x, bits[0], bits @ bits[0] % 2),
        (
            lambda a: pivotry.lp.solve(pivotry.lp.Model(-1, a, row_upper=1)).x,
            a[:1, :1],
            1 / a[0, 0],
        ),
    ]
    with contextlib.nullcontext() if is_default else gpu_place.new_stream():
        for function, argument, expected in cases:
            function(gpu_place.put(argument))  # Setting up may wait for the whole device.
            answer = function(late(gpu_place, argument)) * 1
            assert_allclose(gpu_place.get(answer), expected, rtol=1e-7, atol=1e-9)


def test_a_matrix_may_go_before_its_product_is_done(gpu_place, rng):
    a = rng.normal(size=(500, 500))
    with gpu_place.new_stream():
        matrix = pivotry.sparse.Matrix(a)
        matrix @ gpu_place.put(a[0])
        y = matrix @ late(gpu_place, a[0])
        del matrix
        pivotry.sparse.Matrix(np.ones((500, 500)), device="cuda") @ a[0]
        pivotry.release_memory()
        assert_allclose(gpu_place.get(y), a @ a[0])


def test_threads_get_the_same_bits(place):
    shared = pivotry.sparse.Matrix(np.tri(200), **place.keywords)

    def work(seed):
        a = np.random.default_rng(seed).uniform(1, 2, (200, 200))
        with place.new_stream():
            given = place.put(a)
            answers = [
                pivotry.inv(given, **place.keywords),
                pivotry.det(given.reshape(-1, 5, 5), **place.keywords),
                pivotry.shortest_paths(given, **place.keywords),
                pivotry.linprog(-a[0], given[:30], a[1, :30], **place.keywords).x,
                pivotry.gf2.nullspace(given[:150] > 1.5, **place.keywords),
                shared @ given,
            ]
            return [place.get(answer) for answer in answers]

    alone = [work(seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for seed, answers in enumerate(pool.map(work, [0, 1, 2, 3] * 2)):
            for actual, expected in zip(answers, alone[seed % 4], strict=True):
                assert_array_equal(actual, expected)
    pivotry.release_memory()


class Watcher(io.StringIO):
    """Standard error. At the first word of progress, it has another thread press Ctrl-C."""

    def __init__(self):
        super().__init__()
        self.has_begun = threading.Event()
        self.presser = threading.Thread(target=self.press, daemon=True)
        self.presser.start()

    def write(self, text):
        self.has_begun.set()
        return super().write(text)

    def press(self):
        self.has_begun.wait()
        signal.raise_signal(signal.SIGINT)


def interrupt(monkeypatch, job):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    watcher = Watcher()
    monkeypatch.setattr(sys, "stderr", watcher)
    with pytest.raises(KeyboardInterrupt):
        job()
    watcher.presser.join()
    assert "stopped" in watcher.getvalue()
    assert "done" not in watcher.getvalue()


LONG_JOBS = {
    "dense": lambda rng: pivotry.inv(rng.random((6000, 6000)), progress=True),
    # Singular matrices take many times as long.
    "stack": lambda rng: pivotry.slogdet(
        np.tile(rng.random((30, 29)) @ rng.random((29, 30)), (60_000, 1, 1)), progress=True
    ),
    "paths": lambda rng: pivotry.shortest_paths(rng.random((5000, 5000)), progress=True),
    "nullspace": lambda rng: pivotry.gf2.nullspace(relations(300_000), progress=True),
    "linprog": lambda rng: pivotry.linprog(
        rng.normal(size=3000),
        rng.normal(size=(1500, 3000)),
        np.ones(1500),
        bounds=(0, 9),
        progress=True,
    ),
}


@pytest.mark.parametrize("name", LONG_JOBS)
def test_ctrl_c(monkeypatch, rng, name):
    interrupt(monkeypatch, lambda: LONG_JOBS[name](rng))
    assert pivotry.det(np.eye(40)) == 1


def test_ctrl_c_on_a_gpu(monkeypatch, gpu_place):
    a = gpu_place.xp.diag(gpu_place.put(np.ones(28_000)))
    interrupt(monkeypatch, lambda: pivotry.inv(a, overwrite_a=True, progress=True))
    assert gpu_place.get(pivotry.det(gpu_place.put(np.eye(100)))) == 1


def test_a_job_releases_the_gil_and_runs_signal_handlers_unasked():
    a, handled = pivotry.gf2.Matrix(relations(1_000_000)), []

    def handle(_number, frame):
        handled.append(frame.f_code.co_name)
        raise TimeoutError

    outer = signal.signal(signal.SIGUSR1, handle)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGUSR1]).start()
    with pytest.raises(TimeoutError):
        pivotry.gf2.nullspace(a)  # It would take minutes.
    signal.signal(signal.SIGUSR1, outer)
    assert handled == ["nullspace"]


def test_ctrl_c_leaves_a_checkpoint(monkeypatch, tmp_path):
    a, path = relations(60_000), tmp_path / "run"
    interrupt(monkeypatch, lambda: pivotry.gf2.nullspace(a, checkpoint=path, progress=True))
    with pytest.raises(ValueError, match="seed"):
        pivotry.gf2.nullspace(a, checkpoint=path, seed=5)
    x, _ = pivotry.gf2.nullspace(a, checkpoint=path, return_size=True)
    assert x.shape[1] == 64
    assert not (a @ x % 2).any()
    assert not path.exists()


def test_progress_goes_to_standard_error_if_asked_for(capsys):
    pivotry.inv(np.eye(100))
    assert capsys.readouterr() == ("", "")
    pivotry.inv(np.eye(100), progress=True)
    pivotry.linprog([1], options={"disp": True})
    output, errors = capsys.readouterr()
    assert output == ""
    assert "inv: done" in errors
    assert "lp: done" in errors


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_use_threads(rng):
    a = rng.normal(size=(600, 600))
    expected = pivotry.inv(a)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(pivotry.inv, [a]).get(timeout=120), expected)
