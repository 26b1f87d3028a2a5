"""Pictures from MuJoCo Warp's batch ray tracer, made to resemble OpenGL's."""

import mujoco
import mujoco_warp
import torch
import warp
from torch import Tensor

from rlframe.sim.looks import Looks
from rlframe.sim.scene import Pose, Scene
from rlframe.sim.warp_model import WarpModel

_MOST_WORLDS = 256  # at once; only some worlds are due for a picture at any step
_RAYS = 2  # along each side of a pixel; a small object's place lies between pixels


class WarpRenderer(WarpModel):
    def __init__(self, scene: Scene, camera: str, size: int, worlds: int) -> None:
        self._looks = looks = Looks(scene, camera, ray_traced=True)
        model, self._size = looks.model, size
        model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
        super().__init__(model, min(worlds, _MOST_WORLDS), naconmax=1, njmax=1)
        self._colours = torch.zeros(self._worlds, _RAYS * size, _RAYS * size, 3)
        with warp.ScopedDevice(self._device):
            self._context = mujoco_warp.create_render_context(
                model,
                self._worlds,
                cam_res=(_RAYS * size, _RAYS * size),
                render_rgb=True,
                render_depth=False,
                render_seg=False,
                use_textures=model.ntex > 0,
                cam_active=[index == looks.camera for index in range(model.ncam)],
            )
        # A graph holds its arrays' addresses, so all that a scene may change is made its own now.
        for array in set(looks.VISIBLE) - {"geom_type"}:
            self._own(array)
        self._shoot = self._graph(self._launch)

    def render(self, pose: Pose) -> Tensor:
        changes, marks = self._looks.changes(pose), self._looks.marks(pose)
        pictures = []
        for first in range(0, len(pose.qpos), self._worlds):
            rows = torch.arange(first, first + self._worlds).clamp(max=len(pose.qpos) - 1)
            self.data["qpos"].copy_(pose.qpos[rows])
            self.data["mocap_pos"][:, -marks.shape[1] :] = marks[rows]
            self.change({key: values[rows] for key, values in changes.items()})
            self._shoot()
            fine = self._colours.view(-1, self._size, _RAYS, self._size, _RAYS, 3)
            pictures.append((255 * fine.mean(dim=(2, 4))).round().byte())
        return torch.cat(pictures)[: len(pose.qpos)]

    def close(self) -> None:
        pass

    def _launch(self) -> None:
        model, data, context = self._model, self._data, self._context
        self._place_geoms()
        mujoco_warp.com_pos(model, data)
        mujoco_warp.camlight(model, data)
        mujoco_warp.refit_bvh(model, data, context)
        mujoco_warp.render(model, data, context)
        mujoco_warp.get_rgb(context, 0, warp.from_torch(self._colours, dtype=warp.vec3))
