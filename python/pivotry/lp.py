"""Linear programs in general form, with a certificate for every answer."""

import math
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import HOST, NUMPY, Array, HostArray, Kind, is_sparse, kind_of, require_real
from ._calls import Device, IterationLine, settings_for
from ._loader import native
from ._patterns import pattern_of, to_scipy

__all__ = ["Basis", "Check", "Epsilons", "Model", "Point", "Solution", "check", "solve"]

_FLOAT64 = np.dtype(np.float64)
_PLACES = np.array(["basic", "at_lower", "at_upper", "at_zero"])
_BASIS_FORMS = ("auto", "dense", "sparse")
_METHODS = ("auto", "simplex", "pdhg", "barrier")
_VECTORS = ("x", "activities", "duals", "reduced_costs", "farkas", "ray")
_PROOFS = {
    "optimal": ("x", "activities", "duals", "reduced_costs"),
    "approximate": ("x", "activities", "duals", "reduced_costs"),
    "infeasible": ("farkas",),
    "unbounded": ("x", "activities", "ray"),
}


class Epsilons(NamedTuple):
    """The epsilon of the type in which each kind of number came."""

    matrix: float
    costs: float
    row_bounds: float
    column_bounds: float


@dataclass(eq=False)
class Model:
    """Optimise costs @ x + constant, within bounds on the rows of matrix @ x and on x.

    The matrix is dense or sparse. A bound is a vector or one number for all, and infinite where
    there is none. The names are only for the reader. Numbers are taken to be rounded in their
    arrays' types, unless `epsilons` says that they came in coarser ones.
    """

    costs: Array
    matrix: Array
    _: KW_ONLY
    row_lower: Array = -math.inf
    row_upper: Array = math.inf
    column_lower: Array = 0.0
    column_upper: Array = math.inf
    maximize: bool = False
    constant: float = 0.0
    row_names: list[str] | None = None
    column_names: list[str] | None = None
    epsilons: Epsilons | None = None


class Basis(NamedTuple):
    """Where each column and row stands: "basic", "at_lower", "at_upper" or "at_zero"."""

    columns: HostArray
    rows: HostArray


class Point(NamedTuple):
    """A start for the first-order method or for crossover. None stands for zeros."""

    x: Array = None
    duals: Array = None


class Check(NamedTuple):
    """What a check measured in high precision. A figure that does not apply is NaN."""

    passed: bool
    primal_violation: float
    dual_violation: float
    gap: float
    margin: float
    """What a Farkas vector or a ray proves."""
    residual: float
    """Its largest wrong-signed residual."""
    accuracy: Literal["exact", "rounding", "tolerance"] = "tolerance"
    """Whether it is true of the model as given, of one within the rounding of its numbers, or only
    within tolerances: the caller's, or fixed ones if the solution has no basis."""
    largest_violation: float = math.nan
    """For an approximate point: the most by which a row or a column misses a bound."""

    def __bool__(self) -> bool:
        return self.passed


@dataclass(eq=False)
class Solution:
    """A claim about a model, with its proof. A vector that the status does not call for is None.

    optimal
        `x`, `activities` (matrix @ x), `duals` and `reduced_costs`. A dual is the objective's rate
        of change with its row's bound.
    infeasible
        `farkas`, a multiplier y for each row such that y @ matrix @ x is smaller, for every x
        within its bounds, than the rows' bounds allow. It is zero if a pair of bounds is crossed.
    unbounded
        A feasible `x`, and a `ray` along which it stays so and the objective improves.
    approximate
        The lists of an optimum, with no basis. The check's violations and gap are within
        `tolerance`, as norms relative to those of the bounds and the costs.
    limit, check_failed
        Nothing is claimed. `x` is the best point reached, and as `start` it lets a run go on.

    `basis_form` is how the solver held the basis, and `method` is the last of "pdhg" and "barrier"
    that ran, or else "simplex".
    """

    status: Literal["optimal", "infeasible", "unbounded", "approximate", "limit", "check_failed"]
    _: KW_ONLY
    objective: float = math.nan
    x: Array = None
    activities: Array = None
    duals: Array = None
    reduced_costs: Array = None
    farkas: Array = None
    ray: Array = None
    basis: Basis | None = None
    iterations: int = 0
    check: Check | None = None
    basis_form: Literal["dense", "sparse"] | None = None
    tolerance: float = 0.0
    method: Literal["simplex", "pdhg", "barrier"] | None = None
    pdhg_iterations: int = 0
    barrier_iterations: int = 0


def _kind_of(model: Model) -> Kind:
    return kind_of(*(getattr(model, field.name) for field in fields(model)))


