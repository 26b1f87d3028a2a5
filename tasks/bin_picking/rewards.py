"""Reward terms that the pick needs beside the lift's. Their weights are in conf/reward/shaped/."""

import torch
from pydantic import PositiveFloat
from torch import Tensor

from rlframe.env.state import State


def aligned(state: State) -> Tensor:
    """1 with the fingers across the object's width, 0 with them at its ends."""
    return 1 - state.misalignment.abs() / (torch.pi / 2)


def raised(state: State, height: PositiveFloat) -> Tensor:
    """1 for holding the object `height` metres up, fading to 0 at the floor and at twice that."""
    return state.gripped * (1 - (state.height / height - 1).abs())


def strayed(state: State, allowed: PositiveFloat) -> Tensor:
    """Metres beyond `allowed` from the middle of the bin, seen from above."""
    distance: Tensor = state.eef_pos[:, :2].norm(dim=1)
    return (distance - allowed).clamp(min=0)
