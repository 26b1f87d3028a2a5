"""What an engine is told of the episodes that it starts."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor

from rlframe.config.schema import Randomize
from rlframe.env.draws import Draws

PHYSICAL = ("mass", "friction", "size", "gain")  # latency is a noise term


@dataclass(frozen=True)
class Conditions:
    draws: Draws
    randomize: Randomize = field(default_factory=Randomize)
    # The located object's first reading, for a true value: a robot starts where it believes.
    misread: Callable[[Tensor], Tensor] = lambda value: value

    def factor(self, name: str) -> Tensor:
        """One a world; 1 where the property is not randomised."""
        if (ends := getattr(self.randomize, name)) is None:
            return torch.ones(len(self.draws.keys))
        factor: Tensor = ends[0] + (ends[1] - ends[0]) * self.draws["randomize"][name].unit(1)[:, 0]
        return factor


def changes_physics(randomize: Randomize) -> bool:
    return any(getattr(randomize, name) for name in PHYSICAL)
