"""An lp.Solution by Pyomo's variables and constraints."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from pyomo.common.collections import ComponentMap
from pyomo.contrib.solver.common import util
from pyomo.contrib.solver.common.solution_loader import SolutionLoader
from pyomo.core import Suffix
from pyomo.core.kernel.block import IBlock
from pyomo.core.kernel.suffix import import_suffix_generator
from pyomo.core.staleflag import StaleFlagManager

from . import lp
from ._arrays import HostArray
from ._modelling import Run


def _mapped(items: Sequence[Any], values: HostArray, wanted: Sequence[Any] | None) -> Any:
    found = ComponentMap(zip(items, values.tolist(), strict=True))
    return found if wanted is None else ComponentMap((item, found[item]) for item in wanted)


def import_suffixes(block: Any) -> list[tuple[str, Any]]:
    """The suffixes that a solver fills, with their names. A block's come before its children's."""
    if isinstance(block, IBlock):
        return [(suffix.storage_key, suffix) for suffix in import_suffix_generator(block)]
    suffixes = block.component_objects(Suffix, active=True)
    return [(suffix.local_name, suffix) for suffix in suffixes if suffix.import_enabled()]


class Loader(SolutionLoader):
    """Hands a run's vectors to Pyomo by variable and by constraint."""

    def __init__(self, block: Any, run: Run) -> None:
        self._pyomo_model = block
        self._run = run
        # Loading leaves the fixed variables as they are.
        self._is_free = [not variable.fixed for variable in run.variables]

    def _optimum(self, otherwise: type[Exception]) -> lp.Solution:
        if not self._run.has_optimum:
            raise otherwise()
        return self._run.solution

    def get_number_of_solutions(self) -> int:
        return int(self._run.has_optimum)

    def _values(self, wanted: Sequence[Any] | None) -> Iterable[tuple[Any, float]]:
        x = self._optimum(util.NoSolutionError).x
        if wanted is None:
            return compress(zip(self._run.variables, x.tolist(), strict=True), self._is_free)
        return list(_mapped(self._run.variables, x, wanted).items())

    def get_vars(self, vars_to_load: Sequence[Any] | None = None) -> Any:
        return ComponentMap(self._values(vars_to_load))

    def load_vars(self, vars_to_load: Sequence[Any] | None = None) -> None:
        """Pyomo's own goes through a map, which takes most of a large model's time."""
        for variable, value in self._values(vars_to_load):
            variable.set_value(value, skip_validation=True)
        StaleFlagManager.mark_all_as_stale(delayed=True)

    def get_reduced_costs(self, vars_to_load: Sequence[Any] | None = None) -> Any:
        reduced_costs = self._optimum(util.NoReducedCostsError).reduced_costs
        return _mapped(self._run.variables, reduced_costs, vars_to_load)

    def get_duals(self, cons_to_load: Sequence[Any] | None = None) -> dict[Any, float]:
        duals = self._optimum(util.NoDualsError).duals
        return dict(_mapped(self._run.constraints, duals, cons_to_load).items())

    def get_slacks(self, cons_to_load: Sequence[Any] | None = None) -> dict[Any, float]:
        """Each bound less its constraint's body. For a range that is the farther bound's."""
        activities = self._optimum(util.NoSolutionError).activities
        below = self._run.model.row_lower - activities
        above = self._run.model.row_upper - activities
        takes_lower = np.isfinite(below) & (np.isinf(above) | (-below >= above))
        slacks = np.where(takes_lower, below, above)
        return dict(_mapped(self._run.constraints, slacks, cons_to_load).items())

    def load_import_suffixes(self) -> None:
        """Unlike Pyomo's own, it knows of slacks and of the kernel's blocks."""
        sources = {"dual": self.get_duals, "rc": self.get_reduced_costs, "slack": self.get_slacks}
        for name, suffix in import_suffixes(self._pyomo_model):
            suffix.clear()
            # The outermost suffix of a name gets the values.
            if source := sources.pop(name, None):
                suffix.update(source())
