"""What counts as picking the object, and the knock that tests re-gripping."""

from dataclasses import dataclass
from typing import Annotated, Literal

import torch
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat
from torch import Tensor

from rlframe.config.schema import Probability
from rlframe.devices import constant
from rlframe.env.draws import Draws
from rlframe.env.state import State
from rlframe.env.task import RobotTask

from .. import holding

Shape = Literal["box", "cylinder", "capsule", "mesh"]
HalfSize = Annotated[float, Field(ge=0.005, le=0.045)]
BIN = (0.19, 0.14, 0.02)  # m, half-sizes inside; the origin is the middle of its floor
_KNOCK_HEIGHT = 0.04  # m
_KNOCK_STEPS = 5


@dataclass(kw_only=True)
class BinPicking(RobotTask):
    """The action is [dx, dy, dz, grip, turn]. A yaw is that of the object's length, or of the length
    that the gripper would take; it starts within a quarter turn of zero and never jumps.

    The engine also measures eef_vel, object_vel, object_size (half-sizes), object_mass, gripped and
    wrist_force.
    """

    hz = 20.0
    action_size = 5
    sensors = {
        "object_pos": 3,
        "object_yaw": 1,
        "eef_pos": 3,
        "eef_yaw": 1,
        "gripper_qpos": 2,
        "wrist_wrench": 6,
    }
    units = dict(zip(sensors, ("m", "rad", "m", "rad", "m", "N, N m"), strict=True))
    located = "object_pos"
    scene = "rlframe.tasks.bin_picking.scene:BinScene"
    gpu_scene = "rlframe.tasks.bin_picking.scene:WarpBinScene"
    scripts = {"pick": "rlframe.tasks.bin_picking.script:ScriptedPick"}

    shapes: Annotated[list[Shape], Field(min_length=1)]
    half_width: tuple[HalfSize, HalfSize]
    half_length: tuple[HalfSize, HalfSize]
    mesh_seed: NonNegativeInt
    clutter: Probability
    success_height: PositiveFloat
    hold_seconds: NonNegativeFloat
    knock_out: Probability
    # Aids, for the `training` section of the config.
    cut_short_share: Probability = 0.0  # of episodes that end as soon as they have succeeded
    pregrasp_share: Probability = 0.0  # of episodes that start with the hand at the object

    def begin(self, measured: State, draws: Draws) -> State:
        zero = torch.zeros_like(measured.wrist_force)
        before = State(
            holding.first_tallies(zero, self.hz, "pick_time"),
            ends_at_success=draws.chance(self.cut_short_share),
            awaits_knock=draws["knock"].chance(self.knock_out),
            shove=draws["shove"].uniform(3),
            knock_steps_left=zero,
            object_yaw=zero[:, None],
            eef_yaw=zero[:, None],
        )
        return self.advance(before, State(measured, wrist_force=zero))

    def advance(self, previous: State, measured: State) -> State:
        height = measured.object_pos[:, 2] - measured.object_size[:, 2]
        struck = previous.awaits_knock & measured.gripped & (height > _KNOCK_HEIGHT)
        aloft = measured.gripped & (height >= self.success_height)
        tallies = holding.tallies(previous, aloft, measured.wrist_force, self.hz, "pick_time")
        state = State(
            previous | measured | tallies,
            height=height,
            distance=(measured.object_pos - measured.eef_pos).norm(dim=1),
            awaits_knock=previous.awaits_knock & ~struck,
            knock_steps_left=(previous.knock_steps_left - 1).clamp(min=0) + _KNOCK_STEPS * struck,
        )
        for name in ("object_yaw", "eef_yaw"):
            state[name] = previous[name] + _within_quarter_turn(measured[name] - previous[name])
        state["misalignment"] = _within_quarter_turn(state.object_yaw - state.eef_yaw)[:, 0]
        return State(state, success=holding.held(state, self.hold_seconds, self.hz))

    def drive(self, action: Tensor, state: State) -> Tensor:
        """The knock prises the fingers open, and shoves the object aside as it falls."""
        left = state.knock_steps_left[:, None]
        shove = state.shove * state.object_mass[:, None] * (left == _KNOCK_STEPS - 1)
        return torch.cat([action, left > 0, shove], dim=1)

    def terminated(self, state: State) -> Tensor:
        outside = (state.object_pos[:, :2].abs() > constant(BIN[:2])).any(dim=1)
        return outside & ~state.gripped

    def cut_short(self, state: State) -> Tensor:
        return state.ends_at_success & state.success

    def truth(self, state: State) -> Tensor:
        to_object = state.object_pos - state.eef_pos
        scalars = [state.distance, state.height, state.misalignment, state.misalignment.abs()]
        scalars += [state.gripped, state.aloft, state.awaits_knock, state.knock_steps_left]
        vectors = [
            to_object,
            (40 * to_object).tanh(),
            state.eef_pos,
            state.eef_vel,
            state.object_vel,
        ]
        vectors += [state.gripper_qpos, state.object_size, state.wrist_force[:, None]]
        return torch.cat([*vectors, torch.stack(scalars, dim=1)], dim=1)

    def figures(self, state: State) -> dict[str, Tensor]:
        return {
            "time_to_pick_s": state.pick_time.where(state.success, torch.nan),
            "peak_force_N": state.peak_force,
        }


def _within_quarter_turn(angle: Tensor) -> Tensor:
    """Half a turn changes nothing for an object's length, or for a parallel gripper."""
    return (angle + torch.pi / 2) % torch.pi - torch.pi / 2
