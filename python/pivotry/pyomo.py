"""Pivotry as a solver of Pyomo's linear programs. Importing this registers the name "pivotry"."""

import contextlib
import datetime
import io
import math
import sys
import time
from collections.abc import Iterator, Mapping
from typing import Any

from . import __version__, lp
from ._computed import solve_as_computed
from ._modelling import Run, checked_options, release_of, require_tool, starting_point, takes_start
from ._trouble import warn

require_tool("pyomo", "6.11")

from pyomo.common.config import Bool, ConfigValue
from pyomo.common.tee import TeeStream, capture_output
from pyomo.common.timing import HierarchicalTimer
from pyomo.contrib.solver.common import util
from pyomo.contrib.solver.common.base import Availability, LegacySolverWrapper, SolverBase
from pyomo.contrib.solver.common.config import SolverConfig
from pyomo.contrib.solver.common.factory import SolverFactory
from pyomo.contrib.solver.common.results import Results, SolutionStatus, TerminationCondition
from pyomo.core.staleflag import StaleFlagManager

from ._pyomo_model import Extracted, extract
from ._pyomo_solution import Loader, import_suffixes

__all__ = ["Pivotry"]

_STATUSES = {
    "optimal": (TerminationCondition.convergenceCriteriaSatisfied, SolutionStatus.optimal),
    "approximate": (TerminationCondition.convergenceCriteriaSatisfied, SolutionStatus.feasible),
    "infeasible": (TerminationCondition.provenInfeasible, SolutionStatus.noSolution),
    "unbounded": (TerminationCondition.unbounded, SolutionStatus.noSolution),
    "limit": (TerminationCondition.maxTimeLimit, SolutionStatus.noSolution),
    "check_failed": (TerminationCondition.error, SolutionStatus.noSolution),
}


def _termination(
    solution: lp.Solution, options: Mapping[str, Any], seconds: float
) -> TerminationCondition:
    if solution.status == "limit":
        if solution.iterations >= options.get("iteration_limit", math.inf):
            return TerminationCondition.iterationLimit
        if seconds < options.get("time_limit", math.inf):
            # The errors stopped falling toward the tolerance.
            return TerminationCondition.minStepLength
    return _STATUSES[solution.status][0]


@contextlib.contextmanager
def _timed(timer: HierarchicalTimer, stage: str) -> Iterator[None]:
    timer.start(stage)
    try:
        yield
    finally:
        timer.stop(stage)


def _failure(error: type[Exception], run: Run, option: str) -> Exception:
    return error(f"{run.summary()}. Pass {option}=False to get results without an optimum")


