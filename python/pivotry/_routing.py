"""Sends a dense call straight to the compiled module, or through PyTorch's operators."""

import sys
from typing import Any

from . import _dense


def jobs_for(*values: object) -> Any:
    """`_torch` if PyTorch must see the call, to differentiate, map, trace or cast. Else `_dense`.

    torch.compile reads this function too.
    """
    if (torch := sys.modules.get("torch")) is None:
        return _dense
    tensor = torch.Tensor
    has_tensor = is_watched = False
    for value in values:
        if isinstance(value, tensor):
            has_tensor = True
            # A subclass, such as a fake tensor, may have no memory to read.
            is_plain = type(value) is tensor or type(value) is torch.nn.Parameter
            if not is_plain or (value.requires_grad and torch.is_grad_enabled()):
                is_watched = True
    if has_tensor and (
        is_watched
        or torch.compiler.is_dynamo_compiling()
        or torch.autograd.forward_ad._current_level >= 0
        or torch._C._are_functorch_transforms_active()
        or torch._C._len_torch_dispatch_stack()
        or torch._C._is_tracing()
        or torch._C._is_any_autocast_enabled()
    ):
        from . import _torch

        return _torch
    return _dense
