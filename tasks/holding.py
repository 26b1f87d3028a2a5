"""Holding an object aloft, which the lift and the bin both ask for."""

import torch
from torch import Tensor

from rlframe.env.state import State


def first_tallies(zero: Tensor, hz: float, first_time: str) -> State:
    """As they stand one step before the start. `first_time` names when the object was first aloft."""
    return State(
        {first_time: zero + torch.nan}, seconds=zero - 1 / hz, steps_aloft=zero, peak_force=zero
    )


def tallies(previous: State, aloft: Tensor, force: Tensor, hz: float, first_time: str) -> State:
    seconds, before = previous.seconds + 1 / hz, previous[first_time]
    return State(
        {first_time: torch.where(aloft & before.isnan(), seconds, before)},
        seconds=seconds,
        aloft=aloft,
        steps_aloft=(previous.steps_aloft + 1) * aloft,
        peak_force=previous.peak_force.maximum(force),
    )


def held(state: State, seconds: float, hz: float) -> Tensor:
    return state.steps_aloft > round(seconds * hz)  # it takes n + 1 samples to span n steps
