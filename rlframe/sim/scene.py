"""A task's MuJoCo side, as the batched engines need it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from torch import Tensor

from rlframe.devices import constant
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.errors import UserError

if TYPE_CHECKING:
    from mujoco import MjModel, MjSpec

# To the model, keyed by array and row: ("geom_size", cube.id) -> (worlds, 3). None is every row.
Changes = dict[tuple[str, int | None], Tensor]


@dataclass
class Start:
    """How each world starts; everything is at rest."""

    qpos: Tensor
    act: Tensor | None = None
    model: Changes = field(default_factory=dict)


@dataclass
class Pose:
    """What a picture of each world takes."""

    qpos: Tensor
    model: Changes
    marks: list[Tensor]  # up to two places: a true one, then a believed one


@dataclass
class Physics:
    """Every world after a control step, or at reset."""

    qpos: Tensor
    qvel: Tensor
    # (worlds, substeps, values). MuJoCo reads its sensors before it integrates, so the last row
    # is one substep older than qpos.
    sensordata: Tensor
    model: Changes
    at_reset: bool


class Scene(ABC):
    """Built as `Scene(task)`. Its time step must divide the task's control period."""

    mjcf: Path | None = None  # a file to build `spec` and `model` from; or a subclass builds them
    spec: MjSpec
    model: MjModel  # compiled from `spec`
    view, zoom = "frontview", 1.0  # the camera that videos use, and how much closer they look
    mark_scale = 1.0  # of the crosses that point out a place in a video
    loads: tuple[str, ...] = ()  # the bodies whose mass `randomize.mass` changes
    fresh_sensors = False  # pays one more substep, so that the last sensor row belongs to qpos

    def __init__(self, task: Any) -> None:
        self.task = task
        self.sensor = cache(self._sensor)
        if self.mjcf:
            import mujoco

            try:
                self.spec = mujoco.MjSpec.from_file(str(self.mjcf))
                self.model = self.spec.compile()
            except ValueError as error:
                raise UserError(
                    f"Cannot load {self.mjcf}: {' '.join(str(error).split())}"
                ) from None

    @abstractmethod
    def start(self, conditions: Conditions) -> Start: ...

    @abstractmethod
    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        """MuJoCo's `ctrl`, held for one control step, or as (worlds, substeps, size)."""

    @abstractmethod
    def measure(self, physics: Physics) -> State: ...

    def dress(self, spec: MjSpec) -> None:  # noqa: B027
        """Adds to a copy of `spec` what only cameras need. It must add no joint."""

    def solid_box(self, name: str, half_size: Tensor, density: float) -> Changes:
        """Resizes a body and its geom of the same name."""
        mass, squares = 8 * density * half_size.prod(dim=1), half_size.square()
        inertia = mass[:, None] / 3 * (squares.sum(dim=1, keepdim=True) - squares)
        body, geom = self.model.body(name).id, self.model.geom(name).id
        return {
            ("geom_size", geom): half_size,
            ("body_mass", body): mass,
            ("body_inertia", body): inertia,
        }

    def qpos(self, first: str, last: str | None = None) -> slice:
        """Where a joint stands in `qpos`, or all the joints from one to another."""
        return self._span([*self.model.jnt_qposadr, self.model.nq], first, last or first)

    def qvel(self, first: str, last: str | None = None) -> slice:
        return self._span([*self.model.jnt_dofadr, self.model.nv], first, last or first)

    def touching(self, physics: Physics, *sensors: str) -> Tensor:
        """Whether every one of these contact sensors finds a contact."""
        found = constant([int(self.sensor(name).start) for name in sensors])
        return (physics.sensordata[:, -1, found] > 0).all(dim=1)

    def _span(self, starts: list[int], first: str, last: str) -> slice:
        return slice(
            int(starts[self.model.joint(first).id]), int(starts[self.model.joint(last).id + 1])
        )

    def _sensor(self, name: str) -> slice:
        """Where a sensor stands in `sensordata`."""
        sensor = self.model.sensor(name)
        return slice(sensor.adr[0], sensor.adr[0] + sensor.dim[0])
