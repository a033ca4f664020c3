"""X = A⁻¹, whose change is −X·dA·X."""

from typing import Any

from torch import Tensor

from .. import _dense
from .operators import Operator, Options, Point, Tensors
from .triangles import as_read, onto_read


def pull_inverse(x: Tensor, gradient: Tensor, options: Options) -> Tensor:
    return onto_read(-(x.mH @ gradient @ x.mH), options)


class Inverse(Operator):
    name = "inv"

    def compute(self, options: Options, tensors: Tensors) -> Any:
        return _dense.inv(tensors[0], False, options.manner())

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        return (pull_inverse(at.cleared(at.saved[0]), gradients[0], at.options),)

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        x = at.cleared(at.saved[0])
        return (-(x @ as_read(at.cleared(tangents[0]), at.options) @ x),)


INVERSE = Inverse()
