"""From readings to a network's input. This happens inside the policy, so the truth cannot enter."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from rlframe.config.schema import Feature
from rlframe.policy.actor import Interface


class Features(nn.Module):
    """Every reading, then the derived features. Their memory is a flag, then what they compare with."""

    def __init__(self, interface: Interface, derived: Mapping[str, Feature]) -> None:
        super().__init__()
        self._readings = list(interface.readings)
        sizes = interface.readings | {"action": interface.action_size}
        self.derived = {
            name: feature
            for name, feature in derived.items()
            if feature.of in sizes and feature.minus in (None, *sizes)
        }
        self.size = sum(interface.readings.values()) + sum(
            sizes[f.of] for f in self.derived.values()
        )
        self._kept_sizes = [sizes[f.of] for f in self.derived.values() if f.since]
        self.memory_size = 1 + sum(self._kept_sizes)

    def forward(self, signals: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        """`signals` holds the readings and the previous `action`."""
        flag, *kept = memory.split([1, *self._kept_sizes], dim=-1)
        started, references = flag > 0, iter(kept)
        columns = [signals[name] for name in self._readings]
        keep = [torch.ones_like(flag)]
        for feature in self.derived.values():
            value = signals[feature.of]
            if feature.minus:
                value = value - signals[feature.minus]
            if feature.since:
                reference = torch.where(started, next(references), value)
                keep.append(reference if feature.since == "start" else value)
                value = value - reference
            columns.append(torch.tanh(value / feature.squash) if feature.squash else value)
        return torch.cat(columns, dim=-1), torch.cat(keep, dim=-1)


class Normaliser(nn.Module):
    """Standardises by running statistics, which change only when `update` is called."""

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

    def update(self, values: Tensor) -> None:
        values = values.flatten(end_dim=-2)
        self.count += len(values)
        share = len(values) / self.count
        variance, mean = torch.var_mean(values, dim=0, correction=0)
        shift = mean - self.mean
        self.mean += share * shift
        self.variance += share * (variance - self.variance + (1 - share) * shift.square())
