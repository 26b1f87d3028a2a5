"""An actor in someone's own control loop."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from rlframe.config.schema import IMAGE
from rlframe.policy.actor import Actor
from rlframe.policy.controller import Controller


class Policy:
    """Call `reset()` when an episode starts, then `policy(readings)` `hz` times a second."""

    def __init__(self, actor: Actor) -> None:
        self._controller, self._native = Controller(actor), actor.interface.native_action
        self.hz = actor.interface.hz
        interface = actor.interface
        self.readings = dict(interface.readings)  # the names it needs, and their sizes
        self._camera = interface.camera
        self.readings |= {IMAGE: 3 * self._camera.size**2} if self._camera else {}
        self.sample_hz = interface.sample_hz or self.hz  # the rate at which to call `check_force`
        self.reset()

    def reset(self) -> None:
        self._memory = self._controller.begin()

    @property
    def stopped(self) -> bool:
        """Whether the force stop has fired. From then until `reset()`, every action is zero."""
        return bool(self._memory["stopped"])

    def check_force(self, sample: ArrayLike) -> bool:
        """Gives the force stop one sample, between control steps. Returns `stopped`."""
        if self._controller.safety.force_stop is None:
            raise ValueError("This policy has no force stop. Train it with safety.force_stop set.")
        name = self._controller.safety.force_stop.reading
        checked = torch.from_numpy(self._check(name, {name: sample}))
        self._memory = self._controller.envelope.watch_samples(checked[None, None], self._memory)
        return self.stopped

    def __call__(self, readings: Mapping[str, ArrayLike] | ArrayLike) -> Any:
        """Takes a dict of readings, or a Gymnasium observation. Returns the task's own kind of action."""
        if not isinstance(readings, Mapping):
            readings = {"observation": readings}
        batch = {
            name: torch.from_numpy(self._check(name, readings)[None]) for name in self.readings
        }
        with torch.inference_mode():
            self._memory = self._controller(batch, self._memory)
        action = self._memory["sent"].numpy()
        return self._native.of(action)[0] if self._native else action[0].copy()

    def _check(self, name: str, readings: Mapping[str, ArrayLike]) -> NDArray[Any]:
        if name not in readings:
            raise KeyError(
                f"The reading '{name}' is missing. This policy needs {', '.join(self.readings)}."
            )
        if self._camera and name == IMAGE:
            return _picture(readings[name], self._camera.size)
        value = np.array(readings[name], dtype=np.float32)
        batched = value.ndim > 1 and len(value) == 1  # a Gymnasium matrix or scalar is welcome
        if batched or value.size != self.readings[name]:
            raise ValueError(
                f"The reading '{name}' has shape {value.shape}, not ({self.readings[name]},)."
            )
        if not np.isfinite(value).all():
            raise ValueError(f"The reading '{name}' is not finite: {value}.")
        return value.ravel()


def _picture(reading: ArrayLike, size: int) -> NDArray[np.uint8]:
    picture = np.array(reading, order="C")
    if picture.dtype != np.uint8 or picture.shape != (size, size, 3):
        raise ValueError(
            f"The reading 'image' is {picture.dtype} of shape {picture.shape}, "
            f"not uint8 of shape {(size, size, 3)}."
        )
    return picture
