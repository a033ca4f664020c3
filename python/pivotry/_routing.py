"""Sends a dense call straight to the compiled module, or through PyTorch's operators."""

import sys
from typing import Any

from . import _dense


def is_transformed(torch: Any, values: tuple[object, ...]) -> bool:
    """Whether more than reverse mode is at work, so that the dispatcher must see the call."""
    for value in values:
        # A subclass, such as a fake tensor, may have no memory to read.
        is_plain = type(value) is torch.Tensor or type(value) is torch.nn.Parameter
        if not is_plain and isinstance(value, torch.Tensor):
            return True
    return bool(
        torch.compiler.is_dynamo_compiling()
        or torch.autograd.forward_ad._current_level >= 0
        or torch._C._are_functorch_transforms_active()
        or torch._C._len_torch_dispatch_stack()
        or torch._C._is_tracing()
        or torch._C._is_any_autocast_enabled()
    )


def jobs_for(*values: object) -> Any:
    """`_torch` if PyTorch must see the call, to differentiate, map, trace or cast. Else `_dense`.

    torch.compile reads this function too.
    """
    if (torch := sys.modules.get("torch")) is None:
        return _dense
    has_tensor = needs_gradient = False
    for value in values:
        if isinstance(value, torch.Tensor):
            has_tensor = True
            needs_gradient = needs_gradient or value.requires_grad
    if (needs_gradient and torch.is_grad_enabled()) or (
        has_tensor and is_transformed(torch, values)
    ):
        from . import _torch

        return _torch
    return _dense
