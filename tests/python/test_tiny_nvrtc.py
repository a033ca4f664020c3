"""The package's tiny.hpp compiles under NVRTC with no other header. This needs no GPU."""

import ctypes
import os
import re
import shutil
from pathlib import Path

import pytest
from tiny_kernels import KERNELS, SOURCE, options


@pytest.fixture(scope="module")
def nvrtc():
    """The toolkit's, or the one that PIVOTRY_TEST_NVRTC names."""
    toolkit = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
    path = Path(os.environ.get("PIVOTRY_TEST_NVRTC", toolkit / "lib64" / "libnvrtc.so"))
    if not path.exists():
        pytest.skip("no NVRTC")
    return ctypes.CDLL(str(path))


def compile_source(nvrtc, source, flags):
    """Returns whether it compiled, and the log."""
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    assert (
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), None, 0, None, None) == 0
    )
    arguments = (ctypes.c_char_p * len(flags))(*(flag.encode() for flag in flags))
    failed = nvrtc.nvrtcCompileProgram(program, len(flags), arguments)
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return not failed, log.value.decode()


@pytest.mark.parametrize(("entry", "order"), [("float", 3), ("double2", 16)])
def test_every_function_compiles_and_nothing_spills(nvrtc, entry, order):
    flags = (*options(entry, order), "-arch=sm_90", "--ptxas-options=-v")
    compiled, log = compile_source(nvrtc, SOURCE, flags)
    assert compiled, log
    assert "warning" not in log
    assert set(re.findall(r"entry function '(\w+)'", log)) >= set(KERNELS)
    assert set(re.findall(r"(\d+) bytes spill", log)) == {"0"}
    assert max(map(int, re.findall(r"(\d+) bytes stack frame", log))) <= 28 * 1024


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("determinant<17>(a)", "takes the orders 1 to 16"),
        ("determinant<9>(a, pivotry::tiny::Expansion{})", "an expansion takes the orders 1 to 8"),
        ("determinant(a)", "name the order"),
    ],
)
def test_misuse_is_named(nvrtc, call, message):
    source = f"""#include <pivotry/tiny.hpp>
                 __global__ void kernel(float* a) {{ *a = pivotry::tiny::{call}; }}"""
    compiled, log = compile_source(nvrtc, source, options("float", 1))
    assert not compiled
    assert message in log
