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
    act: Tensor | None = None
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
    fresh_sensors = False  # pays one more substep, so that the last sensor row belongs to qpos

    def __init__(self, task: Any) -> None:
        self.task = task
        self.sensor = cache(self._sensor)

    @abstractmethod
    def start(self, draws: Draws) -> Start: ...

    @abstractmethod
    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        """MuJoCo's `ctrl`, held for one control step, or as (worlds, substeps, size)."""

    @abstractmethod
    def measure(self, physics: Physics) -> State: ...

    def qpos(self, free_joint: str) -> slice:
        """Where a free joint's position and quaternion stand in `qpos`."""
        first = int(self.model.joint(free_joint).qposadr[0])
        return slice(first, first + 7)

    def touching(self, physics: Physics, *sensors: str) -> Tensor:
        """Whether every one of these contact sensors finds a contact."""
        found = [self.sensor(name).start for name in sensors]
        return (physics.sensordata[:, -1, found] > 0).all(dim=1)

    def _sensor(self, name: str) -> slice:
        """Where a sensor stands in `sensordata`."""
        sensor = self.model.sensor(name)
        return slice(sensor.adr[0], sensor.adr[0] + sensor.dim[0])
