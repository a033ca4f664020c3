"""scipy.optimize.linprog's arguments and results, over pivotry.lp."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import lp
from ._arrays import NUMPY, Array, HostArray, Kind, is_sparse, kind_of, require_real
from ._calls import Device
from ._patterns import to_scipy
from ._trouble import warn
from .lp._fields import epsilon_of

METHODS = {
    **dict.fromkeys(["highs", "auto"], "auto"),
    **dict.fromkeys(["highs-ipm", "interior-point", "barrier"], "barrier"),
    **dict.fromkeys(["highs-ds", "simplex", "revised simplex"], "simplex"),
    "pdhg": "pdhg",
}
# SciPy's names, and those of lp.solve.
_OPTIONS = {
    "maxiter": "iteration_limit",
    "time_limit": "time_limit",
    "disp": "progress",
    "presolve": "presolve",
    "primal_feasibility_tolerance": "feasibility_tolerance",
    "dual_feasibility_tolerance": "dual_feasibility_tolerance",
}
_INFINITE = 1e20  # As in HiGHS.
_OUTCOMES = {
    "optimal": (0, "Optimization terminated successfully, and the optimum is proved."),
    "limit": (1, "Iteration or time limit reached."),
    "infeasible": (2, "The problem is infeasible."),
    "unbounded": (3, "The problem is unbounded."),
    "check_failed": (
        4,
        "No answer could be proved: the problem is too ill-conditioned for its size.",
    ),
}


def _numbers(value: Array, name: str) -> HostArray:
    """None becomes NaN."""
    try:
        array = NUMPY.adopt(value)
        if array.dtype != object:
            require_real(array.dtype, name)
        return np.asarray(array, np.float64)
    except ValueError as error:
        raise ValueError(f"{name} is not an array of numbers: {error}") from None


def _finite_vector(value: Array, name: str) -> HostArray:
    vector = np.atleast_1d(_numbers([] if value is None else value, name).squeeze())
    if vector.size and vector.ndim != 1:
        raise ValueError(f"{name} must be a vector, but its shape is {vector.shape}")
    if not np.isfinite(vector).all():
        raise ValueError(f"{name} must not hold inf, NaN or None")
    return vector.reshape(-1)


def _constraints(a: Array, b: Array, suffix: str, columns: int) -> tuple[Array, HostArray]:
    if a is None:
        a = np.empty((0, columns))
    elif kind_of(a) is NUMPY and not is_sparse(a):
        a = _numbers(a, f"A_{suffix}")
    sides = _finite_vector(b, f"b_{suffix}")
    if tuple(a.shape) != (sides.size, columns):
        raise ValueError(
            f"A_{suffix} has the shape {tuple(a.shape)}, but b_{suffix} has {sides.size} entries "
            f"and c has {columns}"
        )
    return a, sides


def _stacked(upper: Array, lower: Array) -> Array:
    if upper.shape[0] == 0 or lower.shape[0] == 0:
        return upper if upper.shape[0] else lower
    if is_sparse(upper) or is_sparse(lower):
        from scipy import sparse

        return sparse.vstack([to_scipy(upper, "A_ub"), to_scipy(lower, "A_eq")], format="csr")
    kind = kind_of(upper, lower)
    with kind.current():
        return kind.xp.vstack([kind.adopt(upper), kind.adopt(lower)])


def _column_bounds(bounds: Array, columns: int) -> tuple[HostArray, HostArray]:
    pairs = _numbers([] if bounds is None else bounds, "bounds")
    if pairs.size == 0:
        pairs = np.array([0, math.inf])
    if pairs.shape in ((2,), (1, 2), (2, 1)):
        pairs = np.broadcast_to(pairs.reshape(2), (columns, 2))
    if pairs.shape != (columns, 2):
        raise ValueError(f"bounds must be one pair or {columns}, but its shape is {pairs.shape}")
    lower, upper = pairs.T
    lower = np.where(lower > -_INFINITE, lower, -np.inf)
    upper = np.where(upper < _INFINITE, upper, np.inf)
    # No number meets such a bound. lp.solve refuses it, but proves a crossed pair infeasible.
    is_unmet = (lower == np.inf) | (upper == -np.inf)
    lower[is_unmet], upper[is_unmet] = _INFINITE, -_INFINITE
    return lower, upper


def _unmet_requirement(name: str, value: Any) -> str | None:
    """What an option's value should have been. As in SciPy, a number of the wrong type raises."""
    if name in ("disp", "presolve"):
        return None if isinstance(value, bool | np.bool_) else "True or False"
    if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
        raise TypeError(f"the option {name} must be a number, not {value!r}")
    if name.endswith("tolerance"):
        return None if 0 <= value < math.inf else "finite and 0 or more"
    if name == "maxiter" and 0 <= value < math.inf and value != int(value):
        raise TypeError(f"the option maxiter must be a whole number, not {value!r}")
    return None if value >= 0 else "0 or more"