def _vector(value: Array, name: str, size: int | None = None) -> HostArray:
    vector = NUMPY.adopt(value)
    require_real(vector.dtype, name)
    if size is not None and vector.ndim == 0:
        vector = np.full(size, vector)
    if vector.ndim != 1 or size not in (None, vector.size):
        expected = "one axis" if size is None else f"{size} entries"
        raise ValueError(f"{name} must have {expected}, but its shape is {vector.shape}")
    return np.asarray(NUMPY.packed(vector, _FLOAT64))


def _epsilon(*values: Array) -> float:
    """That of the coarsest floating type among the arrays, and at least that of float64."""
    dtypes = [_FLOAT64]
    for value in values:
        if is_sparse(value):
            dtypes.append(
                value.dtype
                if isinstance(value.dtype, np.dtype)
                else to_scipy(value, "the matrix").dtype
            )
        else:
            kind = kind_of(value)
            dtypes.append(kind.dtype(kind.adopt(value)))
    return max(float(np.finfo(dtype).eps) for dtype in dtypes if dtype.kind == "f")


def _export(model: Model) -> dict[str, Any]:
    """The model as the compiled module takes it."""
    matrix: object
    if is_sparse(model.matrix):
        compressed = to_scipy(model.matrix, "the matrix")
        shape = compressed.shape
        matrix = pattern_of(compressed), _vector(compressed.data[: compressed.nnz], "the matrix")
    else:
        kind = kind_of(model.matrix)
        dense = kind.adopt(model.matrix)
        require_real(kind.dtype(dense), "the matrix")
        if len(shape := tuple(dense.shape)) != 2:
            raise ValueError(f"the matrix must have two axes, but its shape is {shape}")
        matrix = kind.export(kind.packed_matrices(dense, _FLOAT64))
    rows, columns = shape
    sizes = {"costs": columns, "row_lower": rows, "row_upper": rows}
    sizes |= {"column_lower": columns, "column_upper": columns}
    return {
        **{name: _vector(getattr(model, name), name, size) for name, size in sizes.items()},
        "matrix": matrix,
        "maximize": bool(model.maximize),
        "constant": float(model.constant),
        "epsilons": model.epsilons
        or (
            _epsilon(model.matrix),
            _epsilon(model.costs),
            _epsilon(model.row_lower, model.row_upper),
            _epsilon(model.column_lower, model.column_upper),
        ),
    }


def _place_numbers(places: Array) -> HostArray:
    matches = np.asarray(places, str).reshape(-1, 1) == _PLACES
    if not matches.any(axis=1).all():
        raise ValueError(f"a place in a basis must be one of {', '.join(_PLACES)}")
    return np.asarray(matches.argmax(axis=1), np.uint8)


def _export_basis(basis: Basis | None) -> tuple[HostArray, ...]:
    return tuple(map(_place_numbers, basis or ((), ())))


def _import_basis(numbers: tuple[HostArray, HostArray]) -> Basis:
    return Basis(*(_PLACES[part] for part in numbers))


def _export_solution(solution: Solution) -> dict[str, Any]:
    """The solution as the compiled module takes it."""
    given = ((name, getattr(solution, name)) for name in _VECTORS)
    return {
        **{name: _vector([] if vector is None else vector, name) for name, vector in given},
        "status": solution.status,
        "objective": float(solution.objective),
        "tolerance": float(solution.tolerance),
        "basis": _export_basis(solution.basis),
    }


def _import_solution(kind: Kind, found: dict[str, Any], due: tuple[str, ...] = ()) -> Solution:
    """An empty vector becomes None, unless it is `due`."""
    for name in _VECTORS:
        found[name] = kind.adopt(found[name]) if found[name].size or name in due else None
    has_basis = found["status"] != "approximate"
    found["basis"] = _import_basis(found["basis"]) if has_basis else None
    return Solution(**found)


def _import_result(kind: Kind, found: dict[str, Any]) -> Solution:
    found["basis_form"] = _BASIS_FORMS[found["basis_form"]] if found["basis_form"] else None
    found["method"] = _METHODS[found["method"]]
    found["check"] = Check(*found["check"])
    return _import_solution(kind, found, _PROOFS.get(found["status"], ()))


def _form_number(basis: str) -> int:
    if not isinstance(basis, str):
        raise TypeError("basis must be 'auto', 'dense' or 'sparse'; a Basis goes in start")
    if basis not in _BASIS_FORMS:
        raise ValueError(f"basis must be 'auto', 'dense' or 'sparse', not {basis!r}")
    return _BASIS_FORMS.index(basis)


def _export_start(start: Basis | Point | Solution | None) -> dict[str, Any]:
    if not (start is None or isinstance(start, tuple | list | Solution)):
        raise TypeError("start must be a Basis, a Point(x, duals) or a Solution")
    if isinstance(start, Solution):
        basis, point = start.basis, Point(start.x, start.duals)
    else:
        basis, point = (None, start) if isinstance(start, Point) else (start, Point())
    lists = point._asdict().items()
    vectors = {name: _vector([] if vector is None else vector, name) for name, vector in lists}
    return {"basis": _export_basis(basis), **vectors}


