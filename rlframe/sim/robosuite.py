"""The `robosuite` engine: unmodified robosuite, one world a worker process. Slow, and the referee."""

import pickle
import subprocess
import time
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from rlframe.cores import allotted_cores
from rlframe.env.draws import Draws
from rlframe.env.state import State
from rlframe.env.task import Task
from rlframe.errors import UserError
from rlframe.processes import python_command, python_environment
from rlframe.sim.engine import Engine


class RobosuiteEngine(Engine):
    def __init__(self, task: Task, worlds: int, max_workers: PositiveInt) -> None:
        if task.referee is None:
            raise UserError(f"task={task.name} does not exist in robosuite. Use engine=cpu.")
        self.worlds = min(worlds, max_workers, allotted_cores())
        self._workers = [_Worker(task.referee, asdict(task)) for _ in range(self.worlds)]
        self._latest: list[dict[str, Any]] = [{} for _ in self._workers]

    def reset(self, mask: Tensor, draws: Draws) -> State:
        seeds = [key % 2**64 for key in draws.keys.tolist()]
        return self._call("reset", {world: seeds[world] for world in mask.nonzero()[:, 0].tolist()})

    def step(self, action: Tensor) -> tuple[State, Tensor]:
        measured = self._call("step", dict(enumerate(action.tolist())))
        return measured, measured.pop("blew_up")

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _call(self, method: str, arguments: dict[int, Any]) -> State:
        started = time.perf_counter()
        for world, argument in arguments.items():
            self._workers[world].send((method, argument))
        for world in arguments:
            self._latest[world] = self._workers[world].receive()
        self.physics_seconds += time.perf_counter() - started
        measured = State()
        for name in self._latest[0]:
            values = torch.from_numpy(np.array([world[name] for world in self._latest]))
            measured[name] = values.float() if values.is_floating_point() else values
        return measured


class _Worker:
    """A plain subprocess: multiprocessing would import the user's script, and torch, into each."""

    def __init__(self, referee: str, task_settings: dict[str, Any]) -> None:
        self._process = subprocess.Popen(
            python_command("rlframe.sim.referee"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=python_environment(),
            start_new_session=True,  # Ctrl-C is the parent's to handle; the worker ends with its pipe
        )
        self.send((referee, task_settings))

    def send(self, message: tuple[str, Any]) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self._process.stdout
        try:
            reply: dict[str, Any] = pickle.load(self._process.stdout)
        except EOFError:
            raise RuntimeError(
                f"A robosuite worker died with exit code {self._process.wait()}."
            ) from None
        return reply

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
