"""What the real sparse matrix and the one over GF(2) share."""

import threading
from abc import ABC, abstractmethod
from typing import TypeVar

from ._arrays import NUMPY, Array, Dtype, Kind, kind_of
from ._calls import Device, Settings, choose_gpu, settings_for
from ._loader import native
from ._patterns import Pattern

_Self = TypeVar("_Self", bound="Operator")


class Operator(ABC):
    """A sparse matrix, which is laid out for a device and a type when it is first used there."""

    __array_ufunc__ = None  # So that NumPy leaves x @ self to us.

    def __init__(self, pattern: Pattern, device: Device) -> None:
        choose_gpu(NUMPY, device)
        self._pattern = pattern
        self._device = device
        self._is_transposed = False
        self._products: dict[tuple[int, Dtype], native.Product] = {}
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, object]:
        return {
            key: value for key, value in vars(self).items() if key not in ("_products", "_lock")
        }

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _products={}, _lock=threading.Lock())

    def __repr__(self) -> str:
        entries = self._pattern.indices.size
        return f"<{type(self).__module__}.Matrix of shape {self.shape} with {entries} entries>"

    @property
    def shape(self) -> tuple[int, int]:
        pattern = self._oriented_pattern()
        return pattern.rows, pattern.columns

    @property
    def T(self: _Self) -> _Self:
        """The transpose, which shares this matrix's memory."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _is_transposed=not self._is_transposed)
        return other

    def __matmul__(self, x: Array) -> Array:
        """The product with a vector, or with each column of a matrix. It has the kind of x."""
        kind = kind_of(x)
        x = kind.adopt(x)
        if x.ndim not in (1, 2) or x.shape[0] != self.shape[1]:
            raise ValueError(f"cannot multiply the shapes {self.shape} and {tuple(x.shape)}")
        with kind.current():
            if x.ndim == 1:
                return self._multiply(kind, x[:, None])[:, 0]
            return self._multiply(kind, x)

    def __rmatmul__(self, x: Array) -> Array:
        kind = kind_of(x)
        with kind.current():
            return kind.xp.moveaxis(self.T @ kind.xp.moveaxis(kind.adopt(x), 0, -1), 0, -1)

    def _oriented_pattern(self) -> Pattern:
        return self._pattern.transposed() if self._is_transposed else self._pattern

    def _apply(self, kind: Kind, x: Array) -> Array:
        """The product with an x that the compiled module takes as it is."""
        settings = settings_for(kind, self._device)
        dtype = kind.dtype(x)
        with self._lock:
            if (product := self._products.get((settings[0], dtype))) is None:
                product = self._products[settings[0], dtype] = self._prepare(settings, dtype)
        y = kind.empty((self.shape[0], x.shape[1]), dtype)
        product.apply(settings, kind.export(x), kind.export(y), self._is_transposed)
        kind.hand_over()
        return y

    @abstractmethod
    def _prepare(self, settings: Settings, dtype: Dtype) -> native.Product: ...

    @abstractmethod
    def _multiply(self, kind: Kind, x: Array) -> Array: ...
