"""Reward terms of the lift, each paid every control step. Their weights are in conf/reward/."""

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor

from rlframe.env.state import State


def reach(state: State, sharpness: PositiveFloat) -> Tensor:
    """1 with the hand at the cube, fading over about 1 / sharpness metres."""
    return 1 - torch.tanh(sharpness * state.distance)


def timely_grip(state: State, within: PositiveFloat) -> Tensor:
    """1 for opening while far. With the cube `within` metres of the hand: 1, and 1 more for closing."""
    # Graded, though only the sign acts: dithering must not pay.
    closing = (1 + state.action[:, 3]) / 2
    return torch.where(state.distance < within, 1 + closing, 1 - closing)


def haste(state: State, allowed: PositiveFloat, within: PositiveFloat) -> Tensor:
    """Metres a second of descent above `allowed`, with the hand less than `within` metres above the cube."""
    low = state.eef_pos[:, 2] - state.cube_pos[:, 2] < within
    return low * (-state.eef_vel[:, 2] - allowed).clamp(min=0.0)


def grasp(state: State, within: PositiveFloat) -> Tensor:
    """Both fingers on the cube. Pressing them on its top leaves it further than `within` metres."""
    return (state.gripped & (state.distance < within)).float()


def lift_progress(state: State, target_height: PositiveFloat) -> Tensor:
    """Fraction of the target height reached. Zero unless gripped, or throwing the cube would pay."""
    return state.gripped * (state.cube_height / target_height).clamp(0.0, 1.0)


def aloft(state: State) -> Tensor:
    """Gripped above the success height. Unlike success, it pays from the first step there."""
    return state.aloft.float()


def first_success(state: State) -> Tensor:
    """1 on the step at which the cube first reaches the success height."""
    return (state.lift_time == state.seconds).float()


def excess_force(state: State, allowed: NonNegativeFloat) -> Tensor:
    """Newtons at the wrist above `allowed`. The gripper's own weight reads 5 N."""
    return (state.wrist_force - allowed).clamp(min=0.0)


def overshoot(state: State, height: PositiveFloat) -> Tensor:
    """Metres above `height`. Without it, nothing stops the arm short of its joint limits."""
    return (state.cube_height - height).clamp(min=0.0)


def rise(state: State) -> Tensor:
    """Metres that the cube stands above its start."""
    return state.cube_pos[:, 2] - state.cube_start[:, 2]


def sideways(state: State) -> Tensor:
    """Metres that the cube has moved across the table."""
    distance: Tensor = (state.cube_pos - state.cube_start)[:, :2].norm(dim=1)
    return distance


def closed_near(state: State, distance: PositiveFloat, gap: PositiveFloat) -> Tensor:
    """The fingers are less than `gap` metres apart, within `distance` metres of the cube."""
    closed = state.gripper_qpos[:, 0] - state.gripper_qpos[:, 1] < gap
    return (closed & (state.distance < distance)).float()
