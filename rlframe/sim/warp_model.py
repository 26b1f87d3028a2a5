"""A MuJoCo Warp model whose worlds differ, and its data, as torch tensors on the same memory."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import mujoco
import mujoco_warp
import torch
import warp
from torch import Tensor

from rlframe.errors import UserError
from rlframe.sim.scene import Changes

warp.config.quiet = True
warp.init()
_PLACEMENTS = ("body_pos", "body_quat", "geom_pos", "geom_quat")


class WarpModel:
    """Lives on torch's default device. Warp's stream and torch's default one wait for each other."""

    def __init__(self, model: mujoco.MjModel, worlds: int, **sizes: int) -> None:
        self._host, self._worlds = model, worlds
        self._device = warp.device_from_torch(torch.get_default_device())
        with warp.ScopedDevice(self._device):
            try:
                self._model = mujoco_warp.put_model(model)
            except NotImplementedError as error:
                raise UserError(f"MuJoCo Warp cannot run this model: {error}") from None
            self._data = mujoco_warp.make_data(model, worlds, **sizes)
            self._nothing_welded = warp.ones(model.nbody, dtype=int)
        shared = ("qpos", "qvel", "act", "ctrl", "qacc_warmstart", "sensordata", "mocap_pos")
        self.data = {name: _as_tensor(getattr(self._data, name)) for name in shared}
        self._per_world: dict[str, Tensor] = {}

    def change(self, changes: Changes) -> None:
        """Every array that will ever change must be named before a graph is recorded."""
        for (array, row), values in changes.items():
            # Warp holds neither a scene's own notes nor an array of a model with no such part.
            if values.numel() and not array.endswith("_user"):
                self._own(array)[:, slice(None) if row is None else row] = values

    def _own(self, array: str) -> Tensor:
        """A model's array, with a row for each world."""
        if array not in self._per_world:
            holder = self._model.stat if array == "meaninertia" else self._model
            shared: Any = getattr(holder, array, None)
            if not getattr(shared, "_is_batched", False):
                raise UserError(
                    f"MuJoCo Warp cannot give each world its own {array}. "
                    "Drop what varies it (randomize.size, perhaps), or use engine=cpu."
                )
            one = _as_tensor(shared)
            self._per_world[array] = own = one.repeat(self._worlds, *[1] * (one.ndim - 1))
            setattr(holder, array, warp.from_torch(own, dtype=shared.dtype))
        return self._per_world[array]

    def _place_geoms(self) -> None:
        """Warp's own kinematics skips the geoms that are fixed to the world."""
        loose = copy.copy(self._model)
        loose.body_weldid = self._nothing_welded
        mujoco_warp.kinematics(loose, self._data)

    @property
    def _geoms_move(self) -> bool:
        return any(array in self._per_world for array in _PLACEMENTS)

    def _graph(self, launches: Callable[[], None]) -> Callable[[], None]:
        """Runs the launches once, which compiles them, and returns a way to replay them at once."""

        def launch() -> None:
            with warp.ScopedDevice(self._device):
                launches()

        launch()
        if not self._device.is_cuda:
            return launch
        with warp.ScopedCapture(self._device) as capture:
            launch()
        return partial(warp.capture_launch, capture.graph)


def _as_tensor(array: Any) -> Tensor:
    """Warp cannot convert an empty array."""
    tensor: Tensor = warp.to_torch(array) if array.size else torch.zeros(array.shape)
    return tensor
