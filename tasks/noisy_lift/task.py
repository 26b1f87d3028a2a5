"""What counts as lifting the cube."""

from dataclasses import dataclass
from typing import Annotated

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat
from torch import Tensor

from rlframe.config.schema import Probability
from rlframe.env.draws import Draws
from rlframe.env.state import State
from rlframe.env.task import RobotTask

from .. import holding
from .geometry import TABLE_HALF_WIDTH, TABLE_HEIGHT


@dataclass(kw_only=True)
class NoisyLift(RobotTask):
    """Both engines measure the `sensors`, and also:

    eef_vel, cube_vel (m/s), cube_quat (wxyz), cube_half_size (m), gripped (both fingers touch the
    cube) and wrist_force (N, its magnitude averaged over the control step).
    """

    hz = 20.0
    action_size = 4
    sensors = {"cube_pos": 3, "eef_pos": 3, "gripper_qpos": 2, "wrist_wrench": 6}
    units = {"cube_pos": "m", "eef_pos": "m", "gripper_qpos": "m", "wrist_wrench": "N, N m"}
    located = "cube_pos"
    scene = "rlframe.tasks.noisy_lift.scene:LiftScene"
    referee = "rlframe.tasks.noisy_lift.referee:LiftReferee"
    scripts = {"pick": "rlframe.tasks.noisy_lift.script:ScriptedPick"}

    placement: Annotated[float, Field(ge=0, le=0.2)]  # m; beyond 0.2 the arm nears its limits
    success_height: PositiveFloat
    hold_seconds: NonNegativeFloat
    force_limit: PositiveFloat
    # Aids, for the `training` section of the config.
    force_stop: PositiveFloat | None = None  # share of force_limit at which the episode ends
    cut_short_share: Probability = 0.0  # of episodes that end as soon as they have succeeded
    pregrasp_share: Probability = 0.0  # of episodes that start with the hand at the cube

    def begin(self, measured: State, draws: Draws) -> State:
        zero = torch.zeros_like(measured.wrist_force)
        before = State(
            holding.first_tallies(zero, self.hz, "lift_time"),
            cube_start=measured.cube_pos,
            ends_at_success=draws.chance(self.cut_short_share),
        )
        # No controller has run yet, so the first wrench says nothing of the policy.
        return self.advance(before, State(measured, wrist_force=zero))

    def advance(self, previous: State, measured: State) -> State:
        height = measured.cube_pos[:, 2] - TABLE_HEIGHT - measured.cube_half_size[:, 2]
        aloft = measured.gripped & (height >= self.success_height)
        tallies = holding.tallies(previous, aloft, measured.wrist_force, self.hz, "lift_time")
        state = State(
            previous | measured | tallies,
            cube_height=height,
            distance=(measured.cube_pos - measured.eef_pos).norm(dim=1),
        )
        held = holding.held(state, self.hold_seconds, self.hz)
        return State(state, success=held & (state.peak_force <= self.force_limit))

    def terminated(self, state: State) -> Tensor:
        off_the_table = (
            state.cube_pos[:, :2].abs().amax(dim=1) > TABLE_HALF_WIDTH
        ) & ~state.gripped
        if self.force_stop is None:
            return off_the_table
        return off_the_table | (state.wrist_force > self.force_stop * self.force_limit)

    def cut_short(self, state: State) -> Tensor:
        return state.ends_at_success & state.success

    def truth(self, state: State) -> Tensor:
        to_cube = state.cube_pos - state.eef_pos
        w, x, y, z = state.cube_quat.T
        yaw = 2 * torch.atan2(z, w)
        # A cube looks the same every quarter turn.
        scalars = [
            (4 * yaw).sin(),
            (4 * yaw).cos(),
            x * x + y * y,
            state.distance,
            state.cube_height,
        ]
        scalars += [state.gripped.float(), state.aloft.float(), state.wrist_force]
        vectors = [to_cube, (40 * to_cube).tanh(), state.eef_pos, state.eef_vel, state.cube_vel]
        return torch.cat([*vectors, state.gripper_qpos, torch.stack(scalars, dim=1)], dim=1)

    def figures(self, state: State) -> dict[str, Tensor]:
        return {
            "time_to_lift_s": state.lift_time.where(state.success, torch.nan),
            "peak_force_N": state.peak_force,
        }
