"""Where the targets are, and what counts as reaching one."""

from dataclasses import dataclass

import torch
from pydantic import PositiveFloat
from torch import Tensor

from rlframe.env.actions import NativeAction
from rlframe.env.draws import Draws
from rlframe.env.state import State
from rlframe.env.task import RobotTask

# The workspace, in the frame of the arm's base: a shell round the shoulder, above the base, at any
# bearing that the first joint can face.
_SHOULDER_HEIGHT = 0.333  # m
_RADII = (0.3, 0.8)  # m
_LOWEST = 0.05  # m
_BEARING = 2.8  # rad either way


@dataclass(kw_only=True)
class Reach(RobotTask):
    """The engine measures joint_pos, joint_vel and eef_pos."""

    hz = 20.0
    action_size = 7
    sensors = {"joint_pos": 7, "joint_vel": 7, "target_pos": 3}
    units = {"joint_pos": "rad", "joint_vel": "rad/s", "target_pos": "m"}
    located = "target_pos"
    goal = ("target_pos", "eef_pos")
    scene = "rlframe.tasks.reach.scene:ReachScene"

    tolerance: PositiveFloat
    max_delta: PositiveFloat
    # An aid, for the `training` section of the config. Above 1, more targets lie near the shoulder.
    inward: PositiveFloat = 1.0

    def __post_init__(self) -> None:
        self.native_action = NativeAction.symmetric(self.max_delta, self.action_size)

    def begin(self, measured: State, draws: Draws) -> State:
        outward, upward, around = draws["target"].unit(3).T
        outward = outward**self.inward
        radius = (_RADII[0] ** 3 + outward * (_RADII[1] ** 3 - _RADII[0] ** 3)) ** (1 / 3)
        bottom = _LOWEST - _SHOULDER_HEIGHT
        rise = bottom + upward * (radius - bottom)
        spread, bearing = (radius**2 - rise**2).sqrt(), _BEARING * (2 * around - 1)
        target = [spread * bearing.cos(), spread * bearing.sin(), rise + _SHOULDER_HEIGHT]
        return self.with_goal(measured, torch.stack(target, dim=1))

    def advance(self, previous: State, measured: State) -> State:
        return self.with_goal(measured, previous.target_pos)

    def with_goal(self, state: State, goal: Tensor) -> State:
        distance = (goal - state.eef_pos).norm(dim=1)
        return State(state, target_pos=goal, distance=distance, success=distance <= self.tolerance)

    def truth(self, state: State) -> Tensor:
        error = state.target_pos - state.eef_pos
        closeness = [
            (10 * error).tanh(),
            (50 * error).tanh(),
            (state.distance[:, None] + 0.005).log(),
        ]
        return torch.cat([state.joint_pos, state.target_pos, error, *closeness], dim=1)

    def figures(self, state: State) -> dict[str, Tensor]:
        return {"final_distance_mm": 1000 * state.distance}
