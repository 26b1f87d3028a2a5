"""Code that is written once for the CPU and the GPU. An open engine makes its device torch's default.

The host must not wait for the GPU in the middle of a step, or the GPU would then wait for the host.
"""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

T = TypeVar("T")
_copied: dict[str, Tensor] = {}


def on_gpu() -> bool:
    return torch.get_default_device().type == "cuda"


def constant(values: Any) -> Tensor:
    """`torch.tensor(values)`, copied to a GPU only the first time. Never change it in place."""
    if not on_gpu():
        return torch.tensor(values)
    if (key := repr(values)) not in _copied:
        _copied[key] = torch.tensor(values)
    return _copied[key]


def possibly(mask: Tensor) -> bool:
    """False only if no entry is set. On a GPU, masked work costs less than asking."""
    return on_gpu() or bool(mask.any())


def by_default_on(device: torch.device | str) -> AbstractContextManager[object]:
    """Costs nothing where that is the default already."""
    device = torch.device(device)
    return nullcontext() if device == torch.get_default_device() else device


def moved(tensors: T, device: torch.device | str) -> T:
    """Takes nested dicts and lists."""
    result: T = tree_map_only(Tensor, lambda tensor: tensor.to(device), tensors)
    return result
