"""The UR5e, with the Panda's gripper and robosuite's Cartesian controller, over a bin of objects."""

import mujoco
import torch
from torch import Tensor

from rlframe.devices import constant
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.kinematics import solve
from rlframe.sim import panda
from rlframe.sim.cartesian import Arm, add_cartesian_servos
from rlframe.sim.contacts import add_contact_sensor, use_long_steps
from rlframe.sim.scene import Changes, Physics, Scene, Start
from rlframe.sim.scenery import add_room, dress_as
from rlframe.sim.ur5e import ASSET, ur5e
from rlframe.sim.ur5e_chain import DOWNWARD, REACHING_DOWN, chain_to

from .objects import Objects, ObjectsOfFixedTypes
from .task import BIN, BinPicking

_SUBSTEPS = 3
_BASE = (0.5, 0.134, -0.15)  # m, of the arm
_CHAIN = chain_to(panda.GRIPPER_LENGTH)
_OBJECTS = ("object", "other1", "other2")  # the first is the named one
_SPACING = 0.11  # m; the objects lie in a row
_SCATTER = (0.01, 0.06)  # m, off their places in it
_START_HEIGHT, _PREGRASP_RISE = 0.16, 0.06  # m
_SHOVE = (8.0, 8.0, 0.05)  # N, N and N m for each kilogram, at most
_PRISING = 10.0  # times the gripper's own speed: it opens its whole travel in one step


