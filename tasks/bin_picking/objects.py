"""The objects: each is one geom, whose shape is drawn for every episode. Its length lies along x."""

from typing import get_args

import mujoco
import numpy as np
import torch
from torch import Tensor

from rlframe.config.schema import LARGEST_SIZE
from rlframe.devices import constant
from rlframe.env.draws import Draws
from rlframe.env.state import rows_where
from rlframe.sim.scene import Changes, Scene

from .task import BinPicking, Shape

_MESHES = 32
_SPECK = 1e-3  # m
_DENSITY = 600.0  # kg/m³, of the box round the object
_LYING = (0.5**0.5, 0.0, 0.5**0.5, 0.0)  # turns a primitive's z to x
_TYPES = [int(getattr(mujoco.mjtGeom, f"mjGEOM_{shape.upper()}")) for shape in get_args(Shape)]


class Objects:
    """Adds its meshes to the spec."""

    def __init__(self, task: BinPicking, spec: mujoco.MjSpec) -> None:
        self._task = task
        self._kinds = torch.tensor([get_args(Shape).index(shape) for shape in task.shapes])
        draws = Draws.of(f"meshes/{task.mesh_seed}", torch.arange(_MESHES))
        self._mesh_sizes = self._half_sizes(draws)
        # A lopsided eight-sided prism that narrows toward the top.
        angles = torch.pi / 4 * (torch.arange(8) + 0.5 + 0.35 * draws["corners"].uniform(8))
        outline = torch.stack([angles.cos(), angles.sin()], dim=2)
        outline /= outline.abs().amax(dim=1, keepdim=True)
        top = outline * (1 - 0.3 * draws["taper"].unit(1))[:, None]
        rings = [
            torch.nn.functional.pad(ring, (0, 1), value=z) for ring, z in ((outline, -1), (top, 1))
        ]
        for index, corners in enumerate(torch.cat(rings, dim=1) * self._mesh_sizes[:, None]):
            spec.add_mesh(name=f"shape{index}", uservert=corners.flatten().tolist())
        self._first_mesh = len(spec.meshes) - _MESHES

    def add(self, spec: mujoco.MjSpec, name: str) -> None:
        body = spec.worldbody.add_body(name=name)
        joint = body.add_joint(name=name, type=mujoco.mjtJoint.mjJNT_FREE)
        joint.damping[0] = 2e-4  # or a round one would roll for ever
        # Large, so that the compiled bounds hold every shape, and askew, so that MuJoCo keeps its frame.
        bounds = np.full(3, LARGEST_SIZE * 0.05)
        body.add_geom(
            name=name, type=mujoco.mjtGeom.mjGEOM_BOX, size=bounds, pos=(1e-3, 0, 0), quat=_LYING
        )
        body.explicitinertial, body.ipos = True, (0, 0, 0)
        body.mass, body.inertia = 1.0, (1.0, 1.0, 1.0)

    def draw(self, scene: Scene, name: str, draws: Draws, scale: Tensor) -> tuple[Tensor, Changes]:
        """Half-sizes, and the changes that give the body its shape."""
        model = scene.model
        kind = self._kinds[(draws["shape"].unit(1)[:, 0] * len(self._kinds)).long()]
        box, cylinder, capsule, mesh = ((kind == index)[:, None] for index in range(len(_TYPES)))
        which = (draws["mesh"].unit(1)[:, 0] * _MESHES).long()
        size = torch.where(mesh, self._mesh_sizes[which], self._half_sizes(draws))
        size = scale * torch.where(cylinder | capsule, size[:, constant([0, 1, 1])], size)
        length, width, _ = size.split(1, dim=1)
        round_size = torch.cat([width, (length - capsule * width).clamp(min=1e-3), width], dim=1)
        which, geom = which + self._first_mesh, model.geom(name).id
        mesh_pos, mesh_quat = (
            constant(each.tolist())[which] for each in (model.mesh_pos, model.mesh_quat)
        )
        changes = scene.solid_box(name, size, _DENSITY) | {
            ("geom_type", geom): constant(_TYPES)[kind],
            ("geom_dataid", geom): torch.where(mesh[:, 0], which, -1),
            ("geom_size", geom): torch.where(box | mesh, size.flip(1), round_size),
            ("geom_pos", geom): mesh * scale * mesh_pos,
            ("geom_quat", geom): torch.where(mesh, mesh_quat, constant(_LYING)),
            ("geom_rbound", geom): 1.1 * size.norm(dim=1),
        }
        return size, changes

    def scaled_meshes(self, scene: Scene, scale: Tensor) -> Changes:
        vertices = torch.tensor(scene.model.mesh_vert).repeat(len(scale), 1, 1)
        vertices[:, scene.model.mesh_vertadr[self._first_mesh] :] *= scale[:, None]
        return {("mesh_vert", None): vertices}

    def _half_sizes(self, draws: Draws) -> Tensor:
        task = self._task
        low, high = constant([task.half_length, task.half_width, task.half_width]).T
        sizes: Tensor = low + (high - low) * draws["size"].unit(3)
        return sizes


class ObjectsOfFixedTypes(Objects):
    """Warp fixes a geom's type. So an object has one of each, and all but one are specks inside it."""

    def __init__(self, task: BinPicking, spec: mujoco.MjSpec) -> None:
        super().__init__(task, spec)
        corners = _SPECK * np.concatenate([np.eye(3), -np.eye(3)])
        spec.add_mesh(name="speck", uservert=corners.ravel())

    def add(self, spec: mujoco.MjSpec, name: str) -> None:
        super().add(spec, name)
        body = spec.bodies[-1]
        [box] = body.geoms
        for kind in map(mujoco.mjtGeom, _TYPES[1:]):
            shape = {"meshname": "shape0"} if kind == mujoco.mjtGeom.mjGEOM_MESH else {}
            body.add_geom(name=f"{name}{kind.value}", type=kind, size=box.size, **shape)

    def draw(self, scene: Scene, name: str, draws: Draws, scale: Tensor) -> tuple[Tensor, Changes]:
        size, changes = super().draw(scene, name, draws, scale)
        box = scene.model.geom(name).id
        drawn = {array: changes.pop((array, row)) for array, row in [*changes] if "geom" in array}
        types = drawn.pop("geom_type")
        speck = {"geom_size": _SPECK, "geom_rbound": 2 * _SPECK, "geom_pos": 0.0}
        for geom, kind in enumerate(_TYPES, start=box):
            speck["geom_dataid"] = scene.model.mesh("speck").id if kind == _TYPES[-1] else -1
            for array, values in drawn.items():
                unused = torch.full_like(values, speck[array]) if array in speck else values
                changes[array, geom] = rows_where(types == kind, values, unused)
            reach = changes["geom_rbound", geom][:, None].expand(-1, 3)
            changes["geom_aabb", geom] = torch.stack([torch.zeros_like(reach), reach], dim=1)
        return size, changes
