"""The `gymnasium` engine: an outside task's own environments, shared among the cores if that pays."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from rlframe.cores import allotted_cores
from rlframe.env.conditions import Conditions
from rlframe.env.outside import OutsideTask
from rlframe.env.state import State
from rlframe.env.task import Task
from rlframe.sim.engine import Engine
from rlframe.sim.environments import Environments
from rlframe.sim.worker import Worker

_LEAST_WORK = 2e-3  # s a step; less does not repay a worker's round trip


class GymnasiumEngine(Engine):
    """Gymnasium cannot save an environment, so a checkpoint holds each episode's seed and actions."""

    @staticmethod
    def runs(task: Task) -> bool:
        return isinstance(task, OutsideTask)

    def __init__(
        self, task: OutsideTask, worlds: int, processes: PositiveInt | None = None
    ) -> None:
        self.worlds, self._action = worlds, task.probe.action
        worthwhile = max(1, int(worlds * task.probe.step_seconds / _LEAST_WORK))
        processes = min(worlds, processes or min(worthwhile, allotted_cores()))
        ends = [worlds * process // processes for process in range(processes + 1)]
        self._own, *shares = (slice(*pair) for pair in pairwise(ends))
        recipe, success_key = task.recipe(), task.probe.success_key
        served = "rlframe.sim.environments:Environments"
        self._workers = [
            (Worker(served, recipe, share.stop - share.start, success_key), share)
            for share in shares
        ]
        self._environments = Environments(recipe, self._own.stop, success_key)
        self._seeds = [0] * worlds
        self._taken: list[list[Any]] = [[] for _ in range(worlds)]

    def reset(self, mask: Tensor, conditions: Conditions) -> State:
        seeds: list[int | None] = [None] * self.worlds
        keys = (conditions.draws.keys % 2**32).tolist()  # the limit of numpy's older generator
        for world in mask.nonzero()[:, 0].tolist():
            seeds[world] = self._seeds[world] = keys[world]
            self._taken[world] = []
        return self._call("reset", seeds)

    def step(self, action: Tensor) -> tuple[State, Tensor]:
        native = self._action.of(action.numpy())
        plain, actions = native.tolist(), [None] * self.worlds
        for world in self._busy():
            self._taken[world].append(plain[world])
            actions[world] = native[world] if self._action.shape else plain[world]
        measured = self._call("step", actions)
        numbers = torch.column_stack([*measured.values()])
        return measured, ~numbers.isfinite().all(dim=1)

    def state_dict(self) -> dict[str, Any]:
        taken = [torch.tensor(actions) for actions in self._taken]
        return {"seeds": torch.tensor(self._seeds), "taken": taken}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self._seeds = saved["seeds"].tolist()
        self._taken = [actions.tolist() for actions in saved["taken"]]
        self._call("reset", self._seeds)
        replayed = [list(a.numpy()) if a.ndim > 1 else a.tolist() for a in saved["taken"]]
        for actions in zip_longest(*replayed):
            self._call("step", actions)

    def close(self) -> None:
        for worker, _ in self._workers:
            worker.close()
        self._environments.close()

    def _call(self, method: str, each_world: Sequence[Any]) -> State:
        with self._timed():
            for worker, share in self._workers:
                worker.send(method, each_world[share])
            parts = [getattr(self._environments, method)(each_world[self._own])]
            parts += [worker.receive() for worker, _ in self._workers]
        return State(
            (name, torch.from_numpy(np.concatenate([part[name] for part in parts])))
            for name in parts[0]
        )