class Pivotry(SolverBase):
    """The solver that `SolverFactory("pivotry")` gives, in either of Pyomo's interfaces.

    It fills the import suffixes `dual`, `rc` and `slack`. A model that is not a linear program
    raises Pyomo's `IncompatibleModelError`. After a solve, `last_run.solution` is the
    `lp.Solution`.

    Parameters
    ----------
    solver_options : dict
        Those of `pivotry.lp.solve`. In the older interface they are `options`.
    warmstart : bool
        Whether to start from this solver's last basis for the model, or else from the variables'
        values.

    Examples
    --------
    >>> import pyomo.environ as pyo
    >>> model = pyo.ConcreteModel()
    >>> model.x, model.y = pyo.Var(bounds=(0, 1)), pyo.Var(bounds=(0, None))
    >>> model.profit = pyo.Objective(expr=3 * model.x + 2 * model.y, sense=pyo.maximize)
    >>> model.limit = pyo.Constraint(expr=model.x + model.y <= 4)
    >>> model.dual = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    >>> results = pyo.SolverFactory("pivotry").solve(model)
    >>> pyo.check_optimal_termination(results), model.y.value, model.dual[model.limit]
    (True, 3.0, 2.0)
    """

    CONFIG = SolverConfig()
    CONFIG.declare(
        "warmstart",
        ConfigValue(False, Bool, "Start from the last basis, or else from the variables' values."),
    )

    last_run: Run | None = None
    _last_block: Any = None

    def available(self) -> Availability:
        return Availability.FullLicense

    def version(self) -> tuple[int, ...]:
        return release_of(__version__)

    def solve(self, model: Any, **keywords: Any) -> Results:
        began, timestamp = time.perf_counter(), datetime.datetime.now(datetime.timezone.utc)
        config = self.config(value=keywords, preserve_implicit=True)
        given = {"progress": bool(config.tee), "time_limit": config.time_limit}
        options = checked_options(given | dict(config.solver_options.items()))
        if config.threads is not None:
            warn("threads is ignored; OMP_NUM_THREADS limits Pivotry's threads")
        timer = config.timer or HierarchicalTimer()
        StaleFlagManager.mark_all_as_stale()

        with _timed(timer, "extract"):
            extracted = extract(model)
        is_warm = config.warmstart and takes_start(options)
        start = self._start_for(model, extracted) if is_warm else None
        log = io.StringIO()
        with _timed(timer, "optimize"), contextlib.ExitStack() as stack:
            if config.tee:
                stack.enter_context(capture_output(TeeStream(log, *config.tee)))
            solution = solve_as_computed(extracted.model, start, options)
            run = Run(extracted.model, solution, extracted.constraints, extracted.variables)
            print(run.summary(), file=sys.stderr if config.tee else log)
        self.last_run, self._last_block = run, model

        results = self._results_of(model, run, extracted.has_objective)
        results.termination_condition = _termination(solution, options, time.perf_counter() - began)
        results.solver_config, results.solver_log = config, log.getvalue()
        if not run.has_optimum and config.raise_exception_on_nonoptimal_result:
            raise _failure(util.NoOptimalSolutionError, run, "raise_exception_on_nonoptimal_result")
        if config.load_solutions:
            if not run.has_optimum:
                raise _failure(util.NoFeasibleSolutionError, run, "load_solutions")
            with _timed(timer, "load solution"):
                results.solution_loader.load_solution()
        results.timing_info.start_timestamp, results.timing_info.timer = timestamp, timer
        results.timing_info.wall_time = time.perf_counter() - began
        return results

    def _start_for(self, block: Any, extracted: Extracted) -> lp.Solution | lp.Point | None:
        if self.last_run and block is self._last_block:
            return self.last_run.start_for(extracted.constraints, extracted.variables)
        return starting_point([variable.value for variable in extracted.variables])

    def _results_of(self, block: Any, run: Run, has_objective: bool) -> Results:
        results = Results()
        results.solver_name, results.solver_version = self.name, self.version()
        results.solution_loader = Loader(block, run)
        results.solution_status = _STATUSES[run.solution.status][1]
        results.extra_info.iterations = run.solution.iterations
        if has_objective:
            no_bound = math.inf if run.model.maximize else -math.inf
            is_proved = run.solution.status == "optimal"
            results.objective_bound = run.solution.objective if is_proved else no_bound
            results.incumbent_objective = run.solution.objective if run.has_optimum else None
        return results


class _LegacyPivotry(LegacySolverWrapper, Pivotry):
    """The solver in the older interface, which is that of `pyomo.environ.SolverFactory`."""

    def warm_start_capable(self) -> bool:
        return True

    def solve(
        self, model: Any, *arguments: Any, warmstart: bool | None = None, **keywords: Any
    ) -> Any:
        # In this interface a call's options last only for it, but Pyomo's wrapper would keep them.
        config = self.config
        options, kept = config.solver_options.value(), (config.time_limit, config.warmstart)
        if warmstart is not None:
            config.warmstart = warmstart
        try:
            results = super().solve(model, *arguments, **keywords)
        finally:
            config.solver_options.reset()
            config.solver_options.set_value(options)
            config.time_limit, config.warmstart = kept
        # A solution that is left to be loaded later gets only duals and reduced costs from Pyomo.
        if self.last_run and len(results.solution) and "slack" in dict(import_suffixes(model)):
            stored = results.solution(0)
            for constraint, slack in Loader(model, self.last_run).get_slacks().items():
                symbol = stored.symbol_map.getSymbol(constraint)
                stored.constraint.setdefault(symbol, {})["Slack"] = slack
        return results


SolverFactory.register("pivotry", doc="Pivotry's solver of linear programs")(
    Pivotry, _LegacyPivotry
)
