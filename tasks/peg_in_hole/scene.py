"""A many-sided peg and a ring of boxes. A cylinder would tunnel into them, and a capsule centre itself."""

import mujoco
import numpy as np
import torch
from torch import Tensor

from rlframe.devices import constant
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.kinematics import frames, pose_error, solve
from rlframe.sim.looks import add_camera, add_solid
from rlframe.sim.scene import Changes, Physics, Scene, Start
from rlframe.sim.scenery import add_room, dress_as
from rlframe.sim.ur5e import ASSET, add_joint_servos, ur5e
from rlframe.sim.ur5e_chain import DOWNWARD, REACHING_DOWN

from . import geometry
from .geometry import CHAIN, HOLE_DEPTH, PEG_LENGTH, PEG_RADIUS, PLATE_RADIUS
from .task import PegInHole

_PEG_MASS = 0.1  # kg
_CONTACT = {"solref": (0.004, 1), "solimp": (0.95, 0.99, 0.001, 0.5, 2)}
_FURTHEST_START = 0.025  # m from the hole, however wrong its reading


class PegScene(Scene):
    task: PegInHole
    loads = ("peg",)
    view, mark_scale = "closeup", 0.6
    walls, peg_sides, friction, timestep = 24, 32, 0.3, 0.002

    def __init__(self, task: PegInHole) -> None:
        super().__init__(task)
        spec = ur5e()
        add_joint_servos(spec)
        spec.option.timestep = self.timestep
        spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
        # The arm holds up its own weight, and the sensor leaves out the peg's.
        spec.option.gravity = (0, 0, 0)
        self._bearings = 2 * torch.pi * torch.arange(self.walls) / self.walls
        self._add_peg(spec)
        self._add_hole(spec)
        self.spec, self.model = spec, spec.compile()
        self._hole = ("body_pos", self.model.body("hole").id)
        self._wall_ids = [self.model.geom(f"wall{wall}").id for wall in range(self.walls)]
        self._upright = constant(DOWNWARD)

    def start(self, conditions: Conditions) -> Start:
        place = self.task.placement * conditions.draws["hole"].uniform(2)
        hole = constant(geometry.HOLE_CENTRE) + torch.nn.functional.pad(place, (0, 1))
        error = conditions.misread(torch.zeros(len(hole), 6))[:, :2]
        tip = hole + constant([0, 0, geometry.START_HEIGHT])
        tip[:, :2] += error.clamp(-_FURTHEST_START, _FURTHEST_START)
        joints = solve(constant(REACHING_DOWN).repeat(len(hole), 1), CHAIN, tip, self._upright)
        changes: Changes = {self._hole: hole}
        centres, sizes = self._wall_boxes(self.task.clearance * conditions.factor("size"))
        for wall, geom in enumerate(self._wall_ids):
            changes |= {("geom_pos", geom): centres[:, wall], ("geom_size", geom): sizes}
        return Start(joints, act=joints, model=changes)

    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        return action * self.task.max_delta * self.task.hz

    def measure(self, physics: Physics) -> State:
        poses = frames(physics.qpos, CHAIN)
        every = round(1 / self.task.sample_hz / self.timestep)
        raw = physics.sensordata.flip(1)[:, ::every].flip(1)
        # MuJoCo gives what the wrist does to the peg, along the peg's axes.
        to_base = -poses[:, -1, :3, :3].transpose(1, 2)
        samples = torch.cat(
            [raw[..., self.sensor(name)] @ to_base for name in ("force", "torque")], dim=2
        )
        return State(
            joint_pos=physics.qpos,
            joint_vel=physics.qvel,
            wrench=samples.mean(dim=1),
            wrench_samples=samples,
            hole_offset=pose_error(poses, physics.model[self._hole], self._upright),
        )

    def dress(self, spec: mujoco.MjSpec) -> None:
        x, y, mouth = geometry.HOLE_CENTRE
        add_room(spec, (x / 2, y, 0))
        dress_as(spec, ASSET)
        half = (mouth - HOLE_DEPTH) / 2
        stand = {"pos": (0, 0, half - mouth), "size": (PLATE_RADIUS / 2, PLATE_RADIUS / 2, half)}
        add_solid(spec.body("hole"), mujoco.mjtGeom.mjGEOM_BOX, (0.3, 0.3, 0.3, 1), **stand)
        spec.body("peg").geoms[0].rgba = (0.9, 0.5, 0.1, 1)
        add_camera(spec, self.view, geometry.HOLE_CENTRE, (-0.2, 0, 0.12))

    def _wall_boxes(self, clearance: Tensor) -> tuple[Tensor, Tensor]:
        """Centres, as (worlds, walls, 3), and half-sizes. Their outer faces never move."""
        half = (PLATE_RADIUS - PEG_RADIUS - clearance[:, None] / 2) / 2
        radius, zero = PLATE_RADIUS - half, torch.zeros_like(half)
        across = zero + PLATE_RADIUS * np.tan(np.pi / self.walls)
        centres = [radius * self._bearings.cos(), radius * self._bearings.sin()]
        centres.append(torch.full_like(centres[0], -HOLE_DEPTH / 2))
        return torch.stack(centres, dim=2), torch.cat([half, across, zero + HOLE_DEPTH / 2], dim=1)

    def _add_peg(self, spec: mujoco.MjSpec) -> None:
        around = 2 * np.pi * np.arange(self.peg_sides) / self.peg_sides
        rim = PEG_RADIUS * np.column_stack([np.cos(around), np.sin(around)])
        spec.add_mesh(
            name="peg", uservert=np.ravel([(x, y, z) for z in (0, PEG_LENGTH) for x, y in rim])
        )
        peg = spec.body("right_hand").add_body(name="peg")
        peg.add_geom(
            type=mujoco.mjtGeom.mjGEOM_MESH, meshname="peg", mass=_PEG_MASS, **self._surface()
        )
        peg.add_site(name="tip", pos=(0, 0, PEG_LENGTH))
        for name, kind in (
            ("force", mujoco.mjtSensor.mjSENS_FORCE),
            ("torque", mujoco.mjtSensor.mjSENS_TORQUE),
        ):
            spec.add_sensor(name=name, type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname="tip")

    def _add_hole(self, spec: mujoco.MjSpec) -> None:
        hole = spec.worldbody.add_body(name="hole", pos=geometry.HOLE_CENTRE)
        box = {"type": mujoco.mjtGeom.mjGEOM_BOX, **self._surface()}
        hole.add_geom(
            size=(PLATE_RADIUS, PLATE_RADIUS, 0.005), pos=(0, 0, -HOLE_DEPTH - 0.005), **box
        )
        # With no clearance, so that the compiled bounding volumes hold every episode's walls.
        centres, sizes = (each[0].tolist() for each in self._wall_boxes(torch.zeros(1)))
        for wall, bearing in enumerate(self._bearings.tolist()):
            turn = (np.cos(bearing / 2), 0, 0, np.sin(bearing / 2))
            hole.add_geom(name=f"wall{wall}", size=sizes, pos=centres[wall], quat=turn, **box)

    def _surface(self) -> dict[str, object]:
        return {**_CONTACT, "friction": (self.friction, 0.005, 0.0001)}


class FinerPegScene(PegScene):
    """A policy that leaned on the first model's facets or friction would fail here."""

    walls, peg_sides, friction, timestep = 41, 64, 0.4, 0.001
