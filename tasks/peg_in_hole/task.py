"""What counts as seating the peg."""

from dataclasses import dataclass
from typing import Annotated

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor

from rlframe.config.schema import Probability
from rlframe.env.actions import NativeAction
from rlframe.env.draws import Draws
from rlframe.env.safety import peak_of_running_mean
from rlframe.env.state import State
from rlframe.env.task import RobotTask
from rlframe.kinematics import end_position, frames

from .geometry import CHAIN, HOLE_DEPTH, PEG_RADIUS, PLATE_RADIUS

_SEATED_WITHIN = 0.0005  # m of full depth
_SEATED_FORCE = 0.3  # N, lateral
_SEATED_SECONDS = 0.1
_FORCE_WINDOW = 0.02  # s
_JAM_FORCE, _JAM_PROGRESS = 1.0, 2e-5  # N along the peg; m in a control step


@dataclass(kw_only=True)
class PegInHole(RobotTask):
    """`hole_offset` is from the peg's tip to the hole's mouth, then the turn that would set the peg
    upright. `wrench` is what the surroundings do to the peg, about its tip. Both are along the base's
    axes. The engine also measures wrench_samples.
    """

    hz = 20.0
    sample_hz = 500.0
    action_size = 6
    sensors = {"joint_pos": 6, "joint_vel": 6, "wrench": 6, "hole_offset": 6}
    units = {"joint_pos": "rad", "joint_vel": "rad/s", "wrench": "N, N m", "hole_offset": "m, rad"}
    located = "hole_offset"
    scene = "rlframe.tasks.peg_in_hole.scene:PegScene"
    second_scene = "rlframe.tasks.peg_in_hole.scene:FinerPegScene"
    scripts = {
        name.lower(): f"rlframe.tasks.peg_in_hole.scripts:{name}"
        for name in ("Rocking", "Spiral", "Push")
    }

    placement: Annotated[float, Field(ge=0, le=0.1)]
    clearance: Annotated[float, Field(gt=0, le=0.015)]
    max_delta: Annotated[float, Field(gt=0, le=0.01)]
    force_limit: PositiveFloat
    # An aid, for the `training` section of the config. The others are then cut short at success.
    plays_on_share: Probability = 0.0  # of episodes that go on after they have succeeded

    def __post_init__(self) -> None:
        self.native_action = NativeAction.symmetric(self.max_delta, self.action_size)

    def begin(self, measured: State, draws: Draws) -> State:
        zero = torch.zeros_like(measured.wrench[:, 0])
        before = State(
            plays_on=draws.chance(self.plays_on_share),
            seconds=zero - 1 / self.hz,
            depth=measured.hole_offset[:, 2],
            steps_seated=zero,
            seat_time=zero + torch.nan,
            recent_force=zero[:, None].repeat(1, round(_FORCE_WINDOW * self.sample_hz) - 1),
            peak_force=zero,
        )
        samples = measured.wrench[:, None].repeat(1, round(self.sample_hz / self.hz), 1)
        return self.advance(before, State(measured, wrench_samples=samples))

    def advance(self, previous: State, measured: State) -> State:
        depth, off_axis = measured.hole_offset[:, 2], measured.hole_offset[:, :2].norm(dim=1)
        lateral = measured.wrench_samples[..., :2].norm(dim=2)
        peak, recent = peak_of_running_mean(previous.recent_force, lateral)
        inside = (off_axis < PEG_RADIUS) & (depth > 0.001)
        home = inside & (depth >= HOLE_DEPTH - _SEATED_WITHIN)
        seated = home & (lateral.mean(dim=1) <= _SEATED_FORCE)
        stuck = (measured.wrench[:, 2] > _JAM_FORCE) & (depth - previous.depth < _JAM_PROGRESS)
        state = State(
            previous | measured,
            seconds=previous.seconds + 1 / self.hz,
            depth=depth,
            off_axis=off_axis,
            lateral_force=lateral.mean(dim=1),
            lateral_peak=peak,
            recent_force=recent,
            peak_force=previous.peak_force.maximum(peak),
            seated=seated,
            jammed=inside & ~home & stuck,
            steps_seated=(previous.steps_seated + 1) * seated,
        )
        # It takes n + 1 samples to span n steps.
        held = (state.steps_seated > round(_SEATED_SECONDS * self.hz)) & ~self._broke(state)
        state["just_seated"] = held & previous.seat_time.isnan()
        state["seat_time"] = torch.where(state.just_seated, state.seconds, previous.seat_time)
        state["success"] = ~state.seat_time.isnan()
        return state

    def terminated(self, state: State) -> Tensor:
        lost = state.off_axis > PLATE_RADIUS - PEG_RADIUS
        return self._broke(state) | lost | (state.success & (self.plays_on_share == 0))

    def cut_short(self, state: State) -> Tensor:
        return state.success & ~state.plays_on

    def truth(self, state: State) -> Tensor:
        offset, force, torque = state.hole_offset, state.wrench[:, :3], state.wrench[:, 3:]
        scalars = [state.off_axis, (state.off_axis / 0.001).tanh(), state.seated.float()]
        vectors = [offset, (offset / 0.001).tanh(), force, force.tanh(), (torque / 0.02).tanh()]
        return torch.cat([*vectors, state.joint_vel, torch.stack(scalars, dim=1)], dim=1)

    def figures(self, state: State) -> dict[str, Tensor]:
        return {"time_to_seat_s": state.seat_time, "peak_lateral_force_N": state.peak_force}

    def place_of(self, value: Tensor, state: State) -> Tensor:
        return end_position(frames(state.joint_pos, CHAIN)) + value[:, :3]

    def _broke(self, state: State) -> Tensor:
        return state.peak_force > self.force_limit
