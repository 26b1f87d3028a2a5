"""Which environment, and what the policy derives in place of robosuite's derived observables."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import PositiveInt

from rlframe.config.schema import Feature
from rlframe.env.outside import OutsideTask
from rlframe.sim.environments import Recipe


@dataclass(kw_only=True)
class Robosuite(OutsideTask):
    most_test_worlds = 4  # each takes about 0.3 GB

    id: str
    robot: str | list[str]
    controller: str | None
    max_steps: PositiveInt
    kwargs: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        places = [
            name for name, size in self.sensors.items() if name.endswith("_pos") and size == 3
        ]
        self._hands = [name for name in places if name.endswith("eef_pos")]
        self._objects = [name for name in places if not name.startswith("robot")]
        self.located = (self._objects or self._hands)[0]

    def recipe(self) -> Recipe:
        arguments = {"name": self.id, "robot": self.robot, "controller": self.controller}
        return Recipe(
            "rlframe.tasks.robosuite.adapter:Adapter", arguments | {"kwargs": self.kwargs}
        )

    @property
    def horizon(self) -> int:
        return self.max_steps

    def features(self) -> dict[str, Feature]:
        return {
            f"{hand.removesuffix('_pos')}_to_{thing}": Feature(of=thing, minus=hand)
            for hand in self._hands
            for thing in self._objects
        }
