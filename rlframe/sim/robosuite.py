"""The `robosuite` engine: unmodified robosuite, one world a worker process. Slow, and the referee."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from rlframe.config.schema import Camera
from rlframe.cores import allotted_cores
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.env.task import RobotTask, Task
from rlframe.sim.engine import Engine
from rlframe.sim.gl import gl_backend
from rlframe.sim.worker import Worker


class RobosuiteEngine(Engine):
    has_cameras = True

    @staticmethod
    def runs(task: Task) -> bool:
        return isinstance(task, RobotTask) and task.referee is not None

    def __init__(self, task: RobotTask, worlds: int, max_workers: PositiveInt) -> None:
        self.worlds = min(worlds, max_workers, allotted_cores())
        self._task, self._gl = task, "disable"
        self._latest: list[dict[str, Any]] = [{} for _ in range(self.worlds)]

    @cached_property
    def _workers(self) -> list[Worker]:
        """Not before it is known whether they must draw."""
        arguments = (self._task.referee, asdict(self._task), self._gl)
        return [Worker("rlframe.sim.referee:SeededReferee", *arguments) for _ in self._latest]

    def open_camera(self, camera: Camera) -> None:
        self._camera, self._gl = camera, gl_backend()

    def pictures(self, chosen: Tensor, state: State) -> Tensor:
        workers = [self._workers[world] for world in chosen.tolist()]
        for worker in workers:
            worker.send("picture", self._camera.name, self._camera.size)
        return torch.from_numpy(np.stack([worker.receive() for worker in workers]))

    def reset(self, mask: Tensor, conditions: Conditions) -> State:
        seeds = [key % 2**64 for key in conditions.draws.keys.tolist()]
        return self._call("reset", {world: seeds[world] for world in mask.nonzero()[:, 0].tolist()})

    def step(self, action: Tensor) -> tuple[State, Tensor]:
        measured = self._call("step", {world: action[world].tolist() for world in self._busy()})
        return measured, measured.pop("blew_up")

    def close(self) -> None:
        for worker in vars(self).get("_workers", ()):
            worker.close()

    def _call(self, method: str, arguments: dict[int, Any]) -> State:
        with self._timed():
            for world, argument in arguments.items():
                self._workers[world].send(method, argument)
            for world in arguments:
                self._latest[world] = self._workers[world].receive()
        measured = State()
        for name in self._latest[0]:
            values = torch.from_numpy(np.array([world[name] for world in self._latest]))
            measured[name] = values.float() if values.is_floating_point() else values
        return measured