def _solver_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of lp.solve. An option that is left out keeps its default there."""
    from scipy.optimize import OptimizeWarning

    if ignored := [str(name) for name in options if name not in _OPTIONS]:
        warn(f"these options are ignored: {', '.join(ignored)}", OptimizeWarning)
    keywords = {}
    for name, keyword in _OPTIONS.items():
        if (value := options.get(name)) is None:
            continue
        if requirement := _unmet_requirement(name, value):
            message = f"the option {name} must be {requirement}, not {value!r}; using its default"
            warn(message, OptimizeWarning)
        elif value != math.inf:
            keywords[keyword] = value
    return keywords


def _message(solution: lp.Solution, inequalities: int) -> str:
    message = _OUTCOMES[solution.status][1]
    if not solution.check:
        return message
    if solution.check.accuracy == "tolerance":
        return f"{message} That holds only within the feasibility tolerances."
    if solution.status != "infeasible":
        return message
    sizes = np.abs(NUMPY.adopt(solution.farkas))
    if sizes.any():
        row = int(sizes.argmax())
        name = f"{row} of A_ub" if row < inequalities else f"{row - inequalities} of A_eq"
        cause = f"If the others hold, row {name} misses by at least"
    elif solution.check.margin >= _INFINITE:
        return f"{message} No finite value meets a variable's bounds."
    else:
        cause = "A lower bound exceeds its upper by"
    return (
        f"{message} {cause} {solution.check.margin:.3g}. "
        "The option primal_feasibility_tolerance accepts a miss in each bound."
    )


def _result(kind: Kind, model: lp.Model, solution: lp.Solution, inequalities: int) -> Any:
    from scipy.optimize import OptimizeResult

    status, message = _OUTCOMES[solution.status][0], _message(solution, inequalities)
    result = OptimizeResult(x=None, fun=None, status=status, success=status == 0, message=message)
    steps = solution.pdhg_iterations + solution.barrier_iterations
    pivots = 0 if solution.method == "simplex" else solution.iterations - steps
    result.update(nit=solution.iterations - pivots, crossover_nit=pivots, certificate=solution)
    parts = dict.fromkeys(["ineqlin", "eqlin", "lower", "upper"], (None, None))
    if status == 0:
        vectors = solution.x, solution.activities, solution.duals, solution.reduced_costs
        x, activities, duals, reduced = map(NUMPY.adopt, vectors)
        slack = model.row_upper - activities
        # The sign of a reduced cost says which bound it belongs to, even for a fixed column.
        at_lower = (reduced > 0) & np.isfinite(model.column_lower)
        at_upper = (reduced < 0) & np.isfinite(model.column_upper)
        on_host = {
            "ineqlin": (slack[:inequalities], duals[:inequalities]),
            "eqlin": (slack[inequalities:], duals[inequalities:]),
            "lower": (x - model.column_lower, np.where(at_lower, reduced, 0)),
            "upper": (model.column_upper - x, np.where(at_upper, reduced, 0)),
        }
        parts = {name: (kind.adopt(r), kind.adopt(m)) for name, (r, m) in on_host.items()}
        result.update(x=kind.adopt(solution.x), fun=solution.objective)
        result.update(mip_node_count=0, mip_dual_bound=0.0, mip_gap=0.0)
    for name, (residual, marginals) in parts.items():
        result[name] = OptimizeResult(residual=residual, marginals=marginals)
    result.update(slack=result.ineqlin.residual, con=result.eqlin.residual)
    return result


def linprog(
    c: Array,
    A_ub: Array = None,
    b_ub: Array = None,
    A_eq: Array = None,
    b_eq: Array = None,
    bounds: Array = (0, None),
    method: str = "highs",
    callback: None = None,
    options: Mapping[str, Any] | None = None,
    x0: Array = None,
    integrality: Array = None,
    *,
    device: Device = None,
    progress: bool = False,
) -> Any:
    """Minimises c @ x with A_ub @ x <= b_ub and A_eq @ x == b_eq, as scipy.optimize.linprog.

    Parameters
    ----------
    A_ub, A_eq : array or sparse matrix
    bounds : (lower, upper), or a pair for each variable
        None means no bound.
    method : str
        "highs-ds", "simplex" and "revised simplex" run the simplex method, "highs-ipm" and
        "interior-point" the barrier method, and "highs" the choice "auto". The names of
        `pivotry.lp.solve` are accepted too.
    options : dict
        "maxiter", "time_limit" in seconds, "presolve", and "disp", which is `progress`.
        "primal_feasibility_tolerance" and "dual_feasibility_tolerance" are 0 by default, and are
        drawn on only where the problem would otherwise be infeasible or unbounded. As in SciPy,
        a value that is out of range gives an `OptimizeWarning`, and the default is used.
    callback, x0, integrality
        A callback or an integer variable is refused, and x0 is ignored with a warning.

    Returns
    -------
    scipy.optimize.OptimizeResult
        It has SciPy's fields and status codes: 0 optimal, 1 limit reached, 2 infeasible, 3
        unbounded and 4 no answer proved. The further field `certificate` is a `pivotry.lp.Solution`
        whose rows are those of A_ub and then of A_eq.

    Examples
    --------
    >>> result = linprog([-3, -2], A_ub=[[1, 1], [1, 0]], b_ub=[4, 1])
    >>> result.fun, result.x, result.ineqlin.marginals
    (-9.0, array([1., 3.]), array([-2., -1.]))
    >>> linprog([1], A_ub=[[1]], b_ub=[-1]).certificate.farkas
    array([-1.])
    """
    from scipy.optimize import OptimizeWarning

    if method.lower() not in METHODS:
        raise ValueError(f"Unknown solver '{method}'")
    if callback is not None:
        raise NotImplementedError("there is no callback; progress=True shows the iterations")
    if integrality is not None and NUMPY.adopt(integrality).any():
        raise NotImplementedError("integer variables are not supported; use scipy.optimize.milp")
    if x0 is not None:
        warn("x0 is ignored; pivotry.lp.solve can start from a point or a basis", OptimizeWarning)
    keywords: dict[str, Any] = {"method": METHODS[method.lower()], **_solver_options(options or {})}
    if progress:
        keywords["progress"] = True

    kind = kind_of(c, A_ub, b_ub, A_eq, b_eq, bounds)
    given = (A_ub, A_eq), (c,), (b_ub, b_eq), (bounds,)
    costs = _finite_vector(c, "c")
    if costs.size == 0:
        raise ValueError("c must not be empty")
    A_ub, b_ub = _constraints(A_ub, b_ub, "ub", costs.size)
    A_eq, b_eq = _constraints(A_eq, b_eq, "eq", costs.size)
    lower, upper = _column_bounds(bounds, costs.size)
    # The costs bring the call to the arrays' device, and its results to their kind.
    model = lp.Model(
        kind.adopt(costs),
        _stacked(A_ub, A_eq),
        row_lower=np.append(np.full(b_ub.size, -np.inf), b_eq),
        row_upper=np.append(np.where(b_ub < _INFINITE, b_ub, np.inf), b_eq),
        column_lower=lower,
        column_upper=upper,
        epsilons=lp.Epsilons(*(epsilon_of(*arrays) for arrays in given)),
    )
    return _result(kind, model, lp.solve(model, device=device, **keywords), b_ub.size)
