"""What a task tells the core. It is written once, over a batch, and runs on every engine."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import torch
from pydantic import PositiveFloat
from torch import Tensor

from rlframe.env.draws import Draws
from rlframe.env.state import State


@dataclass(kw_only=True)
class Task(ABC):
    hz: ClassVar[float]  # control steps a second
    action_size: ClassVar[int]  # every entry is in [-1, 1]
    sensors: ClassVar[dict[str, int]]  # the state entries that can be readings, and their sizes
    located: ClassVar[str]  # the reading that noise acts on unless it names another
    scene: ClassVar[str]  # import path of its Scene, for the batched engines
    referee: ClassVar[str | None] = None  # import path of its Referee, for engine=robosuite
    script: ClassVar[str | None] = None  # import path of its Script, the hand-written baseline

    name: str
    seconds: PositiveFloat  # the time limit

    @property
    def horizon(self) -> int:
        return max(1, round(self.seconds * self.hz))

    @abstractmethod
    def begin(self, measured: State, draws: Draws) -> State:
        """An episode's first state: what the engine measured, and the task's own tallies."""

    @abstractmethod
    def advance(self, previous: State, measured: State) -> State:
        """The state after one more control step."""

    @abstractmethod
    def succeeded(self, state: State) -> Tensor:
        """Whether an episode that ends in this state is a success."""

    @abstractmethod
    def terminated(self, state: State) -> Tensor:
        """A true ending: nothing is earned after it."""

    @abstractmethod
    def truth(self, state: State) -> Tensor:
        """What the critic sees, as (worlds, size)."""

    def cut_short(self, state: State) -> Tensor:
        """Ends an episode as the time limit does: what would have followed is bootstrapped."""
        return torch.zeros_like(self.terminated(state))

    def figures(self, state: State) -> dict[str, Tensor]:
        """Numbers to report for an episode that ends here, NaN where one does not apply.

        A name ends in its unit, as in `peak_force_N`.
        """
        return {}
