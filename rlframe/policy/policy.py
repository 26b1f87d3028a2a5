"""An actor in someone's own control loop."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from rlframe.policy.actor import Actor


class Policy:
    """Call `reset()` when an episode starts, then `policy(readings)` `hz` times a second."""

    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self.hz = actor.interface.hz
        self.readings = dict(actor.interface.readings)  # the names it needs, and their sizes
        self.reset()

    def reset(self) -> None:
        self._memory = torch.zeros(1, self._actor.memory_size)
        self._calls = 0

    def __call__(self, readings: Mapping[str, ArrayLike] | ArrayLike) -> Any:
        """Takes a dict of readings, or a Gymnasium observation. Returns the task's own kind of action."""
        if not isinstance(readings, Mapping):
            readings = {"observation": readings}
        checked = {name: self._check(name, readings) for name in self.readings}
        if self._calls % self._actor.interface.repeat == 0:
            with torch.inference_mode():
                batch = {name: torch.from_numpy(value[None]) for name, value in checked.items()}
                self._action, self._memory = self._actor(batch, self._memory)
        self._calls += 1
        action, native = self._action.numpy(), self._actor.interface.native_action
        return native.of(action)[0] if native else action[0].copy()

    def _check(self, name: str, readings: Mapping[str, ArrayLike]) -> NDArray[np.float32]:
        if name not in readings:
            raise KeyError(
                f"The reading '{name}' is missing. This policy needs {', '.join(self.readings)}."
            )
        value = np.array(readings[name], dtype=np.float32)
        if value.size != self.readings[name]:
            raise ValueError(
                f"The reading '{name}' has shape {value.shape}, not ({self.readings[name]},)."
            )
        if not np.isfinite(value).all():
            raise ValueError(f"The reading '{name}' is not finite: {value}.")
        return value.ravel()
