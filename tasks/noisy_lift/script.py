"""The baseline: a gentle pick that trusts the position reading."""

from collections.abc import Mapping

import torch
from torch import Tensor

from rlframe.devices import constant
from rlframe.policy.actor import Script

# Until when (s), how far above the reading (m), the limit on downward action, and the grip.
_PHASES = [
    [1.0, 0.05, 1.0, -1.0],  # hover
    [2.2, -0.01, 0.25, -1.0],  # descend; the first reading is taken before the cube has dropped
    [2.7, -0.01, 0.1, 1.0],  # close
    [torch.inf, 0.24, 1.0, 1.0],  # lift
]
_GAIN = 20.0  # action per metre of error


class ScriptedPick(Script):
    needs = ("cube_pos", "eef_pos")
    memory_size = 4  # the step, and the first reading

    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        step, target = memory[:, :1], memory[:, 1:]
        target = torch.where(step == 0, readings["cube_pos"], target)
        seconds = step[:, 0] * self.interface.repeat / self.interface.hz
        phases = constant(_PHASES)
        phase = (seconds[:, None] >= phases[:, 0]).sum(dim=1)
        _, above, max_descent, grip = phases[phase].T
        dx, dy, dz = (_GAIN * (target - readings["eef_pos"])).T
        dz = torch.maximum(dz + _GAIN * above, -max_descent)
        return torch.stack([dx, dy, dz, grip], dim=1).clamp(-1, 1), torch.cat(
            [step + 1, target], dim=1
        )
