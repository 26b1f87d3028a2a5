"""Which environment, and how it is set up."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import PositiveInt

from rlframe.env.outside import OutsideTask
from rlframe.sim.environments import Recipe


@dataclass(kw_only=True)
class Gymnasium(OutsideTask):
    id: str
    max_steps: PositiveInt | None = None
    kwargs: dict[str, Any] = field(default_factory=dict)

    def recipe(self) -> Recipe:
        arguments = {"name": self.id, "max_steps": self.max_steps, "kwargs": self.kwargs}
        return Recipe("rlframe.tasks.gymnasium.registry:make", arguments)
