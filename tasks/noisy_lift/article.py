"""The lift as Upadhyaya's article sets it: a script grasps, and the policy only moves the closed hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import pad

from rlframe.env.state import State
from rlframe.policy.actor import Script

from .task import NoisyLift

# Control steps, how far above the first reading the hand aims (m), and the grip. That reading is
# taken before the cube has dropped. The article gives only the steps.
_OPENING = (
    (20, None, -1.0),  # open
    (100, 0.10, -1.0),  # above
    (250, -0.01, -1.0),  # descend
    (40, -0.01, 1.0),  # close
    (200, 0.24, 1.0),  # lift
    (40, 0.24, 1.0),  # hold
)
_ENDS = tuple(accumulate(steps for steps, _, _ in _OPENING))
_GAIN, _SPEED = 20.0, 0.25  # action per metre of error, and its limit


@dataclass(kw_only=True)
class ArticleLift(NoisyLift):
    """Height alone is success, and ends the episode."""

    action_size = 3
    opening_steps = _ENDS[-1]
    scripts = {"still": "rlframe.tasks.noisy_lift.article:Still"}

    def opening(self, step: int, first_reading: Tensor, state: State) -> Tensor:
        _, above, grip = _OPENING[sum(step >= end for end in _ENDS)]
        aim = state.eef_pos if above is None else first_reading + torch.tensor([0, 0, above])
        return pad((_GAIN * (aim - state.eef_pos)).clamp(-_SPEED, _SPEED), (0, 1), value=grip)

    def drive(self, action: Tensor, state: State) -> Tensor:
        return pad(action, (0, 1), value=1.0)

    def advance(self, previous: State, measured: State) -> State:
        state = super().advance(previous, measured)
        return State(state, success=state.cube_height >= self.success_height)

    def terminated(self, state: State) -> Tensor:
        return state.success | super().terminated(state)


class Still(Script):
    """Zero actions: what the opening achieves alone."""

    needs = ()
    memory_size = 0

    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        return memory.new_zeros(len(memory), self.interface.action_size), memory
