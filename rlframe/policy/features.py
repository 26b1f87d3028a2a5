"""From readings to a network's input. This happens inside the policy, so the truth cannot enter."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from rlframe.config.schema import IMAGE, Feature
from rlframe.env.categories import one_hot
from rlframe.kinematics import end_position, frames, jacobian
from rlframe.policy.actor import Interface
from rlframe.policy.signals import signal_sizes
from rlframe.policy.vision import VisionNetwork


class Features(nn.Module):
    """Every reading, then the derived features. A picture counts as what `vision` makes of it.

    Their memory is a flag, then what they compare with, then the memory of `vision`.
    """

    def __init__(
        self,
        interface: Interface,
        derived: Mapping[str, Feature],
        vision: VisionNetwork | None = None,
    ) -> None:
        super().__init__()
        self._readings = {name: interface.categories.get(name) for name in interface.readings}
        sizes = {
            name: sum(count for _, count in ranges) if ranges else interface.readings[name]
            for name, ranges in self._readings.items()
        }
        self.vision = vision
        sizes |= {IMAGE: vision.size} if vision else {}
        self.derived: dict[str, Feature] = {}
        for name, feature in derived.items():
            if {feature.of, feature.minus, feature.through} <= {
                *sizes,
                *self.derived,
                "action",
                None,
            }:
                self.derived[name] = feature
        sizes = signal_sizes(sizes | {"action": interface.action_size}, self.derived)
        self.size = sum(sizes.values()) - interface.action_size
        self._kept_sizes = [sizes[name] for name, each in self.derived.items() if each.since]
        self._kept_sizes += [vision.memory_size] if vision else []
        self.memory_size = 1 + sum(self._kept_sizes)

    def forward(self, signals: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        """`signals` holds the readings and the previous `action`."""
        flag, *kept = memory.split([1, *self._kept_sizes], dim=-1)
        started, references = flag > 0, iter(kept)
        values = {name: one_hot(signals[name], ranges) for name, ranges in self._readings.items()}
        values["action"] = signals["action"]
        if self.vision:
            values[IMAGE], sight_memory = self.vision(signals, kept[-1])
        keep, poses = [torch.ones_like(flag)], {}
        for name, feature in self.derived.items():
            value = values[feature.of]
            if feature.chain:
                poses[name] = frames(value, feature.chain)
                value = end_position(poses[name])
            if feature.minus:
                value = value - values[feature.minus]
            if feature.through:
                value = (jacobian(poses[feature.through])[..., :3, :] * value[..., None]).sum(-2)
            if feature.since:
                now = value.tile(feature.steps)
                reference = torch.where(started, next(references), now)
                newest_first = torch.cat([value, reference], dim=-1)[..., : now.shape[-1]]
                keep.append(reference if feature.since == "start" else newest_first)
                value = now - reference
            if feature.direction:
                value = value / (value.norm(dim=-1, keepdim=True) + feature.direction)
            values[name] = torch.tanh(value / feature.squash) if feature.squash else value
        del values["action"]
        keep += [sight_memory] if self.vision else []
        return torch.cat([*values.values()], dim=-1), torch.cat(keep, dim=-1)
