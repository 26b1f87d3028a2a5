"""A reward is a sum of named, weighted terms."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor

from rlframe.env.state import State


class RewardTerm:
    """`weight * function(state, **parameters)`. Each is an attribute, for a curriculum to move."""

    def __init__(self, function: Callable[..., Tensor], weight: float, **parameters: Any) -> None:
        self._function, self._parameters = function, tuple(parameters)
        self.weight = weight
        vars(self).update(parameters)

    def __call__(self, state: State) -> Tensor:
        parameters = {name: getattr(self, name) for name in self._parameters}
        return self.weight * self._function(state, **parameters)


def rewards_by_term(terms: Mapping[str, RewardTerm], state: State) -> Tensor:
    """(worlds, terms)"""
    return torch.stack([term(state) for term in terms.values()], dim=1)
