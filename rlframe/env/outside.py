"""A task whose simulator is someone else's, behind Gymnasium's interface."""

import json
from abc import abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor

from rlframe.config.schema import Feature
from rlframe.env.categories import one_hot
from rlframe.env.state import State
from rlframe.env.task import Task
from rlframe.sim.environments import REWARD, TERMINATED, TRUNCATED, Recipe
from rlframe.sim.probe import ACHIEVED, GOAL, Probe


@dataclass(kw_only=True)
class OutsideTask(Task):
    """Its sensors are the observation's keys, or `observation` if that is not a dict."""

    most_test_worlds = 50  # each is a whole simulator

    @abstractmethod
    def recipe(self) -> Recipe:
        """How to make one environment, in this process or another."""

    def __post_init__(self) -> None:
        self.probe = probe = _probe(json.dumps(self.recipe()))
        self.hz, self.sensors, self.categories = probe.hz, probe.sensors, probe.categories
        self.native_action, self.action_size = probe.action, len(probe.action.low)
        self.located = GOAL if GOAL in self.sensors else next(iter(self.sensors))
        self.goal = (GOAL, ACHIEVED) if probe.takes_other_goals else None

    @property
    def horizon(self) -> int:
        return self.probe.horizon

    def terminated(self, state: State) -> Tensor:
        return state[TERMINATED]

    def cut_short(self, state: State) -> Tensor:
        return state[TRUNCATED]

    def truth(self, state: State) -> Tensor:
        return torch.cat(
            [one_hot(state[name], self.categories.get(name)) for name in self.sensors], dim=1
        )

    def features(self) -> dict[str, Feature]:
        return {"to_goal": Feature(of=GOAL, minus=ACHIEVED)} if self.goal else {}

    def with_goal(self, state: State, goal: Tensor) -> State:
        rewards, endings = self.probe.judge(state[ACHIEVED].numpy(), goal.numpy())
        changed = {GOAL: goal, REWARD: torch.from_numpy(rewards).float()}
        return State(state | changed | {TERMINATED: torch.from_numpy(endings)})

    def transitions(self) -> Any:
        """Gymnasium's toy-text model, `P[state][action]`, or None."""
        return getattr(self.probe.env.unwrapped, "P", None)


def own_reward(state: State) -> Tensor:
    """What the outside environment paid."""
    return state[REWARD]


@cache  # a task is built many times in a run, and an environment can take seconds
def _probe(recipe: str) -> Probe:
    return Probe(Recipe(*json.loads(recipe)))
