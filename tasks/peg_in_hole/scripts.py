"""Baselines. Each presses down gently and, once in the hole, gives way to the walls."""

from collections.abc import Mapping

import torch
from torch import Tensor

from rlframe.kinematics import frames, joint_motion
from rlframe.policy.actor import Script

from .geometry import CHAIN

_PRESS = 2.0  # N
_DESCENT = 2.5e-4  # m a control step, for each newton short of that
_GIVE = 5e-5  # m a control step, for each newton from a wall
_INSIDE = 0.001  # m


class Push(Script):
    """Straight down, trusting the reading."""

    needs = ("joint_pos", "wrench", "hole_offset")
    memory_size = 5  # the time; then the tilt sent so far, and the running centre of pressure

    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        seconds, tilt, pressure = memory.split([1, 2, 2], dim=1)
        period = self.interface.repeat / self.interface.hz
        force, torque = readings["wrench"].split(3, dim=1)
        lever = torch.stack([-torque[:, 1], torque[:, 0]], dim=1) / force[:, 2:].clamp(min=0.3)
        pressure = pressure.lerp(lever, min(1.0, period))
        slide, next_tilt = self.search(seconds, pressure, period)
        depth = readings["hole_offset"][:, 2:3]
        searching = depth < _INSIDE
        slide = torch.where(searching, slide, _GIVE * force[:, :2])
        next_tilt = next_tilt * (1 - depth / 0.006).clamp(0, 1)
        sink = _DESCENT * (force[:, 2:] - _PRESS).clamp(max=_PRESS)
        motion = torch.cat([slide, sink, next_tilt - tilt, torch.zeros_like(sink)], dim=1)
        deltas = joint_motion(frames(readings["joint_pos"], CHAIN), motion)
        assert self.interface.native_action
        action = deltas / self.interface.native_action.high[0] / self.interface.repeat
        share = 1 / action.abs().amax(dim=1, keepdim=True).clamp(min=1)  # keeps the direction
        return share * action, torch.cat(
            [seconds + period, tilt.lerp(next_tilt, share), pressure], 1
        )

    def search(self, seconds: Tensor, pressure: Tensor, period: float) -> tuple[Tensor, Tensor]:
        """How far to slide in this period, and the tilt to hold."""
        return torch.zeros_like(pressure), torch.zeros_like(pressure)


class Spiral(Push):
    """Slides outward along a spiral."""

    speed, pitch = 0.012, 0.001  # m/s; m a turn

    def search(self, seconds: Tensor, pressure: Tensor, period: float) -> tuple[Tensor, Tensor]:
        def place(time: Tensor) -> Tensor:
            angle = (4 * torch.pi * self.speed * (time - 0.7).clamp(min=0) / self.pitch).sqrt()
            return self.pitch * angle / (2 * torch.pi) * _circle(angle)

        return place(seconds + period) - place(seconds), torch.zeros_like(pressure)


class Rocking(Push):
    """Rocks round its rim. The rim finds no support over the hole, so the mean pressure lies opposite."""

    tilt, turns, follow = 0.019, 1.0, 1.0  # rad; a second; a second

    def search(self, seconds: Tensor, pressure: Tensor, period: float) -> tuple[Tensor, Tensor]:
        tilt = self.tilt * seconds.clamp(max=1) * _circle(2 * torch.pi * self.turns * seconds)
        return -self.follow * period * pressure, tilt


def _circle(angle: Tensor) -> Tensor:
    return torch.cat([angle.cos(), angle.sin()], dim=1)
