"""Registers a job with torch.library: its kernel, its shapes, its derivatives and its vmap rule.

torch.library.register_autograd has no forward mode and does not work under torch.func, and
torch.compile stops at an autograd.Function that has a jvp. So an operator's kernel for the Autograd
key applies a function of one level and dispatches again below itself, as PyTorch's own do.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeAlias

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd.forward_ad import _set_fwd_grad_enabled

from .._findings import DERIVATIVE, RCOND, STATUS, Report
from .._stacks import POSITIVE_DEFINITE, Manner

_LIBRARY = torch.library.Library("pivotry", "DEF")

# A tag is the same for every call, and one without statuses waits for the GPU.
_TAGS = tuple(
    getattr(torch.Tag, name)
    for name in ("pt2_compliant_tag", "cudagraph_unsafe")
    if hasattr(torch.Tag, name)
)

Tensors: TypeAlias = Sequence[Any]
"""Tensors, or None for one that is absent or zero."""


class Options(NamedTuple):
    """The arguments of every operator after its tensors."""

    check: bool
    report: Report
    device: str | None
    progress: bool
    structure: int
    lower: bool
    adjoint: bool
    unit_diagonal: bool

    @property
    def is_definite(self) -> bool:
        return self.structure == POSITIVE_DEFINITE

    @property
    def has_statuses(self) -> bool:
        return self.report == STATUS

    def apart(self, found: Any) -> tuple[Any, Tensor | None]:
        """The result and the figures in what a job of `_dense` returns."""
        return (found[0], found[1]) if self.report in (RCOND, STATUS) else (found, None)

    def manner(self) -> Manner:
        form = self.structure, self.lower, 2 * self.adjoint, self.unit_diagonal
        return self.check, self.report, self.device, self.progress, form

    def derived(self, **changes: Any) -> "Options":
        """For a step of this call's derivative."""
        report = STATUS if self.has_statuses else DERIVATIVE
        return self._replace(report=report, progress=False, **changes)


_OPTIONS_SCHEMA = (
    "bool check, int report, str? device, bool progress, int structure, bool lower, bool adjoint, "
    "bool unit_diagonal"
)


def joint_stack(a: Tensor, b: Tensor) -> Sequence[int]:
    first, second = tuple(a.shape[:-2]), tuple(b.shape[:-2])
    return tuple(torch.broadcast_shapes(first, second)) if first and second else first + second


@dataclass(frozen=True)
class Point:
    """What a call left for its derivatives."""

    options: Options
    saved: Tensors
    is_wanted: Sequence[bool]
    """For each argument, whether a gradient is."""
    failed: Tensor | None
    """In a call with statuses, the items that have no derivative."""

    def cleared(self, x: Any) -> Any:
        """With zeros for those items, since a sum over the stack would spread their NaN.

        Clearing what enters and leaves a rule also keeps NaN out of the rule's own derivatives.
        """
        if self.failed is None or x is None:
            return x
        return torch.where(self.failed[(..., *[None] * (x.ndim - self.failed.ndim))], 0, x)


