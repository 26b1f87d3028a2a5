"""Standardising by running statistics."""

import torch
from torch import Tensor, nn


class Normaliser(nn.Module):
    """The statistics change only when `update` is called."""

    mean: Tensor
    variance: Tensor
    count: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("variance", torch.ones(size))
        self.register_buffer("count", torch.zeros((), dtype=torch.int64))

    def forward(self, values: Tensor) -> Tensor:
        return ((values - self.mean) * (self.variance + 1e-6).rsqrt()).clamp(-10, 10)

    def undo(self, standardised: Tensor) -> Tensor:
        return standardised * (self.variance + 1e-6).sqrt() + self.mean

    def update(self, values: Tensor) -> None:
        values = values.flatten(end_dim=-2)
        self.count += len(values)
        share = len(values) / self.count
        variance, mean = torch.var_mean(values, dim=0, correction=0)
        shift = mean - self.mean
        self.mean += share * shift
        self.variance += share * (variance - self.variance + (1 - share) * shift.square())
