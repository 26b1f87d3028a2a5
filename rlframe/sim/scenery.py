"""robosuite's robots and room as its cameras see them, in a hundredth of the triangles and no texture."""

from collections import defaultdict
from functools import cache
from typing import Any

import fast_simplification
import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageStat

from rlframe.sim.assets import asset_path
from rlframe.sim.looks import add_solid

Mesh = tuple[NDArray[np.float64], NDArray[np.int64]]  # vertices, and triangles of their indices

TABLE_HEIGHT = 0.8  # m, in robosuite's room
_TRIANGLES = 120  # for each colour of a link
_LEAST_AREA = 2e-3  # m²; smaller patches of colour are left out
_VISIBLE, _HIDDEN = 1, 3  # groups of geoms


def dress_as(spec: mujoco.MjSpec, asset: str) -> None:
    """Gives the spec's bodies the looks and cameras of their namesakes in one of robosuite's files."""
    shapes, cameras = _appearance(asset)
    bodies = {body.name: body for body in spec.bodies}  # spec.body knows only the compiled ones
    for name in {name for name, _ in shapes}:
        for geom in bodies[name].geoms:
            geom.group = _HIDDEN
    for (name, colour), (vertices, triangles) in shapes.items():
        mesh = spec.add_mesh(
            name=f"looks{len(spec.meshes)}",
            uservert=vertices.ravel(),
            userface=triangles.ravel(),
            inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
        )
        add_solid(bodies[name], mujoco.mjtGeom.mjGEOM_MESH, colour, meshname=mesh.name)
    for name, camera in cameras:
        bodies[name].add_camera(**camera)


def add_room(spec: mujoco.MjSpec, table_top: ArrayLike) -> None:
    """The walls, floor, light, cameras and table, round the middle of the table's top."""
    arena = mujoco.MjSpec.from_file(str(asset_path("arenas/table_arena.xml")))
    for geom in spec.worldbody.geoms:
        if geom.type == mujoco.mjtGeom.mjGEOM_PLANE:
            geom.group = _HIDDEN
    room = spec.worldbody.add_body(pos=np.subtract(table_top, (0, 0, TABLE_HEIGHT)))

    for each in arena.materials:
        if file := arena.texture(each.textures[1]).file:
            colour = texture_colour(file.removeprefix("../"))
            spec.add_material(
                name=each.name, rgba=colour, specular=each.specular, shininess=each.shininess
            )

    def add_box(material: str, **placement: Any) -> None:
        add_solid(room, mujoco.mjtGeom.mjGEOM_BOX, None, material=material, **placement)

    for geom in arena.worldbody.geoms:
        size = (
            (*geom.size[:2], 1e-3) if geom.name == "floor" else geom.size
        )  # a plane is many tiles
        add_box(geom.material, pos=geom.pos, quat=geom.quat, size=size)
    top = TABLE_HEIGHT - 0.025
    add_box("table_ceramic", pos=(0, 0, top), size=(0.4, 0.4, 0.025))
    for x, y in ((0.3, 0.3), (0.3, -0.3), (-0.3, 0.3), (-0.3, -0.3)):
        add_box("table_legs_metal", pos=(x, y, top / 2), size=(0.022, 0.022, top / 2))
    [light] = arena.lights
    room.add_light(type=light.type, pos=light.pos, dir=light.dir, castshadow=False)
    for camera in arena.cameras:
        room.add_camera(name=camera.name, pos=camera.pos, quat=camera.quat)


def add_pedestal(spec: mujoco.MjSpec, robot_base: ArrayLike) -> None:
    pedestal, dark = spec.worldbody.add_body(pos=robot_base), (0.2, 0.2, 0.2, 1)
    for pos, size in (((0, 0, -0.3), (0.15, 0.15, 0.3)), ((-0.12, 0, -0.68), (0.35, 0.32, 0.06))):
        add_solid(pedestal, mujoco.mjtGeom.mjGEOM_BOX, dark, pos=pos, size=size)


@cache
def texture_colour(asset: str) -> tuple[float, ...]:
    """The mean, as RGBA."""
    with Image.open(asset_path(asset)) as image:
        return (*(mean / 255 for mean in ImageStat.Stat(image.convert("RGB")).mean), 1.0)


@cache
def _appearance(asset: str) -> tuple[dict[tuple[str, Any], Mesh], list[tuple[str, Any]]]:
    """Meshes by body and colour, and each camera with its body."""
    spec = mujoco.MjSpec.from_file(str(asset_path(asset)))
    model = spec.compile()
    pieces = defaultdict(list)
    for geom in map(model.geom, range(model.ngeom)):
        if geom.group == _VISIBLE and geom.type == mujoco.mjtGeom.mjGEOM_MESH:
            colour = model.mat_rgba[geom.matid[0]] if geom.matid >= 0 else geom.rgba
            body = model.body(geom.bodyid[0]).name
            pieces[body, tuple(colour.round(1).tolist())].append(_corners(model, geom))
    corners = {key: np.concatenate(parts) for key, parts in pieces.items()}
    shapes = {key: _simplified(each) for key, each in corners.items() if _area(each) > _LEAST_AREA}
    cameras = [
        (
            each.parent.name,
            {key: np.copy(getattr(each, key)) for key in ("pos", "quat", "fovy")}
            | {"name": each.name},
        )
        for each in spec.cameras
    ]
    return shapes, cameras


def _corners(model: mujoco.MjModel, geom: Any) -> NDArray[np.float64]:
    """Of every triangle, in the body's frame: (triangles, 3, 3)."""
    mesh, turn = geom.dataid[0], np.zeros(9)
    mujoco.mju_quat2Mat(turn, geom.quat)
    triangles = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
    corners: NDArray[np.float64] = model.mesh_vert[model.mesh_vertadr[mesh] + triangles]
    return corners @ turn.reshape(3, 3).T + geom.pos  # type: ignore[no-any-return]


def _area(corners: NDArray[np.float64]) -> float:
    sides = corners[:, 1:] - corners[:, :1]
    return float(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2)


def _simplified(corners: NDArray[np.float64]) -> Mesh:
    vertices, indices = np.unique(corners.reshape(-1, 3).round(5), axis=0, return_inverse=True)
    triangles = indices.reshape(-1, 3)
    if len(triangles) > _TRIANGLES:
        vertices, triangles = fast_simplification.simplify(
            vertices, triangles, target_count=_TRIANGLES
        )
    return vertices, triangles
