"""Q-learning on a table (Watkins, 1989), its double form (van Hasselt, 2010), and the exact answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModule
from torch import Tensor

from rlframe.config.schema import Feature, Probability
from rlframe.env.outside import OutsideTask
from rlframe.env.rules import Rules
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.errors import UserError
from rlframe.policy.table import TableActor, table_shape
from rlframe.training.algorithm import Algorithm, Learner

Table = NDArray[np.float64]
_MOST_CELLS = 10_000_000


@dataclass(kw_only=True)
class Tabular(Algorithm):
    def check(self, rules: Rules) -> None:
        interface = self.interface(rules)
        if set(rules.readings) - set(interface.categories) or len(rules.bins or ()) != 1:
            raise UserError(
                f"algo={self.name} needs discrete readings and one discrete action, as task=gridworld "
                f"has and task={rules.task.name} has not. Use algo=dqn or algo=ppo."
            )
        states, actions = table_shape(interface)
        if states * actions > _MOST_CELLS:
            raise UserError(
                f"A table of {states:,} states by {actions:,} actions is past the limit of "
                f"{_MOST_CELLS:,} cells. Use algo=dqn."
            )

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> TableActor:
        self._actor = TableActor(self.interface(rules))
        return self._actor


@dataclass(kw_only=True)
class QLearning(Tabular, Learner):
    alpha: Probability
    final_alpha: Probability
    gamma: Probability
    epsilon: Probability
    double: bool

    def attach(self, env: TorchRLEnv) -> None:
        self._tables = torch.nn.ParameterList(
            self._actor.values.clone() for _ in range(1 + self.double)
        ).requires_grad_(False)
        self._collect(env, TensorDictModule(self._explore, ["readings"], ["choice", "action"]))

    def update(self, batch: TensorDictBase, progress: float) -> dict[str, float]:
        alpha = (1 - progress) * self.alpha + progress * self.final_alpha
        tables, after = [table.numpy() for table in self._tables], batch["next"]
        columns = [self._actor.row(batch["readings"]), batch["choice"], after["reward"]]
        columns += [self._actor.row(after["readings"]), after["terminated"]]
        columns.append(torch.randint(len(tables), batch.shape))
        errors = [
            q_update(tables[which], tables[which - 1], tuple(step), alpha, self.gamma)
            for *step, which in zip(*(each.flatten().tolist() for each in columns), strict=True)
        ]
        self._actor.values.copy_(torch.from_numpy(np.mean(tables, axis=0)))
        return {"algo/td_error": float(np.abs(errors).mean()), "algo/alpha": alpha}

    def parts(self) -> dict[str, Any]:
        return {"actor": self._actor, "tables": self._tables}

    def _explore(self, readings: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        choice = epsilon_greedy(self._actor.values[self._actor.row(readings)], self.epsilon)
        return choice, self._actor.interface.bin_values(choice)


def q_update(
    table: Table, judge: Table, step: tuple[Any, ...], alpha: float, gamma: float
) -> float:
    """Moves one cell of `table`, and returns its error. `judge` values the best next action."""
    state, action, reward, next_state, terminated = step
    ahead = 0.0 if terminated else judge[next_state, table[next_state].argmax()]
    error = float(reward + gamma * ahead - table[state, action])
    table[state, action] += alpha * error
    return error


def epsilon_greedy(values: Tensor, epsilon: float) -> Tensor:
    """One column for each row. Ties are broken at random."""
    explores = torch.rand(len(values), 1) < epsilon
    candidates = (values == values.amax(dim=1, keepdim=True)) | explores
    return torch.multinomial(candidates.float(), 1)


@dataclass(kw_only=True)
class ValueIteration(Tabular):
    """Solves the environment's own model, without a step of experience."""

    gamma: Annotated[float, Field(ge=0, le=0.9999)]
    tolerance: PositiveFloat

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> TableActor:
        actor, task = super().build_actor(rules, features), rules.task
        model = task.transitions() if isinstance(task, OutsideTask) else None
        if model is None or len(model) != len(actor.values):
            raise UserError(
                f"algo={self.name} needs a table of transitions, and task={task.name} gives none. "
                "Use algo=q_learning."
            )
        values = actor.values.numpy()
        outcomes = [
            (cell, *outcome)
            for cell, (state, action) in enumerate(np.ndindex(values.shape))
            for outcome in model[state][action]
        ]
        cell, chance, next_state, reward, terminated = map(np.array, zip(*outcomes, strict=True))
        change = np.inf
        while change > self.tolerance:
            worth = reward + self.gamma * ~terminated * values.max(axis=1)[next_state]
            better = np.bincount(cell, chance * worth).reshape(values.shape)
            change, values[:] = np.abs(better - values).max(), better
        return actor
