"""The safety envelope, over a batch. The worlds and a loaded policy both run this code."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor

from rlframe.config.schema import ForceStop, Safety, Workspace, axis_indices
from rlframe.devices import constant
from rlframe.kinematics import end_position, frames


class Envelope:
    """Its memory is `sent`, the last action; `recent` force samples; and whether it has `stopped`."""

    def __init__(
        self, safety: Safety, action_size: int, hz: float, sample_hz: float | None
    ) -> None:
        self._safety, self._action_size, self._hz = safety, action_size, hz
        seconds = safety.force_stop.seconds if safety.force_stop else 0
        self._window = max(1, round(seconds * (sample_hz or hz)))

    def begin(self, worlds: int) -> dict[str, Tensor]:
        return {
            "sent": torch.zeros(worlds, self._action_size),
            "recent": torch.zeros(worlds, self._window - 1),
            "stopped": torch.zeros(worlds, dtype=torch.bool),
        }

    def restrain(
        self, action: Tensor, readings: Mapping[str, Tensor], memory: Mapping[str, Tensor]
    ) -> dict[str, Tensor]:
        """The next memory, whose `sent` is the action that may go to the controller."""
        safety = self._safety
        if safety.action_limit:
            action = action.clamp(-safety.action_limit, safety.action_limit)
        if safety.smoothing_seconds:
            action = action.lerp(memory["sent"], math.exp(-1 / self._hz / safety.smoothing_seconds))
        if safety.workspace:
            action = _keep_inside(safety.workspace, action, readings[safety.workspace.reading])
        return {**memory, "sent": action.masked_fill(memory["stopped"][:, None], 0)}

    def watch(
        self, readings: Mapping[str, Tensor], memory: Mapping[str, Tensor]
    ) -> dict[str, Tensor]:
        """Checks a control step's reading of the force."""
        if not (stop := self._safety.force_stop):
            return dict(memory)
        excess = _magnitude(stop, readings[stop.reading]) > stop.limit
        return {**memory, "stopped": memory["stopped"] | excess}

    def watch_samples(self, samples: Tensor, memory: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Checks the force at the sensor's own rate, given as (worlds, samples, size)."""
        stop = self._safety.force_stop
        assert stop
        peak, recent = peak_of_running_mean(memory["recent"], _magnitude(stop, samples))
        return {**memory, "recent": recent, "stopped": memory["stopped"] | (peak > stop.limit)}


def peak_of_running_mean(recent: Tensor, samples: Tensor) -> tuple[Tensor, Tensor]:
    """The window is one longer than `recent`, the samples before. Also returns the next `recent`."""
    series = torch.cat([recent, samples], dim=1)
    means = series.unfold(1, recent.shape[1] + 1, 1).mean(dim=2)
    return means.amax(dim=1), series[:, samples.shape[1] :]


def _magnitude(stop: ForceStop, force: Tensor) -> Tensor:
    magnitude: Tensor = force[..., constant(axis_indices(stop.axes, force.shape[-1]))].norm(dim=-1)
    return magnitude


def _keep_inside(space: Workspace, action: Tensor, value: Tensor) -> Tensor:
    """Drops what would end outside and further out. The way back stays open."""
    motion, rest = action.split([value.shape[1], action.shape[1] - value.shape[1]], dim=1)
    places = torch.stack([value, value + space.step * motion])
    if space.chain:
        places = end_position(frames(places, space.chain))
    now, then = (places - places.clamp(*constant([space.low, space.high]))).abs()
    outward = (then > now).any(dim=1, keepdim=True) if space.chain else then > now
    return torch.cat([motion.masked_fill(outward, 0), rest], dim=1)
