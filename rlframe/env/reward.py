"""A reward is a sum of named, weighted terms."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor

from rlframe.env.state import NotInState, State
from rlframe.errors import UserError


class RewardTerm:
    """`weight * function(state, **parameters)`. Each is an attribute, for a curriculum to move."""

    def __init__(self, function: Callable[..., Tensor], weight: float, **parameters: Any) -> None:
        self._function, self._parameters = function, tuple(parameters)
        self.weight = weight
        vars(self).update(parameters)

    def __call__(self, state: State) -> Tensor:
        parameters = {name: getattr(self, name) for name in self._parameters}
        return self.weight * self._function(state, **parameters)


def success(state: State) -> Tensor:
    return state.success.float()


def rewards_by_term(terms: Mapping[str, RewardTerm], state: State) -> Tensor:
    """(worlds, terms)"""
    rewards = []
    for name, term in terms.items():
        try:
            rewards.append(term(state))
        except NotInState as error:
            raise UserError(
                f"reward.{name} does not fit this task. {error} Choose another reward."
            ) from None
    return torch.stack(rewards, dim=1)
