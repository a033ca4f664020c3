"""The compiled module, from python/native. An `object` here is an array or a DLPack capsule."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from ._arrays import HostArray
from ._calls import Settings
from ._patterns import Pattern

_Found: TypeAlias = tuple[dict[str, HostArray], HostArray, HostArray] | None
_Lines: TypeAlias = tuple[int, int, HostArray, HostArray, bool]
_Dense: TypeAlias = tuple[HostArray, list[int], bool]
_Fields: TypeAlias = dict[str, Any]
_Keywords: TypeAlias = dict[str, str | bool | None]

version: str
cublas_name: str

class DeviceError(RuntimeError): ...

class Product:
    def apply(self, settings: Settings, x: object, y: object, transposed: bool, /) -> None: ...

def cuda_device_count() -> int: ...
def release_idle_contexts() -> None: ...
def stop_other_threads() -> None: ...
def forget_other_threads() -> None: ...
def release_threads() -> None: ...
def require_host_memory(what: str, size: float, /) -> None: ...
def inv(
    settings: Settings, check: bool, figures: bool, in_double: bool, a: object, x: object, /
) -> _Found: ...
def solve(
    settings: Settings,
    check: bool,
    figures: bool,
    in_double: bool,
    a: object,
    b: object,
    x: object,
    /,
) -> _Found: ...
def det(
    settings: Settings, check: bool, figures: bool, in_double: bool, a: object, values: object, /
) -> _Found: ...
def slogdet(
    settings: Settings,
    check: bool,
    figures: bool,
    in_double: bool,
    a: object,
    signs: object,
    log_abs: object,
    /,
) -> _Found: ...
def shortest_paths(
    settings: Settings,
    graph: object,
    method: int,
    check: bool,
    distances: object,
    predecessors: object,
    sources: HostArray | None,
    /,
) -> tuple[str, HostArray]: ...
def route(row: HostArray, source: int, target: int, /) -> HostArray: ...
def prepare_gf2(settings: Settings, pattern: Pattern, block_bits: int, /) -> Product: ...
def prepare_real(settings: Settings, pattern: Pattern, values: HostArray, /) -> Product: ...
def nullspace(
    settings: Settings,
    pattern: Pattern,
    seed: int,
    by_wiedemann: bool,
    checkpoint_path: bytes,
    convert: Callable[[_Fields], Any],
    /,
) -> Any: ...
def solve_lp(
    settings: Settings,
    model: _Fields,
    seconds: float,
    iterations: int,
    start: tuple[HostArray, ...],
    basis_form: int,
    presolve: bool,
    tolerances: tuple[float, float],
    found: _Fields,
    /,
) -> None: ...
def check_lp(
    settings: Settings, model: _Fields, solution: _Fields, tolerances: tuple[float, float], /
) -> tuple[bool, float, float, float, float, float, Literal["exact", "rounding", "tolerance"]]: ...
def write_solution(path: bytes, names: _Fields, solution: _Fields, /) -> bytes: ...
def read_solution(path: bytes, names: _Fields, /) -> _Fields: ...
def read_basis(path: bytes, names: _Fields, /) -> tuple[HostArray, HostArray]: ...
def read_matrix(path: bytes, keywords: _Keywords, /) -> _Dense: ...
def read_system(a_path: bytes, b_path: bytes, keywords: _Keywords, /) -> tuple[_Dense, _Dense]: ...
def read_graph(
    path: bytes, keywords: _Keywords, /
) -> tuple[list[bytes], HostArray, HostArray, HostArray]: ...
def read_sparse(path: bytes, keywords: _Keywords, /) -> tuple[_Lines, HostArray | None]: ...
def read_lp(path: bytes, keywords: _Keywords, /) -> dict[str, Any]: ...
