"""An actor that looks up the value of each action in a table, and takes the best."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor

from rlframe.env.categories import indices
from rlframe.policy.actor import Actor, Interface


class TableActor(Actor):
    """A row for each combination of readings, and a column for each value of a one-entry action."""

    memory_size = 0
    values: Tensor

    def __init__(self, interface: Interface) -> None:
        super().__init__(interface)
        self.register_buffer("values", torch.zeros(table_shape(interface), dtype=torch.float64))

    def row(self, readings: Mapping[str, Tensor]) -> Tensor:
        row = torch.tensor(0)
        for name, ranges in self.interface.categories.items():
            for index, (_, count) in zip(indices(readings[name], ranges), ranges, strict=True):
                row = row * count + index
        return row

    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        best = self.values[self.row(readings)].argmax(dim=-1, keepdim=True)
        return self.interface.bin_values(best), memory


def table_shape(interface: Interface) -> tuple[int, int]:
    counts = [count for ranges in interface.categories.values() for _, count in ranges]
    return math.prod(counts), math.prod(interface.bins or ())
