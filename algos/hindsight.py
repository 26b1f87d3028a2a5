"""Hindsight experience replay (Andrychowicz et al., 2017), for a goal that may be read wrongly.

TorchRL's buffer picks the new goal. This rewrites everything else that depends on it.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from tensordict import TensorDictBase
from torch import Tensor
from torchrl.data import HERReplayBuffer

from rlframe.config.schema import Feature
from rlframe.devices import by_default_on
from rlframe.env.draws import Draws
from rlframe.env.reward import rewards_by_term
from rlframe.env.rules import Rules
from rlframe.env.state import State
from rlframe.errors import UserError


class HindsightBuffer(HERReplayBuffer):
    def _storage_cache_key(self, storage: Any) -> tuple[int]:
        # TorchRL's own key cannot be compared once the buffer is full.
        return (int(self.write_count),)


class Hindsight:
    stored: ClassVar[list[Any]] = ["state", ("next", "state"), "noise_keys"]

    def __init__(self, rules: Rules) -> None:
        assert rules.task.goal
        self._rules, (self._goal, self._achieved) = rules, rules.task.goal

    def buffer_arguments(self) -> dict[str, Any]:
        achieved = ("next", "state", self._achieved)
        return {"reward_fn": self.relabel, "goal_key": "new_goal", "achieved_goal_key": achieved}

    def prepare(self, rows: TensorDictBase) -> TensorDictBase:
        """Adds the entry that the buffer overwrites, so that the old goal survives in the state."""
        return rows.set("new_goal", rows["state", self._goal])

    def relabel(self, rows: TensorDictBase) -> Tensor:
        """Rewrites the rows in place for their `new_goal`, and returns their rewards."""
        with by_default_on(rows["new_goal"].device):
            return self._relabel(rows)

    def _relabel(self, rows: TensorDictBase) -> Tensor:
        task, goal, after = self._rules.task, rows["new_goal"], rows["next"]
        old_goal, draws = rows["state", self._goal].clone(), Draws(rows["noise_keys"])
        # The reading moves as the episode's own noise says it would, and so keeps its error.
        read = partial(self._rules.first_reading, self._goal, noise_draws=draws)
        moved = read(goal) - read(old_goal)
        ended = after["terminated"][:, 0]
        ended_anyway = ended.clone()
        if ended.any():
            as_it_was = task.with_goal(State(after["state"][ended].items()), old_goal[ended])
            ended_anyway[ended] = ~task.terminated(as_it_was)
        for step in (rows, after):
            state = task.with_goal(State(step["state"].items()), goal)
            step["readings", self._goal].add_(moved)
            step["truth"].copy_(self._rules.truth(state, step["readings"]))
        ended.copy_(task.terminated(state) | ended_anyway)
        after["done"].logical_or_(after["terminated"])
        return rewards_by_term(self._rules.reward, state).sum(dim=1, keepdim=True)


def check_hindsight(
    algo: str, rules: Rules, features: Mapping[str, Feature], n_step: int, repeat: int
) -> None:
    if not rules.task.goal or rules.task.goal[0] not in rules.readings:
        raise UserError(
            f"algo={algo} needs a goal among the readings and a reward that can be recomputed for "
            f"another, and task={rules.task.name} has none. Use algo={algo.removesuffix('_her')}."
        )
    if n_step > 1 or repeat > 1:
        raise UserError(
            f"algo={algo} recomputes one control step's reward. Set algo.n_step=1 algo.repeat=1."
        )
    from_goal = {rules.task.goal[0]}
    for name, feature in features.items():
        if from_goal & {feature.of, feature.minus}:
            from_goal.add(name)
            if feature.since:
                raise UserError(
                    f"observation.features.{name} remembers the goal, which algo={algo} rewrites. "
                    "Set it to null."
                )
