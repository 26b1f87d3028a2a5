"""The grid's settings."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, PositiveInt

from rlframe.config.schema import Probability
from rlframe.env.outside import OutsideTask
from rlframe.sim.environments import Recipe


@dataclass(kw_only=True)
class Gridworld(OutsideTask):
    size: Annotated[int, Field(ge=2, le=100)]
    walls: list[tuple[int, int]]
    slip: Probability
    step_reward: float
    goal_reward: float
    max_steps: PositiveInt

    def recipe(self) -> Recipe:
        settings = ("size", "walls", "slip", "step_reward", "goal_reward")
        arguments = {name: getattr(self, name) for name in settings}
        return Recipe("rlframe.tasks.gridworld.grid:Grid", arguments)

    @property
    def horizon(self) -> int:
        return self.max_steps
