"""Where the package keeps its C++ header."""

from pathlib import Path


def get_include() -> str:
    """The folder to give a compiler for ``#include <pivotry/tiny.hpp>``.

    That header factors and inverts a matrix of order up to 16 inside one thread. It serves nvcc,
    NVRTC and C++17 compilers, and has nothing to link. A CuPy ``RawKernel`` needs
    ``options=("-std=c++17", "-I" + pivotry.get_include())``.
    """
    return str(Path(__file__).with_name("include"))