class Operator(ABC):
    """pivotry::NAME(tensors..., options...) -> (results..., figures), all of them row-major.

    The figures are the statuses or rcond, or else have one more axis, which is empty. The stack of
    an argument `b` is broadcast against that of the others, which have the same one.
    """

    name: ClassVar[str]
    arguments: ClassVar[dict[str, int]] = {"Tensor a": 2}
    """Each with the number of its axes after the stack's."""
    results: ClassVar[int] = 1
    constants: ClassVar[int] = 0
    """How many of the last results have no derivative."""

    @abstractmethod
    def compute(self, options: Options, tensors: Tensors) -> Any:
        """What a job of `_dense` returns."""

    def allocate(self, tensors: Tensors) -> Tensors:
        """Empty results."""
        return (tensors[0].new_empty((*self.stack(tensors), *tensors[0].shape[-2:])),)

    def when_differentiated(self, options: Options, tensors: Tensors) -> Tensors | None:
        """The outputs from another call, which leaves more for the derivatives. Or else None."""
        return None

    def save(self, tensors: Tensors, results: Tensors) -> Tensors:
        return results

    def failures(self, statuses: Tensor) -> Tensor:
        return statuses != 0

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        """Reverse mode: the gradients of the leading arguments, from those of the results."""
        raise RuntimeError(f"pivotry::{self.name} has no derivative")

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        """Forward mode: the tangents of the leading results, from those of the arguments."""
        raise RuntimeError(f"pivotry::{self.name} has no derivative")

    def __init__(self) -> None:
        returns = ", ".join(["Tensor"] * (self.results + 1))
        _LIBRARY.define(
            f"{self.name}({', '.join(self.arguments)}, {_OPTIONS_SCHEMA}) -> ({returns})",
            tags=_TAGS,
        )
        self._overload = getattr(torch.ops.pivotry, self.name).default
        # torch.compile traces the operator, and must not also try the Python beneath it.
        unseen = torch.compiler.disable
        rules = {"forward": self._forward, "backward": self._backward, "jvp": self._jvp}
        self._function: Any = type(
            f"Pivotry{type(self).__name__}",
            (torch.autograd.function._SingleLevelFunction,),
            {name: staticmethod(unseen(rule)) for name, rule in rules.items()},
        )
        _LIBRARY.impl(self.name, unseen(self._kernel), "CompositeExplicitAutograd")
        _LIBRARY.impl(self.name, unseen(self._autograd), "Autograd", with_keyset=True)
        torch.library.register_fake(self._overload, self._fake, lib=_LIBRARY)
        torch.library.register_vmap(self._overload, unseen(self._vmap), lib=_LIBRARY)

    def __call__(self, options: Options, *tensors: Any) -> Any:
        return self._overload(*tensors, *options)

    def record(self, options: Options, tensors: Tensors) -> Any:
        """For plain reverse mode, which needs no dispatcher. No result may be a view."""
        return self._function.apply((None, None, options), *tensors)

    def _split(self, arguments: Sequence[Any]) -> tuple[Tensors, Options]:
        count = len(self.arguments)
        return arguments[:count], Options(*arguments[count:])

    def _kernel(self, *arguments: Any) -> Tensors:
        tensors, options = self._split(arguments)
        with (
            torch.no_grad(),
            _set_fwd_grad_enabled(False),
            torch._C._DisableAutocast(),
            torch._C._AutoDispatchBelowADInplaceOrView(),  # Or a result could count as a view.
        ):
            return self._outputs(options, tensors)

    def _outputs(self, options: Options, tensors: Tensors) -> Tensors:
        found, figures = options.apart(self.compute(options, tensors))
        results = [x.contiguous() for x in ([found] if self.results == 1 else found)]
        stack = self.stack(tensors)
        if figures is None:
            return *results, results[0].new_empty((*stack, 0), dtype=torch.uint8)
        # Right-hand sides that share a matrix share its rcond.
        return *results, figures.expand(stack).contiguous()

    def _fake(self, *arguments: Any) -> Tensors:
        tensors, options = self._split(arguments)
        stack = self.stack(tensors)
        shape = stack if options.report in (RCOND, STATUS) else (*stack, 0)
        dtype = torch.float64 if options.report == RCOND else torch.uint8
        return *self.allocate(tensors), tensors[0].new_empty(shape, dtype=dtype)

    def stack(self, tensors: Tensors) -> Sequence[int]:
        """The shape of the results' stack."""
        return tuple(tensors[0].shape[:-2])

    def _vmap(self, info: Any, mapped_axes: Sequence[Any], *arguments: Any) -> tuple[Any, int]:
        """The mapped axis becomes the first of the stack. Matrices that lack it are shared."""
        tensors, options = self._split(arguments)
        given = list(zip(tensors, mapped_axes, self.arguments.items(), strict=False))
        rank = max(
            x.ndim - (axis is not None) - own for x, axis, (_, own) in given if x is not None
        )
        maps_matrices = any(axis is not None for _, axis, (name, _) in given if name != "Tensor b")
        stacked = []
        for x, axis, (name, own) in given:
            if axis is not None:
                x = x.movedim(axis, 0)
            elif x is not None and maps_matrices and name != "Tensor b":
                x = x.expand(info.batch_size, *x.shape)
            else:
                stacked.append(x)
                continue
            stacked.append(x[(slice(None), *[None] * (1 + rank + own - x.ndim))])
        return self(options, *stacked), 0

    def _autograd(self, keys: Any, *arguments: Any) -> Any:
        tensors, options = self._split(arguments)
        modes = torch.is_grad_enabled(), torch._C._is_fwd_grad_enabled()
        given = [x for x in tensors if x is not None and not x.is_inference()]
        if not (
            (modes[0] and any(x.requires_grad for x in given))
            or (modes[1] and any(torch._unpack_dual(x, 0).tangent is not None for x in given))
        ):
            return self._below_autograd(keys, tensors, options)
        if (outputs := self.when_differentiated(options, tensors)) is not None:
            return tuple(outputs)
        with enable_single_level_autograd_function():
            return self._function.apply((keys, modes, options), *tensors)

    def _below_autograd(self, keys: Any, tensors: Tensors, options: Options) -> Any:
        with torch._C._AutoDispatchBelowAutograd():
            below = keys & torch._C._after_autograd_keyset
            return self._overload.redispatch(below, *tensors, *options)

    def _forward(self, context: Any, call: Any, *tensors: Any) -> Any:
        keys, modes, options = call
        if keys is None:
            *results, figures = self._outputs(options, tensors)
        else:
            # Applying the function turned both modes off, and outer transforms still need them.
            with torch.set_grad_enabled(modes[0]), _set_fwd_grad_enabled(modes[1]):
                *results, figures = self._below_autograd(keys, tensors, options)
        saved = *self.save(tensors, results), figures if options.has_statuses else None
        context.options = options
        context.save_for_backward(*saved)
        context.save_for_forward(*saved)
        context.mark_non_differentiable(*results[self.results - self.constants :], figures)
        context.set_materialize_grads(False)
        return *results, figures

    def _point(self, context: Any, saved: Tensors) -> Point:
        failed = None if saved[-1] is None else self.failures(saved[-1])
        return Point(context.options, saved[:-1], context.needs_input_grad[1:], failed)

    def _backward(self, context: Any, *gradients: Any) -> Tensors:
        found: Tensors = ()
        if any(gradient is not None for gradient in gradients[:-1]):
            at = self._point(context, context.saved_tensors)
            with torch._C._DisableAutocast():
                found = self.pull(at, [at.cleared(gradient) for gradient in gradients[:-1]])
        return None, *found, *[None] * (len(self.arguments) - len(found))

    def _jvp(self, context: Any, _: None, *tangents: Any) -> Tensors:
        # PyTorch turns forward mode off here, which would make an outer jvp silently zero. With it
        # on, the saved tensors must shed this level's own tangents.
        with _set_fwd_grad_enabled(True), torch._C._DisableAutocast():
            saved = [x if x is None else torch._unpack_dual(x, 0)[0] for x in context.saved_tensors]
            at = self._point(context, saved)
            found = [at.cleared(tangent) for tangent in self.push(at, tangents)]
        return *found, *[None] * (self.results + 1 - len(found))
