"""The Panda's gripper on a mount that turns and slides, above a block on a table."""

import mujoco
import numpy as np
import torch
from torch import Tensor

from rlframe.config.schema import LARGEST_SIZE
from rlframe.devices import constant
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.sim import panda
from rlframe.sim.contacts import add_contact_sensor, use_long_steps
from rlframe.sim.looks import add_camera
from rlframe.sim.scene import Physics, Scene, Start
from rlframe.sim.scenery import add_room, dress_as

from .task import PICK_SECONDS, YAWS, GraspOrientation

_SUBSTEPS = 72
_BLOCK = (0.07, 0.025, 0.015)  # m, half-sizes; the fingers open to 0.04 either side
_DENSITY = 500.0  # kg/m³
_HOVER = 0.05  # m, of the point between the fingertips
# The pick, as (s, m from the hover): turn, descend, close, lift.
_HEIGHTS = ((0.0, 0.0), (0.2, 0.0), (0.45, -0.035), (0.8, -0.035), (1.1, 0.06))
_CLOSES_AT = 0.5  # s
_MOST_PUSH = 30.0  # N; a finger that lands on the block stops there


class GraspScene(Scene):
    task: GraspOrientation
    loads = ("block",)
    view, mark_scale = "closeup", 0.5

    def __init__(self, task: GraspOrientation) -> None:
        super().__init__(task)
        self.spec = _build()
        self.model = self.spec.compile()
        self._block = self.qpos("block")
        times = np.arange(_SUBSTEPS) * self.model.opt.timestep
        fingers = (times >= _CLOSES_AT)[:, None] * np.array(panda.CLOSING)
        heights = np.interp(times, *np.transpose(_HEIGHTS))
        self._pick = torch.tensor(np.column_stack([fingers, heights]), dtype=torch.float32)

    def start(self, conditions: Conditions) -> Start:
        draws = conditions.draws
        half_yaw = torch.pi / 4 * draws["yaw"].uniform(1)
        half_size = conditions.factor("size")[:, None] * constant(_BLOCK)
        zero = torch.zeros_like(half_yaw)
        fingers = zero + constant([panda.FINGER_TRAVEL, -panda.FINGER_TRAVEL])
        qpos = zero.repeat(1, self.model.nq)
        qpos[:, constant(panda.finger_qpos(self.model))] = fingers
        qpos[:, self._block] = torch.cat(
            [zero, zero, half_size[:, 2:], half_yaw.cos(), zero, zero, half_yaw.sin()], dim=1
        )
        return Start(qpos, act=fingers, model=self.solid_box("block", half_size, _DENSITY))

    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        choice = ((action + 1) / 2 * (YAWS - 1)).round()
        yaw = torch.pi * (choice / YAWS - 0.5)
        pick = self._pick.expand(len(action), -1, -1)
        return torch.cat([pick, yaw[:, None].expand(-1, _SUBSTEPS, -1)], dim=2)

    def measure(self, physics: Physics) -> State:
        _, _, z, w, _, _, k = physics.qpos[:, self._block].T
        return State(
            object_yaw=2 * torch.atan2(k, w)[:, None],
            object_height=z - physics.model["geom_size", self.model.geom("block").id][:, 2],
            gripped=self.touching(physics, *panda.FINGER_BODIES),
        )

    def dress(self, spec: mujoco.MjSpec) -> None:
        add_room(spec, (0, 0, 0))
        dress_as(spec, panda.GRIPPER_ASSET)
        spec.body("block").geoms[0].rgba = (0.8, 0.2, 0.1, 1)
        add_camera(spec, self.view, (0, 0, 0.04), (0.35, 0, 0.2))


def _build() -> mujoco.MjSpec:
    spec = mujoco.MjSpec()
    mount = spec.worldbody.add_body(mass=1.0, inertia=(0.01,) * 3, explicitinertial=True)
    mount.add_joint(name="height", type=mujoco.mjtJoint.mjJNT_SLIDE)
    mount.add_joint(name="yaw")
    # Pointing down, and closing along the mount's y axis.
    downward = mount.add_frame(quat=(0, 1, 0, 0))
    downward.attach_body(panda.gripper().body("right_gripper"), "", "")
    mount.pos[2] = _HOVER + panda.GRIPPER_LENGTH
    for body in (mount, *mount.find_all("body")):
        body.gravcomp = 1
    joint = mujoco.mjtTrn.mjTRN_JOINT
    slide = spec.add_actuator(trntype=joint, target="height", forcerange=(-_MOST_PUSH, _MOST_PUSH))
    slide.set_to_position(kp=2000, kv=60)
    spec.add_actuator(trntype=joint, target="yaw").set_to_position(kp=100, kv=3)
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0.4, 0.4, 0.1))
    block = spec.worldbody.add_body(name="block")
    block.add_freejoint(name="block")
    block.add_geom(
        name="block", type=mujoco.mjtGeom.mjGEOM_BOX, size=LARGEST_SIZE * np.array(_BLOCK)
    )
    use_long_steps(spec, PICK_SECONDS / _SUBSTEPS)
    for finger in panda.FINGER_BODIES:
        add_contact_sensor(spec, finger, finger, "block")
    return spec
