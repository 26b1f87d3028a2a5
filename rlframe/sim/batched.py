"""What the engines that run a task's own Scene share."""

import pkgutil
from abc import abstractmethod
from typing import Protocol

from torch import Tensor

from rlframe.env.conditions import Conditions
from rlframe.env.state import State, rows_where
from rlframe.env.task import RobotTask, Task
from rlframe.sim.engine import Engine
from rlframe.sim.randomise import randomised
from rlframe.sim.scene import Changes, Pose, Scene, Start

MAX_SPEED = 1e3  # m/s or rad/s; MuJoCo itself objects only at 1e10


class Renderer(Protocol):
    def render(self, pose: Pose) -> Tensor:
        """(worlds, size, size, 3) bytes, top row first."""

    def close(self) -> None: ...


class SceneEngine(Engine):
    randomises = has_cameras = True

    @staticmethod
    def runs(task: Task) -> bool:
        return isinstance(task, RobotTask)

    def __init__(self, task: RobotTask, worlds: int, scene: str) -> None:
        self.worlds = worlds
        self.scene: Scene = pkgutil.resolve_name(scene)(task)
        self._substeps = round(1 / task.hz / self.scene.model.opt.timestep)
        self._changes: Changes = {}
        self._renderer: Renderer | None = None

    def reset(self, mask: Tensor, conditions: Conditions) -> State:
        start = self.scene.start(conditions)
        start.model = randomised(self.scene, start.model, conditions)
        return self.place(mask, start)

    @abstractmethod
    def place(self, mask: Tensor, start: Start) -> State:
        """Puts the masked worlds into a given start."""

    @abstractmethod
    def as_start(self) -> Start:
        """A copy of every world as it stands, without its velocities."""

    def pose(self, chosen: Tensor, marks: list[Tensor]) -> Pose:
        """`marks` are places to point out, each as (worlds, 3)."""
        now = self.as_start()
        changes = {key: values[chosen] for key, values in now.model.items()}
        return Pose(now.qpos[chosen], changes, [mark[chosen] for mark in marks])

    def pictures(self, chosen: Tensor, state: State) -> Tensor:
        assert self._renderer
        task = self.scene.task
        # A goal has no body, so the camera would have nothing to find.
        marks = [task.place_of(state[task.located], state)] if task.goal else []
        return self._renderer.render(self.pose(chosen, marks))

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()

    def _remember_changes(self, mask: Tensor, start: Start) -> None:
        for key, values in start.model.items():
            self._changes[key] = rows_where(mask, values, self._changes.get(key, values))

    def _controls(self, action: Tensor, qpos: Tensor) -> Tensor:
        """As (worlds, substeps, size)."""
        control = self.scene.control(action, qpos)
        substeps = self._substeps + self.scene.fresh_sensors
        return control.view(self.worlds, -1, control.shape[-1]).expand(-1, substeps, -1)
