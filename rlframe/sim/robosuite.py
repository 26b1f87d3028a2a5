"""The `robosuite` engine: unmodified robosuite, one world a worker process. Slow, and the referee."""

import time
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from rlframe.cores import allotted_cores
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.env.task import RobotTask, Task
from rlframe.sim.engine import Engine
from rlframe.sim.worker import Worker


class RobosuiteEngine(Engine):
    @staticmethod
    def runs(task: Task) -> bool:
        return isinstance(task, RobotTask) and task.referee is not None

    def __init__(self, task: RobotTask, worlds: int, max_workers: PositiveInt) -> None:
        self.worlds = min(worlds, max_workers, allotted_cores())
        self._workers = [
            Worker("rlframe.sim.referee:SeededReferee", task.referee, asdict(task))
            for _ in range(self.worlds)
        ]
        self._latest: list[dict[str, Any]] = [{} for _ in self._workers]

    def reset(self, mask: Tensor, conditions: Conditions) -> State:
        seeds = [key % 2**64 for key in conditions.draws.keys.tolist()]
        return self._call("reset", {world: seeds[world] for world in mask.nonzero()[:, 0].tolist()})

    def step(self, action: Tensor) -> tuple[State, Tensor]:
        measured = self._call("step", {world: action[world].tolist() for world in self._busy()})
        return measured, measured.pop("blew_up")

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _call(self, method: str, arguments: dict[int, Any]) -> State:
        started = time.perf_counter()
        for world, argument in arguments.items():
            self._workers[world].send(method, argument)
        for world in arguments:
            self._latest[world] = self._workers[world].receive()
        self.physics_seconds += time.perf_counter() - started
        measured = State()
        for name in self._latest[0]:
            values = torch.from_numpy(np.array([world[name] for world in self._latest]))
            measured[name] = values.float() if values.is_floating_point() else values
        return measured
