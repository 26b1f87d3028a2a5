"""A scene as cameras see it. Physics never pays for it: it is a model of its own."""

from typing import Any

import mujoco
import numpy as np
import torch
from torch import Tensor

from rlframe.devices import constant
from rlframe.errors import unknown
from rlframe.sim.scene import Changes, Pose, Scene

MARK_COLOURS = ((0.0, 0.75, 0.2, 1.0), (0.1, 0.35, 1.0, 1.0))  # the true place; the believed one
_HEADLIGHT = 0.44  # its strength in OpenGL, where a scene's light has about twice that
_OUT_OF_SIGHT = (0.0, 0.0, -100.0)
_MARK_SHAPE = ((0.002, 0.002, 0.06), (0.035, 0.002, 0.002), (0.002, 0.035, 0.002))  # m; a cross


class Looks:
    """Through a camera, or with none the view that videos have."""

    VISIBLE = (
        *("geom_type", "geom_dataid", "geom_size", "geom_pos", "geom_quat"),
        *("body_pos", "body_quat"),
    )

    def __init__(self, scene: Scene, camera: str | None, ray_traced: bool = False) -> None:
        self._physical, spec = scene.model, scene.spec.copy()
        scene.dress(spec)
        if not spec.cameras:
            _add_overview(spec, scene.view, scene.model)
        cameras = {each.name: each for each in spec.cameras}
        if camera is None:
            camera = scene.view if scene.view in cameras else next(iter(cameras))
            cameras[camera].fovy /= scene.zoom
        if camera not in cameras:
            raise unknown("camera", camera, cameras)
        if ray_traced:
            _light_as_in_opengl(spec, cameras[camera])
        for colour in MARK_COLOURS:
            mark = spec.worldbody.add_body(mocap=True, pos=_OUT_OF_SIGHT)
            for size in _MARK_SHAPE:
                add_solid(
                    mark, mujoco.mjtGeom.mjGEOM_BOX, colour, size=scene.mark_scale * np.array(size)
                )
        spec.stat.extent = 2.0  # m; the marks' hiding place must not set the clipping planes
        spec.visual.quality.shadowsize = 0
        self.model = spec.compile()
        self.camera: int = self.model.camera(camera).id

    def changes(self, pose: Pose) -> Changes:
        """Those that can be seen, renumbered for this model."""
        renumbered: Changes = {}
        for (array, row), values in pose.model.items():
            if array in self.VISIBLE and row is not None:
                kind = array.partition("_")[0]
                name = getattr(self._physical, kind)(row).name
                renumbered[array, getattr(self.model, kind)(name).id] = values
        return renumbered

    def marks(self, pose: Pose) -> Tensor:
        """The last mocap bodies' places, as (worlds, marks, 3)."""
        hidden = constant(_OUT_OF_SIGHT).expand(len(pose.qpos), 3)
        return torch.stack([*pose.marks, hidden, hidden][: len(MARK_COLOURS)], dim=1)

    def arrays(self, pose: Pose) -> tuple[Any, Any, dict[tuple[str, int | None], Any]]:
        """What `gl.show` takes."""
        changes = {key: values.numpy() for key, values in self.changes(pose).items()}
        return pose.qpos.numpy(), self.marks(pose).numpy(), changes


def add_solid(body: mujoco.MjsBody, kind: Any, colour: Any, **placement: Any) -> None:
    """A geom that is only seen."""
    body.add_geom(type=kind, rgba=colour, contype=0, conaffinity=0, mass=0, group=1, **placement)


def add_camera(spec: mujoco.MjSpec, name: str, target: Any, offset: Any) -> None:
    """Upright, at `offset` from what it looks at."""
    right = np.cross((0, 0, 1), offset)
    axes = [*right, *np.cross(offset, right)]
    spec.worldbody.add_camera(name=name, pos=np.add(target, offset), xyaxes=axes)


def _add_overview(spec: mujoco.MjSpec, name: str, model: mujoco.MjModel) -> None:
    add_camera(spec, name, model.stat.center, model.stat.extent * np.array([1.2, 0, 0.8]))


def _light_as_in_opengl(spec: mujoco.MjSpec, camera: mujoco.MjsCamera) -> None:
    """Warp has no headlight, and its lights all have full strength."""
    for light in list(spec.lights):
        light.parent.add_light(type=light.type, pos=light.pos, dir=light.dir)
    forward = np.zeros(3)
    mujoco.mju_rotVecQuat(forward, np.array([0.0, 0, -1]), spec.compile().camera(camera.name).quat)
    camera.parent.add_light(type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, dir=forward)
    for coloured in (*spec.materials, *(geom for geom in spec.geoms if not geom.material)):
        coloured.rgba[:3] *= _HEADLIGHT
