"""Models and solutions as the compiled module takes and gives them."""

from dataclasses import fields
from typing import Any

import numpy as np

from .._arrays import NUMPY, Array, HostArray, Kind, is_sparse, kind_of, require_real
from .._patterns import pattern_of, to_scipy
from ._types import Basis, Check, Epsilons, Model, Solution, is_maximizing

FLOAT64 = np.dtype(np.float64)
DOUBLE_EPSILON = float(np.finfo(FLOAT64).eps)
PLACES = np.array(["basic", "at_lower", "at_upper", "at_zero"])
BASIS_FORMS = ("auto", "dense", "sparse")
METHODS = ("auto", "simplex", "pdhg", "barrier")
VECTORS = ("x", "activities", "duals", "reduced_costs", "farkas", "ray")
PROOFS = {
    "optimal": ("x", "activities", "duals", "reduced_costs"),
    "approximate": ("x", "activities", "duals", "reduced_costs"),
    "infeasible": ("farkas",),
    "unbounded": ("x", "activities", "ray"),
}


def kind_of_model(model: Model) -> Kind:
    return kind_of(*(getattr(model, field.name) for field in fields(model)))


def vector_of(value: Array, name: str, size: int | None = None) -> HostArray:
    if size == 1 and type(value) in (int, float):  # A shortcut, for a loop of small changes.
        return np.array([value], FLOAT64)
    vector = NUMPY.adopt(value)
    require_real(vector.dtype, name)
    if size is not None and vector.ndim == 0:
        vector = np.full(size, vector)
    if vector.ndim != 1 or size not in (None, vector.size):
        expected = "one axis" if size is None else f"{size} entries"
        raise ValueError(f"{name} must have {expected}, but its shape is {vector.shape}")
    return np.asarray(NUMPY.packed(vector, FLOAT64))


def may_be_rounded(values: Array, epsilon: float) -> HostArray:
    """Infinities are exact, and so are whole numbers below 2/ε, as in lp/exact/allowances.cpp."""
    sizes = np.abs(NUMPY.adopt(values).astype(FLOAT64))
    return np.asarray(np.isfinite(sizes) & ((sizes != np.floor(sizes)) | (sizes * epsilon >= 2)))


def _epsilon_of_type(value: Array) -> float:
    if type(value) in (int, float) or getattr(value, "dtype", None) is FLOAT64:
        return DOUBLE_EPSILON
    if not is_sparse(value):
        kind = kind_of(value)
        dtype = kind.dtype(kind.adopt(value))
    elif not isinstance(dtype := value.dtype, np.dtype):
        dtype = to_scipy(value, "the matrix").dtype
    return max(DOUBLE_EPSILON, float(np.finfo(dtype).eps)) if dtype.kind == "f" else DOUBLE_EPSILON


def epsilon_of(*values: Array) -> float:
    """That of the coarsest floating type among the arrays, and at least that of float64.

    An array of exact numbers does not coarsen the others.
    """
    epsilons = [_epsilon_of_type(value) for value in values]
    coarsest = min(epsilons, default=DOUBLE_EPSILON)
    for value, epsilon in zip(values, epsilons, strict=True):
        if epsilon > coarsest:
            entries = to_scipy(value, "the matrix").data if is_sparse(value) else value
            coarsest = epsilon if may_be_rounded(entries, epsilon).any() else coarsest
    return coarsest


def export_matrix(matrix: Array) -> tuple[object, tuple[int, ...]]:
    """With its shape."""
    if is_sparse(matrix):
        compressed = to_scipy(matrix, "the matrix")
        values = vector_of(compressed.data[: compressed.nnz], "the matrix")
        return (pattern_of(compressed), values), compressed.shape
    kind = kind_of(matrix)
    dense = kind.adopt(matrix)
    require_real(kind.dtype(dense), "the matrix")
    if len(shape := tuple(dense.shape)) != 2:
        hint = "; lp.solve_batch takes a batch" * (len(shape) > 2)
        raise ValueError(f"the matrix must have two axes, but its shape is {shape}{hint}")
    return kind.export(kind.packed_matrices(dense, FLOAT64)), shape


def epsilons_of(model: Model) -> Epsilons:
    if model.epsilons:
        return Epsilons(*model.epsilons)
    return Epsilons(
        epsilon_of(model.matrix),
        epsilon_of(model.costs),
        epsilon_of(model.row_lower, model.row_upper),
        epsilon_of(model.column_lower, model.column_upper),
    )


def export_model(model: Model) -> dict[str, Any]:
    """The model as the compiled module takes it."""
    matrix, (rows, columns) = export_matrix(model.matrix)
    sizes = {"costs": columns, "row_lower": rows, "row_upper": rows}
    sizes |= {"column_lower": columns, "column_upper": columns}
    return {
        **{name: vector_of(getattr(model, name), name, size) for name, size in sizes.items()},
        "matrix": matrix,
        "maximize": is_maximizing(model.maximize),
        "constant": float(model.constant),
        "epsilons": epsilons_of(model),
    }


def _place_numbers(places: Array) -> HostArray:
    matches = np.asarray(places, str).reshape(-1, 1) == PLACES
    if not matches.any(axis=1).all():
        raise ValueError(f"a place in a basis must be one of {', '.join(PLACES)}")
    return np.asarray(matches.argmax(axis=1), np.uint8)


def export_basis(basis: Basis | None) -> tuple[HostArray, ...]:
    return tuple(map(_place_numbers, basis or ((), ())))


def import_basis(numbers: tuple[HostArray, HostArray]) -> Basis:
    return Basis(*map(PLACES.take, numbers))


def export_solution(solution: Solution) -> dict[str, Any]:
    """The solution as the compiled module takes it."""
    given = ((name, getattr(solution, name)) for name in VECTORS)
    return {
        **{name: vector_of([] if vector is None else vector, name) for name, vector in given},
        "status": solution.status,
        "objective": float(solution.objective),
        "tolerance": float(solution.tolerance),
        "basis": export_basis(solution.basis),
    }


def import_solution(kind: Kind, found: dict[str, Any], due: tuple[str, ...] = ()) -> Solution:
    """An empty vector becomes None, unless it is `due`."""
    for name in VECTORS:
        found[name] = kind.adopt(found[name]) if found[name].size or name in due else None
    has_basis = found["status"] != "approximate"
    found["basis"] = import_basis(found["basis"]) if has_basis else None
    return Solution(**found)


def import_result(kind: Kind, found: dict[str, Any]) -> Solution:
    found["basis_form"] = BASIS_FORMS[found["basis_form"]] if found["basis_form"] else None
    found["method"] = METHODS[found["method"]]
    found["check"] = Check(*found["check"])
    return import_solution(kind, found, PROOFS.get(found["status"], ()))
