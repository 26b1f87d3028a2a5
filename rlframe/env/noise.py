"""Noise terms: the ways in which a reading, or the action, is wrong.

This module imports no torch, so that a mistake in a noise config is reported at once.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from rlframe.config.schema import Axes, Probability

if TYPE_CHECKING:
    from torch import Tensor

    from rlframe.env.draws import Draws


@dataclass(kw_only=True)
class NoiseTerm(ABC):
    """Sees only its chosen axes, as (worlds, axes), once every control step."""

    reading: str | None = None  # a reading or "action"; by default the task's located object
    axes: Axes | None = None  # "xy" or [0, 1]; by default all

    def begin(self, value: Tensor, draws: Draws) -> Tensor:
        """What the term remembers at the start of an episode, one row a world."""
        return value

    @abstractmethod
    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        """The wrong value, and what to remember for the next step."""


@dataclass(kw_only=True)
class RandomTerm(NoiseTerm):
    size: NonNegativeFloat  # half-width if uniform, standard deviation if Gaussian
    distribution: Literal["uniform", "gaussian"] = "uniform"

    def sample(self, like: Tensor, draws: Draws) -> Tensor:
        draw = draws.uniform if self.distribution == "uniform" else draws.gaussian
        return self.size * draw(like.shape[1])


class Offset(RandomTerm):
    """One error, drawn at reset and held for the episode."""

    def begin(self, value: Tensor, draws: Draws) -> Tensor:
        return self.sample(value, draws)

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        return value + memory, memory


class Gain(Offset):
    """One relative error, held for the episode."""

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        return value * (1 + memory), memory


class Jitter(RandomTerm):
    """A fresh error every step."""

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        return value + self.sample(value, draws), memory


class Drift(RandomTerm):
    """An error that starts at zero and takes one random step of `size` every control step."""

    def begin(self, value: Tensor, draws: Draws) -> Tensor:
        return value.new_zeros(value.shape)

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        return value + memory, memory + self.sample(value, draws)


@dataclass(kw_only=True)
class Outliers(RandomTerm):
    """Now and then, a large error for one step."""

    probability: Probability

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        struck = draws["when"].chance(self.probability)[:, None]
        return value + struck * self.sample(value, draws), memory


@dataclass(kw_only=True)
class Delay(NoiseTerm):
    """The value of `steps` control steps ago; until there is one, the episode's first."""

    steps: Annotated[int, Field(ge=0, le=1000)]

    def begin(self, value: Tensor, draws: Draws) -> Tensor:
        return value[:, None].repeat(1, self.steps + 1, 1)

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        newest_first = memory.roll(1, dims=1)
        newest_first[:, 0] = value
        return newest_first[:, -1], newest_first


@dataclass(kw_only=True)
class Latency(Delay):
    """A delay of `least` to `steps` control steps, drawn for each episode."""

    least: NonNegativeInt = 0

    def begin(self, value: Tensor, draws: Draws) -> Tensor:
        memory = value[:, None].repeat(1, self.steps + 2, 1)
        memory[:, -1] = (self.least + draws.unit(1) * (self.steps + 1 - self.least)).floor()
        return memory

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        memory = memory.clone()
        _, memory[:, :-1] = super().corrupt(value, memory[:, :-1], draws)
        return memory.gather(1, memory[:, -1:].long())[:, 0], memory


@dataclass(kw_only=True)
class Dropout(NoiseTerm):
    """Now and then an update is lost, and the last value stands."""

    probability: Probability

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        held = memory.where(draws.chance(self.probability)[:, None], value)
        return held, held


@dataclass(kw_only=True)
class Quantisation(NoiseTerm):
    """Rounded to the nearest multiple of `size`."""

    size: NonNegativeFloat

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        return ((value / self.size).round() * self.size if self.size else value), memory


class Blank(NoiseTerm):
    """Always zero: the sensor does not measure these axes."""

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        return value.new_zeros(value.shape), memory