def solve(
    model: Model,
    *,
    method: Literal["auto", "simplex", "pdhg", "barrier"] = "auto",
    tolerance: float = 0.0,
    start: Basis | Point | Solution | None = None,
    basis: Literal["auto", "dense", "sparse"] = "auto",
    presolve: bool = True,
    time_limit: float = math.inf,
    iteration_limit: int | None = None,
    feasibility_tolerance: float = 0.0,
    dual_feasibility_tolerance: float = 0.0,
    device: Device = None,
    progress: bool = False,
) -> Solution:
    """Solves a model, and proves the answer.

    Parameters
    ----------
    method : "auto", "simplex", "pdhg" or "barrier"
        Whether to find the basis by pivots, or by crossover from the point of a first-order or an
        interior-point method. "auto" chooses by counted work.
    tolerance : float
        Above 0, either of the last two stops at a point with such relative errors, whose status is
        "approximate".
    start : Basis, Point or Solution
        A basis that no longer suits the model is repaired. A point starts the first-order method
        or, with "simplex", crossover. A solution has both. "barrier" takes no start.
    basis : "auto", "dense" or "sparse"
        Whether to hold the basis as a dense inverse, or as sparse LU factors on one CPU thread.
        "auto" starts with the faster for the model, and moves to dense if the factors fill in.
    presolve : bool
        Whether to shrink a sparse model first. A run from `start` never does.
    time_limit : seconds
    iteration_limit : int
        Reaching either gives the status "limit".
    feasibility_tolerance, dual_feasibility_tolerance : float
        How far a row or a column may miss its bounds, and a reduced cost have the wrong sign, where
        the model would otherwise be infeasible or unbounded. `check.accuracy` is then "tolerance".

    Raises
    ------
    KeyboardInterrupt
        At Ctrl-C. It has the attribute `solution`, as a limit would have left it, which goes on
        as `start`. So has whatever another signal's handler raises during the iterations.

    Examples
    --------
    >>> model = Model([3, 2], [[1, 1], [1, 0]], row_upper=[4, 1], maximize=True)
    >>> best = solve(model)
    >>> best.status, best.objective, best.x, best.duals
    ('optimal', 9.0, array([1., 3.]), array([2., 1.]))
    >>> near = solve(model, tolerance=1e-6)
    >>> near.status, round(near.objective, 3)
    ('approximate', 9.0)
    """
    if method not in _METHODS:
        raise ValueError(f"method must be 'auto', 'simplex', 'pdhg' or 'barrier', not {method!r}")
    kind = _kind_of(model)
    most = 2**63 - 1
    options = {
        "method": _METHODS.index(method),
        "tolerance": float(tolerance),
        "basis_form": _form_number(basis),
        "presolve": bool(presolve),
        "time_limit": float(time_limit),
        "iteration_limit": most if iteration_limit is None else min(int(iteration_limit), most),
        "tolerances": (float(feasibility_tolerance), float(dual_feasibility_tolerance)),
        **_export_start(start),
    }
    arrays = _export(model)
    found: dict[str, Any] = {}
    try:
        with IterationLine("lp", progress) as display:
            native.solve_lp(settings_for(kind, device, display), arrays, options, found)
    except BaseException as interruption:
        if found:
            vars(interruption)["solution"] = _import_result(kind, found)
        raise
    return _import_result(kind, found)


def check(
    model: Model,
    solution: Solution,
    *,
    feasibility_tolerance: float = 0.0,
    dual_feasibility_tolerance: float = 0.0,
) -> Check:
    """Checks a solution from anywhere. The result is true if it passed.

    It needs `x` and `duals`, or `farkas`, or `x` and `ray`, as its status says. An objective,
    activities or reduced costs that are given must agree with those. With a `basis` it is held to
    the solver's own standard. Without one it can pass only with the accuracy "tolerance". An
    approximate point is held to its own `tolerance`.

    >>> model = Model([1], [[1]], row_upper=-1)
    >>> check(model, Solution("infeasible", farkas=[-1])).passed
    True
    """
    if kind_of(model.matrix).gpu != HOST and not is_sparse(model.matrix):
        model = replace(model, matrix=NUMPY.adopt(model.matrix))
    if solution.status not in _PROOFS:
        raise ValueError(
            "only optimal, approximate, infeasible and unbounded claim anything to check"
        )
    claim = _export_solution(solution)
    tolerances = float(feasibility_tolerance), float(dual_feasibility_tolerance)
    return Check(*native.check_lp(settings_for(NUMPY, None), _export(model), claim, tolerances))
