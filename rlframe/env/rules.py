"""Everything about an episode but its physics."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import torch
from torch import Tensor

from rlframe.config.schema import Camera, Randomize, Safety
from rlframe.env.corruption import corrupt
from rlframe.env.draws import Draws
from rlframe.env.noise import NoiseTerm
from rlframe.env.reward import RewardTerm
from rlframe.env.state import State
from rlframe.env.task import Task


@dataclass
class Rules:
    """The fields mirror the config's keys."""

    task: Task
    readings: list[str]  # of the task's own sensors
    noise: dict[str, NoiseTerm]
    reward: dict[str, RewardTerm]
    bins: list[int] | None = None  # of each entry of a discrete action, evenly spaced over [-1, 1]
    safety: Safety | None = None
    randomize: Randomize = field(default_factory=Randomize)
    camera: Camera | None = None  # if its picture is a reading too

    def first_reading(self, name: str, value: Tensor, noise_draws: Draws) -> Tensor:
        """What a sensor would read at the start of these episodes, if this were the true value."""
        return corrupt(self.noise, {name: value}, None, noise_draws)[0][name]

    def reading_error(self, state: State, readings: Mapping[str, Tensor]) -> Tensor:
        """How wrong the located object's reading is. For critics and auxiliary losses only."""
        position = state[self.task.located]
        return readings.get(self.task.located, position) - position

    def truth(self, state: State, readings: Mapping[str, Tensor]) -> Tensor:
        """What a critic may see."""
        return torch.cat([self.task.truth(state), self.reading_error(state, readings)], dim=1)
