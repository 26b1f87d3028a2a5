"""The lift for the batched engines: robosuite's scene at three substeps a control step, not 25."""

from functools import cached_property

import mujoco
import torch
from torch import Tensor

from rlframe.config.schema import LARGEST_SIZE
from rlframe.devices import constant
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.sim import panda
from rlframe.sim.cartesian import Arm, add_cartesian_servos
from rlframe.sim.contacts import add_contact_sensor, use_long_steps
from rlframe.sim.scene import Physics, Scene, Start
from rlframe.sim.scenery import add_pedestal, add_room, dress_as, texture_colour

from .geometry import CUBE_DROP, CUBE_HALF_SIZES, ROBOT_BASE, TABLE_HALF_WIDTH, TABLE_HEIGHT
from .task import NoisyLift

_SUBSTEPS = 3
_CUBE_DENSITY = 1000.0  # kg/m³
_GRASP_HEIGHT = TABLE_HEIGHT + 0.025  # m
_PREGRASP_RISE = 0.06  # m, at most
_PREGRASP_GRID = 21  # arm poses along each side of the placement area


class LiftScene(Scene):
    task: NoisyLift
    loads = ("cube",)
    zoom = 2.2

    def __init__(self, task: NoisyLift) -> None:
        super().__init__(task)
        spec = _build(timestep=1 / task.hz / _SUBSTEPS)
        self._first_wrench = torch.tensor(panda.limp_wrench(spec), dtype=torch.float32)
        self._arm = Arm(spec.compile(), panda.ARM_JOINTS, panda.HAND_SITE)
        self._grasping = self._arm.reach((0, 0, _GRASP_HEIGHT), panda.HOME)
        above = self._arm.reach((0, 0, _GRASP_HEIGHT + _PREGRASP_RISE), self._grasping)
        self._raising = torch.tensor(above - self._grasping, dtype=torch.float32)
        servos = add_cartesian_servos(spec, self._arm, self._grasping, task.hz)
        self._servos = torch.tensor(servos[:3], dtype=torch.float32)
        self._closing = torch.tensor(panda.CLOSING)
        self.spec, self.model = spec, spec.compile()
        self._size = ("geom_size", self.model.geom("cube").id)
        self._joints, self._fingers = map(constant, (self._arm.qpos, panda.finger_qpos(self.model)))
        cube = self.model.joint("cube")
        self._cube_qpos = self.qpos("cube")
        self._cube_qvel = slice(cube.dofadr[0], cube.dofadr[0] + 3)

    def start(self, conditions: Conditions) -> Start:
        draws = conditions.draws
        smallest, largest = CUBE_HALF_SIZES
        half_size = smallest + (largest - smallest) * draws["size"].unit(3)
        half_size = half_size * conditions.factor("size")[:, None]
        place = draws["place"].uniform(2)
        half_yaw = torch.pi * draws["yaw"].unit(1)
        height = TABLE_HEIGHT + CUBE_DROP + half_size[:, 2:]
        zero = torch.zeros_like(height)
        cube = torch.cat(
            [self.task.placement * place, height, half_yaw.cos(), zero, zero, half_yaw.sin()], 1
        )
        joints = constant(panda.HOME) + panda.JOINT_NOISE * draws["joints"].gaussian(7)
        opening = zero + panda.FINGER_START
        if self.task.pregrasp_share:
            pregrasp = draws["pregrasp"].chance(self.task.pregrasp_share)[:, None]
            row, column = ((place + 1) / 2 * (_PREGRASP_GRID - 1)).round().long().T
            # Half start around the cube and half above it, so that the way down is learned too.
            raised = draws["height"].uniform(1).clamp(min=0) * self._raising
            joints = torch.where(pregrasp, self._pregrasp_poses[row, column] + raised, joints)
            opening = torch.where(pregrasp, panda.FINGER_TRAVEL, opening)
        return self.start_from(joints, opening, cube, half_size)

    def start_from(
        self, joints: Tensor, opening: Tensor, cube_pose: Tensor, half_size: Tensor
    ) -> Start:
        qpos = joints.new_zeros(len(joints), self.model.nq)
        fingers = torch.cat([opening, -opening], dim=1)
        qpos[:, self._joints], qpos[:, self._fingers], qpos[:, self._cube_qpos] = (
            joints,
            fingers,
            cube_pose,
        )
        return Start(qpos, act=fingers, model=self.solid_box("cube", half_size, _CUBE_DENSITY))

    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        return torch.cat(
            [action[:, 3:].sign() * self._closing, action[:, :3] @ self._servos], dim=1
        )

    def measure(self, physics: Physics) -> State:
        last = physics.sensordata[:, -1]
        hand_velocity = last[:, self.sensor("hand_velocity")]
        cube_pose = physics.qpos[:, self._cube_qpos]
        wrench = torch.cat([last[:, self.sensor(name)] for name in panda.WRENCH_SENSORS], dim=1)
        return State(
            cube_pos=cube_pose[:, :3],
            cube_quat=cube_pose[:, 3:],
            cube_vel=physics.qvel[:, self._cube_qvel],
            cube_half_size=physics.model[self._size],
            eef_pos=last[:, self.sensor("hand_position")] + self.model.opt.timestep * hand_velocity,
            eef_vel=hand_velocity,
            gripper_qpos=physics.qpos[:, self._fingers],
            wrist_wrench=self._first_wrench.expand_as(wrench) if physics.at_reset else wrench,
            wrist_force=physics.sensordata[..., self.sensor("force_ee")].norm(dim=2).mean(dim=1),
            gripped=self.touching(physics, *panda.FINGER_BODIES),
        )

    def dress(self, spec: mujoco.MjSpec) -> None:
        add_room(spec, (0, 0, TABLE_HEIGHT))
        add_pedestal(spec, ROBOT_BASE)
        dress_as(spec, panda.ARM_ASSET)
        dress_as(spec, panda.GRIPPER_ASSET)
        spec.body("cube").geoms[0].rgba = texture_colour("textures/red-wood.png")

    @cached_property
    def _pregrasp_poses(self) -> Tensor:
        grid = torch.linspace(-self.task.placement, self.task.placement, _PREGRASP_GRID).tolist()
        reach = self._arm.reach
        return torch.tensor(
            [[reach((x, y, _GRASP_HEIGHT), self._grasping).tolist() for y in grid] for x in grid]
        )


def _build(timestep: float) -> mujoco.MjSpec:
    spec = panda.panda(ROBOT_BASE)
    spec.worldbody.add_geom(
        name="table",
        type=mujoco.mjtGeom.mjGEOM_PLANE,
        size=(TABLE_HALF_WIDTH, TABLE_HALF_WIDTH, 0.1),
        pos=(0, 0, TABLE_HEIGHT),
    )
    cube = spec.worldbody.add_body(name="cube")
    cube.add_freejoint(name="cube")
    # At its largest, so that the compiled bounding volumes hold every episode's cube.
    cube.add_geom(
        name="cube", type=mujoco.mjtGeom.mjGEOM_BOX, size=[LARGEST_SIZE * CUBE_HALF_SIZES[1]] * 3
    )
    use_long_steps(spec, timestep)
    panda.add_hand_sensors(spec)
    for finger in panda.FINGER_BODIES:
        add_contact_sensor(spec, finger, finger, "cube")
    return spec
