"""The baseline: line up, descend, close and lift, and start again if the object is not in the hand."""

from collections.abc import Mapping

import torch
from torch import Tensor

from rlframe.policy.actor import Script

_GAIN, _TURN_GAIN = 20.0, 2.0  # action per metre, and per radian
_HOVER, _CARRY = 0.065, 0.22  # m above the object; above the floor
_CLOSING_SECONDS = 0.4


class ScriptedPick(Script):
    needs = ("object_pos", "object_yaw", "eef_pos", "eef_yaw", "gripper_qpos")
    memory_size = 1  # for how long it has been closing

    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        across, above = (readings["object_pos"] - readings["eef_pos"]).split([2, 1], dim=1)
        turn = readings["object_yaw"] - readings["eef_yaw"]
        gap = readings["gripper_qpos"][:, :1] - readings["gripper_qpos"][:, 1:]
        off = across.norm(dim=1, keepdim=True)
        lined_up = (off < 0.01) & (turn.abs() < 0.2) & (gap > 0.07)
        still_held = (memory > 0) & (off < 0.03) & (above > -0.035) & (gap > 0.01)
        closing = still_held | (lined_up & (above > -0.008))
        memory = closing * (memory + self.interface.repeat / self.interface.hz)
        lifting = memory > _CLOSING_SECONDS
        rise = torch.where(lined_up | closing, above, above + _HOVER)
        rise = torch.where(lifting, _CARRY - readings["eef_pos"][:, 2:], rise)
        steer = torch.cat([_GAIN * across, _TURN_GAIN * turn], dim=1) * ~closing
        action = [steer[:, :2], (_GAIN * rise).clamp(min=-0.6), 2.0 * closing - 1, steer[:, 2:]]
        return torch.cat(action, dim=1).clamp(-1, 1), memory