class BinScene(Scene):
    task: BinPicking
    loads = _OBJECTS
    view = "sideview"
    objects = Objects

    def __init__(self, task: BinPicking) -> None:
        super().__init__(task)
        spec = ur5e()
        joints = [joint.name for joint in spec.joints]
        spec.body("base").pos = _BASE
        mount = spec.body("right_hand").add_frame()
        mount.attach_body(panda.gripper().body("right_gripper"), "", "")
        for body in spec.body("base").find_all("body"):
            body.gravcomp = 1
        arm = Arm(spec.compile(), joints, panda.HAND_SITE)
        servos = add_cartesian_servos(spec, arm, REACHING_DOWN, task.hz)
        self._servos = torch.tensor(servos[[0, 1, 2, 5]], dtype=torch.float32)
        self._objects = self.objects(task, spec)
        self._add_bin(spec)
        self.spec, self.model = spec, spec.compile()
        self._arm, self._fingers = map(constant, (arm.qpos, panda.finger_qpos(self.model)))
        self._object_dof = int(self.model.joint("object").dofadr[0])
        self._size = ("body_user", self.model.body("object").id)

    def start(self, conditions: Conditions) -> Start:
        draws, scale = conditions.draws, conditions.factor("size")[:, None]
        qpos = torch.zeros(len(scale), self.model.nq)
        changes: Changes = (
            self._objects.scaled_meshes(self, scale) if conditions.randomize.size else {}
        )
        first_slot, places = (3 * draws["slot"].unit(1)[:, 0]).long(), []
        for index, name in enumerate(_OBJECTS):
            own = draws[name]
            size, shape = self._objects.draw(self, name, own, scale)
            place = torch.cat([own["place"].uniform(2) * constant(_SCATTER), size[:, 2:]], dim=1)
            place[:, 0] += _SPACING * ((first_slot + index) % 3 - 1)
            absent = ~own["present"].chance(self.task.clutter if index else 1.0)
            place[:, 2] += 5.0 * index * absent  # where it floats, out of the way
            yaw = torch.pi / 2 * own["yaw"].uniform(1)
            qpos[:, self.qpos(name)] = torch.cat(
                [place, (yaw / 2).cos(), 0 * yaw, 0 * yaw, (yaw / 2).sin()], 1
            )
            changes |= shape | {("body_gravcomp", self.model.body(name).id): absent.float()}
            places.append((place, yaw, size))
        place, yaw, changes[self._size] = places[0]
        qpos[:, self._arm], opening = self._arm_start(conditions, place, yaw)
        qpos[:, self._fingers] = fingers = torch.cat([opening, -opening], dim=1)
        return Start(qpos, act=fingers, model=changes)

    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        move, grip, turn, prised, shove = action.split([3, 1, 1, 1, 3], dim=1)
        grip = torch.where(prised > 0, -_PRISING, grip.sign())
        arm = torch.cat([move, turn], dim=1) @ self._servos
        return torch.cat([grip * constant(panda.CLOSING), arm, shove], dim=1)

    def measure(self, physics: Physics) -> State:
        def last(name: str) -> Tensor:
            return physics.sensordata[:, -1, self.sensor(name)]

        def yaw(axis: Tensor) -> Tensor:
            return torch.atan2(axis[:, 1:2], axis[:, :1])

        return State(
            object_pos=physics.qpos[:, self.qpos("object")][:, :3],
            object_yaw=yaw(last("object_axis")),
            object_vel=physics.qvel[:, self._object_dof : self._object_dof + 3],
            object_size=physics.model[self._size],
            object_mass=physics.model["body_mass", self._size[1]],
            eef_pos=last("hand_position") + self.model.opt.timestep * last("hand_velocity"),
            eef_yaw=yaw(last("leftfinger_axis")),
            eef_vel=last("hand_velocity"),
            gripper_qpos=physics.qpos[:, self._fingers],
            wrist_wrench=torch.cat([last(name) for name in panda.WRENCH_SENSORS], dim=1),
            wrist_force=physics.sensordata[..., self.sensor("force_ee")].norm(dim=2).mean(dim=1),
            gripped=self.touching(physics, *panda.FINGER_BODIES),
        )

    def dress(self, spec: mujoco.MjSpec) -> None:
        add_room(spec, (0, 0, 0))
        dress_as(spec, ASSET)
        dress_as(spec, panda.GRIPPER_ASSET)
        for name in _OBJECTS:
            for geom in spec.body(name).geoms:
                geom.rgba = (0.8, 0.2, 0.1, 1) if name == "object" else (0.7, 0.7, 0.2, 1)

    def _arm_start(
        self, conditions: Conditions, place: Tensor, yaw: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The joints, and each finger's opening."""
        draws = conditions.draws
        pregrasp = draws["pregrasp"].chance(self.task.pregrasp_share)[:, None]
        up = constant([0.0, 0.0, 1.0])
        near = place + up * _PREGRASP_RISE * draws["height"].uniform(1).clamp(min=0)
        hand = torch.where(pregrasp, near, up * _START_HEIGHT + 0.02 * draws["hand"].uniform(3))
        guess = constant(REACHING_DOWN).repeat(len(hand), 1)
        joints = solve(guess, _CHAIN, hand - constant(_BASE), constant(DOWNWARD))
        joints[:, -1:] -= pregrasp * yaw  # the last joint points down
        return joints, torch.where(pregrasp, panda.FINGER_TRAVEL, panda.FINGER_START)

    def _add_bin(self, spec: mujoco.MjSpec) -> None:
        spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0.4, 0.4, 0.1))
        (length, width, height), half = BIN, 0.01
        for side in (-1, 1):
            for pos, size in (
                ((side * (length + half), 0, height), (half, width + 2 * half, height)),
                ((0, side * (width + half), height), (length, half, height)),
            ):
                spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, pos=pos, size=size)
        for name in _OBJECTS:
            self._objects.add(spec, name)
        spec.nuser_body = 3  # holds the named object's half-sizes
        use_long_steps(spec, 1 / self.task.hz / _SUBSTEPS)
        for axis, most in zip((0, 1, 5), _SHOVE, strict=True):
            gear = [most * (index == axis) for index in range(6)]
            spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_JOINT, target="object", gear=gear)
        panda.add_hand_sensors(spec)
        for finger in panda.FINGER_BODIES:
            add_contact_sensor(spec, finger, finger, "object")
        for body in ("object", "leftfinger"):
            spec.add_sensor(
                name=f"{body}_axis",
                type=mujoco.mjtSensor.mjSENS_FRAMEXAXIS,
                objtype=mujoco.mjtObj.mjOBJ_XBODY,
                objname=body,
            )


class WarpBinScene(BinScene):
    objects = ObjectsOfFixedTypes
