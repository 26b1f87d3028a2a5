"""A task's MuJoCo side, as the batched engines need it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from torch import Tensor

from rlframe.env.draws import Draws
from rlframe.env.state import State

if TYPE_CHECKING:
    from mujoco import MjModel


@dataclass
class Start:
    """How each world starts; everything is at rest."""

    qpos: Tensor
    act: Tensor
    # Changes to the model, keyed by array and row: ("geom_size", cube.id) -> (worlds, 3).
    model: dict[tuple[str, int], Tensor] = field(default_factory=dict)


@dataclass
class Physics:
    """Every world after a control step, or at reset."""

    qpos: Tensor
    qvel: Tensor
    # (worlds, substeps, values). MuJoCo reads its sensors before it integrates, so the last row
    # is one substep older than qpos.
    sensordata: Tensor
    model: dict[tuple[str, int], Tensor]
    at_reset: bool


class Scene(ABC):
    """Built as `Scene(task)`. Its time step must divide the task's control period."""

    model: MjModel

    def __init__(self, task: Any) -> None:
        self.task = task
        self.sensor = cache(self._sensor)

    @abstractmethod
    def start(self, draws: Draws) -> Start: ...

    @abstractmethod
    def control(self, action: Tensor) -> Tensor:
        """MuJoCo's `ctrl`, held for one control step."""

    @abstractmethod
    def measure(self, physics: Physics) -> State: ...

    def _sensor(self, name: str) -> slice:
        """Where a sensor stands in `sensordata`."""
        sensor = self.model.sensor(name)
        return slice(sensor.adr[0], sensor.adr[0] + sensor.dim[0])
