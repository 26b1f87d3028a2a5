"""Headless OpenGL. `Painter` runs in a worker, so this module imports no torch."""

import os
import sys
from ctypes.util import find_library
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlframe.errors import UserError


class NoRenderer(UserError):
    """This machine cannot draw."""


def gl_backend() -> str:
    """As MUJOCO_GL names it. EGL is for a GPU: without one it is no quicker than OSMesa."""
    if sys.platform == "darwin":
        return "cgl"
    libraries = {"osmesa": "OSMesa", "egl": "EGL"}
    found = [backend for backend, library in libraries.items() if find_library(library)]
    if not found:
        raise NoRenderer(
            "Pictures need EGL or OSMesa, and this machine has neither. "
            "On Debian or Ubuntu: sudo apt-get install libosmesa6"
        )
    if (wanted := os.environ.get("MUJOCO_GL")) in found:
        return str(wanted)
    return found[-1 if Path("/dev/nvidiactl").exists() or Path("/dev/dri").exists() else 0]


class Painter:
    def __init__(self, model: Any, camera: int, size: int, backend: str) -> None:
        import mujoco

        model.vis.global_.offwidth = model.vis.global_.offheight = size
        self._gl = import_module(f"mujoco.{backend}").GLContext(size, size)
        self._gl.make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._model, self._data = model, mujoco.MjData(model)
        self._scene, self._view = (
            mujoco.MjvScene(model, 2 * model.ngeom),
            mujoco.MjrRect(0, 0, size, size),
        )
        self._camera, self._options = mujoco.MjvCamera(), mujoco.MjvOption()
        self._camera.type, self._camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, camera
        self._options.sitegroup[:] = self._options.tendongroup[:] = 0

    def paint(self, *poses: Any) -> NDArray[np.uint8]:
        """Takes what `show` does, without the world."""
        import mujoco

        model, data, view = self._model, self._data, self._view
        pictures = np.empty((len(poses[0]), view.height, view.width, 3), np.uint8)
        for world, picture in enumerate(pictures):
            show(model, data, world, *poses)
            everything = mujoco.mjtCatBit.mjCAT_ALL
            mujoco.mjv_updateScene(
                model, data, self._options, None, self._camera, everything, self._scene
            )
            mujoco.mjr_render(view, self._scene, self._context)
            mujoco.mjr_readPixels(picture, None, view, self._context)
        return np.ascontiguousarray(pictures[:, ::-1])


def show(
    model: Any,
    data: Any,
    world: int,
    qpos: NDArray[Any],
    marks: NDArray[Any],
    changes: dict[tuple[str, int | None], NDArray[Any]],
) -> None:
    """Makes a model and its data look like one of these worlds."""
    import mujoco

    for (array, row), values in changes.items():
        getattr(model, array)[row] = values[world]
    data.qpos, data.mocap_pos[-marks.shape[1] :] = qpos[world], marks[world]
    for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight):
        stage(model, data)
