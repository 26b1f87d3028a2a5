"""Readings of whole numbers. Noise may have moved one, so each counts as the nearest that exists."""

from collections.abc import Sequence

import torch
from torch import Tensor

Ranges = Sequence[tuple[int, int]]  # the first value and the number of values of each entry


def indices(value: Tensor, ranges: Ranges) -> list[Tensor]:
    """Each entry counted from zero."""
    return [
        (entry.round().long() - first).clamp(0, count - 1)
        for entry, (first, count) in zip(value.unbind(-1), ranges, strict=True)
    ]


def one_hot(value: Tensor, ranges: Ranges | None) -> Tensor:
    """A reading without ranges is continuous, and stays as it is."""
    if ranges is None:
        return value
    columns = [
        index[..., None] == torch.arange(count, device=value.device)
        for index, (_, count) in zip(indices(value, ranges), ranges, strict=True)
    ]
    return torch.cat(columns, dim=-1).float()
