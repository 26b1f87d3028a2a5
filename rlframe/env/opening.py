"""An episode's start: the engine's reset, then the task's scripted opening if it has one."""

from functools import lru_cache, partial

import torch
from torch import Tensor
from torch.utils._pytree import tree_map

from rlframe.devices import moved
from rlframe.env.conditions import Conditions
from rlframe.env.draws import Draws
from rlframe.env.rules import Rules
from rlframe.env.state import State
from rlframe.env.task import RobotTask
from rlframe.sim.cpu import CpuEngine
from rlframe.sim.engine import Engine
from rlframe.sim.scene import Start

_LEAST_AT_ONCE = 32  # episodes


def begin(rules: Rules, engine: Engine, mask: Tensor, draws: Draws) -> State:
    task = rules.task
    misread = partial(rules.first_reading, task.located, noise_draws=draws["noise"])
    measured = engine.reset(mask, Conditions(draws["start"], rules.randomize, misread))
    measured["action"] = torch.zeros(engine.worlds, task.action_size)
    state = task.begin(measured, draws["task"])
    if task.opening_steps:
        reading, idle, engine.idle = misread(state[task.located]), engine.idle, ~mask
        for step in range(task.opening_steps):
            state = task.advance(state, engine.step(task.opening(step, reading, state))[0])
        engine.idle = idle
    return state


class Rehearsal:
    """Plays openings ahead of time, many at once. One at a time, Python would take most of the run.

    An opening must end at rest, since velocities are not carried over.
    """

    def __init__(self, rules: Rules, worlds: int) -> None:
        self._rules, self._size = rules, max(worlds, _LEAST_AT_ONCE)
        self._block = lru_cache(maxsize=64)(self._play)

    def starts(self, stream: str, episodes: list[int]) -> tuple[Start, State]:
        device = torch.get_default_device()
        rows = [
            tree_map(
                lambda values, row=episode % self._size: values[row],
                self._block(stream, episode // self._size),
            )
            for episode in episodes
        ]
        start, state = moved(tree_map(lambda *each: torch.stack(each), *rows), device)
        return Start(**start), State(state)

    def _play(self, stream: str, block: int) -> tuple[dict[str, object], dict[str, Tensor]]:
        task = self._rules.task
        assert isinstance(task, RobotTask)
        with torch.device("cpu"), CpuEngine(task, self._size) as engine:
            draws = Draws.of(stream, block * self._size + torch.arange(self._size))
            state = begin(self._rules, engine, torch.ones(self._size, dtype=torch.bool), draws)
            return vars(engine.as_start()), dict(state)
