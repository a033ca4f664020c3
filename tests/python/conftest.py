import contextlib
import importlib
import os
from pathlib import Path

import hypothesis
import numpy as np
import pytest

import pivotry

ROOT = Path(__file__).resolve().parents[2]

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")


def skip_or_fail(reason, **keywords):
    if os.environ.get("PIVOTRY_REQUIRE_GPU") == "1":
        pytest.fail(reason)
    pytest.skip(reason, **keywords)


def require(library):
    try:
        return importlib.import_module(library)
    except ImportError:
        skip_or_fail(f"no {library}", allow_module_level=True)


class Place:
    """A kind of array, where it lives, and where its calls run."""

    def __init__(self, name):
        self.name = name
        self.library, _, where = name.partition("-")
        self.is_on_gpu = where.startswith("cuda")
        self.keywords = {"device": "cuda"} if where == "to-cuda" else {}
        if "cuda" in where and pivotry.cuda_device_count() == 0:
            skip_or_fail("no GPU")
        self.xp = require(self.library)

    def put(self, a):
        a = np.array(a, order="C")
        if self.library == "torch":
            return self.xp.from_numpy(a).to("cuda" if self.is_on_gpu else "cpu")
        return self.xp.asarray(a)

    def get(self, a):
        """Also asserts that the array is of this kind, and here."""
        if self.library == "torch":
            assert isinstance(a, self.xp.Tensor)
            assert a.is_cuda == self.is_on_gpu
            return a.numpy(force=True)
        if self.library == "cupy":
            assert isinstance(a, self.xp.ndarray)
            return a.get()
        assert isinstance(a, np.ndarray | np.generic)
        return a

    def address(self, a):
        if self.library == "torch":
            return a.data_ptr()
        return a.data.ptr if self.library == "cupy" else a.ctypes.data

    def new_stream(self):
        """A context in which a stream is current that the default one does not wait for."""
        if not self.is_on_gpu:
            return contextlib.nullcontext()
        if self.library == "cupy":
            return self.xp.cuda.Stream(non_blocking=True)
        return self.xp.cuda.stream(self.xp.cuda.Stream())


GPU_PLACES = ["torch-cuda", "cupy-cuda"]
PLACES = ["numpy", "numpy-to-cuda", "torch", *GPU_PLACES]


@pytest.fixture(scope="session", params=PLACES)
def place(request):
    return Place(request.param)


@pytest.fixture(scope="session", params=GPU_PLACES)
def gpu_place(request):
    return Place(request.param)


@pytest.fixture(scope="session", params=["torch", "torch-cuda"])
def torch_place(request):
    return Place(request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("PIVOTRY_TEST_DATA", ROOT.parent / "shared" / "data"))

    def find(name):
        if not (folder / name).exists():
            pytest.skip(f"no {name} in PIVOTRY_TEST_DATA")
        return folder / name

    return find
