"""Reward terms of the insertion, each paid every control step. Their weights are in conf/reward/."""

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor

from rlframe.env.state import State

from .geometry import HOLE_DEPTH


def on_axis(state: State, scale: PositiveFloat) -> Tensor:
    """1 on the true hole's axis, fading over about `scale` metres."""
    return 1 - torch.tanh(state.off_axis / scale)


def touching_down(state: State, scale: PositiveFloat) -> Tensor:
    """1 at the surface or below it. A peg in the air learns nothing of the hole."""
    return 1 - torch.tanh(-state.depth.clamp(max=0) / scale)


def depth(state: State) -> Tensor:
    """The share of the hole's depth reached."""
    return (state.depth / HOLE_DEPTH).clamp(0, 1)


def seated(state: State) -> Tensor:
    return state.seated.float()


def just_seated(state: State) -> Tensor:
    """1 on the step at which the episode becomes a success."""
    return state.just_seated.float()


def jammed(state: State) -> Tensor:
    return state.jammed.float()


def tilt(state: State) -> Tensor:
    """Radians from upright."""
    angle: Tensor = state.hole_offset[:, 3:5].norm(dim=1)
    return angle


def lateral_force(state: State) -> Tensor:
    """Newtons."""
    return state.lateral_force


def near_stop(state: State, allowed: NonNegativeFloat) -> Tensor:
    """Newtons above `allowed` of what the hard stop watches, which catches a hard landing."""
    return (state.lateral_peak - allowed).clamp(min=0)


def excess_push(state: State, allowed: NonNegativeFloat) -> Tensor:
    """Newtons along the peg above `allowed`."""
    return (state.wrench[:, 2] - allowed).clamp(min=0)
