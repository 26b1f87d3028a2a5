"""Reward terms of the reach. Their weights are in conf/reward/shaped/reach.yaml."""

import torch
from pydantic import PositiveFloat
from torch import Tensor

from rlframe.env.state import State


def closeness(state: State, scale: PositiveFloat) -> Tensor:
    """Halving the distance pays the same, from metres down to about `scale` metres."""
    return -torch.log(state.distance + scale)


def effort(state: State) -> Tensor:
    """The mean square of the action."""
    return state.action.square().mean(dim=1)
