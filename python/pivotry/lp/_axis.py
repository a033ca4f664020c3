"""The rows or the columns of a Solver: their names, and how they are chosen."""

from itertools import compress

import numpy as np

from .._arrays import NUMPY, Array, HostArray

_LETTERS = {"row": "c", "column": "x"}
_NEW_PLACES = {"row": "basic", "column": "at_zero"}


def spans_axis(chosen: Array) -> bool:
    """Whether it is None, a slice or a mask, and not numbers or names."""
    if isinstance(chosen, int | str):
        return False
    return chosen is None or isinstance(chosen, slice) or NUMPY.adopt(chosen).dtype == bool


class Axis:
    """The rows or the columns, which are chosen by number, name, slice or mask."""

    def __init__(self, owner: str, count: int, names: list[str] | None) -> None:
        self.owner, self.count = owner, 0
        # Those of the last basis, which lack the lines that came later.
        self.places: HostArray | None = None
        # An empty name stands for the default.
        self._names: list[str] | None = None
        self._numbers: dict[str, int] = {}
        self.extend(count, self.checked(names, count))

    def checked(self, names: list[str] | str | None, count: int) -> list[str] | None:
        listed = [names] if isinstance(names, str) else None if names is None else list(names)
        if listed is not None and len(listed) != count:
            raise ValueError(f"there are {len(listed)} names for {count} {self.owner}s")
        return listed

    def names(self) -> list[str] | None:
        """None if no line was ever named."""
        return None if self._names is None else self._all_names()

    def _all_names(self) -> list[str]:
        """An unnamed line is c1... or x1... by its position, with _ added if that name is taken."""
        names = list(self._names or [""] * self.count)
        taken = set(names)
        for at, name in enumerate(names):
            if name == "":
                names[at] = f"{_LETTERS[self.owner]}{at + 1}"
                while names[at] in taken:
                    names[at] += "_"
        return names

    def all_places(self) -> HostArray:
        """A new row is basic and a new column is not, so the basis matrix stays regular."""
        known = () if self.places is None else self.places
        return np.array([*known, *[_NEW_PLACES[self.owner]] * (self.count - len(known))])

    def extend(self, count: int, names: list[str] | None) -> range:
        added = range(self.count, self.count + count)
        if names is not None and self._names is None:
            self._names = [""] * self.count
        if self._names is not None:
            self._names += names or [""] * count
        self.count += count
        self._numbers = {}
        return added

    def remove(self, chosen: HostArray) -> None:
        stays = np.ones(self.count, bool)
        stays[chosen] = False
        if self._names is not None:
            self._names = list(compress(self._names, stays.tolist()))
        if self.places is not None:
            self.places = self.places[stays[: self.places.size]]
        self.count = int(np.count_nonzero(stays))
        self._numbers = {}

    def _number_of(self, name: str) -> int:
        if name not in self._numbers:
            # The defaults take longer to list, so they come second.
            given = self._names or []
            self._numbers = {}
            for at, own in enumerate(given if name != "" and name in given else self._all_names()):
                self._numbers[own] = -1 if own in self._numbers else at
            self._numbers.pop("", None)
        if name not in self._numbers:
            raise KeyError(f"no {self.owner} is named {name!r}")
        if self._numbers[name] < 0:
            raise ValueError(f"several {self.owner}s are named {name!r}")
        return self._numbers[name]

    def numbers(self, chosen: Array) -> HostArray:
        if type(chosen) is int and 0 <= chosen < self.count:  # For a loop of small changes.
            return np.array([chosen], np.int64)
        if chosen is None:
            return np.arange(self.count, dtype=np.int64)
        if isinstance(chosen, slice):
            return np.arange(*chosen.indices(self.count), dtype=np.int64)
        given = NUMPY.adopt(chosen)
        if given.dtype == bool and given.shape == (self.count,):
            return np.flatnonzero(given).astype(np.int64)
        if given.dtype.kind in "UO":
            names = np.asarray(chosen, object).reshape(-1)
            return np.array([self._number_of(name) for name in names], np.int64)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise TypeError(f"choose {self.owner}s by numbers, names, a slice or a whole mask")
        numbers: HostArray = given.astype(np.int64).reshape(-1)
        if (numbers.view(np.uint64) < self.count).all():
            return numbers
        if not -self.count <= numbers.min() <= numbers.max() < self.count:
            raise IndexError(f"a {self.owner} is not among the {self.count} that there are")
        return numbers % self.count

    def select(self, chosen: Array) -> tuple[HostArray | None, HostArray | range]:
        """The numbers as the compiled module takes them, with None for all, and as a sequence."""
        if chosen is None:
            return None, range(self.count)
        numbers = self.numbers(chosen)
        return numbers, numbers
