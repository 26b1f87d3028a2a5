"""The Panda alone, with a velocity servo on every joint."""

import mujoco
import numpy as np
import torch
from torch import Tensor

from rlframe.devices import constant
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.sim import panda
from rlframe.sim.cartesian import Arm
from rlframe.sim.looks import add_camera
from rlframe.sim.scene import Physics, Scene, Start
from rlframe.sim.scenery import add_room, dress_as

from .task import Reach

_SUBSTEPS = 2
_BANDWIDTH = 100.0  # 1/s, of the servos


class ReachScene(Scene):
    task: Reach
    loads = ("right_gripper",)
    fresh_sensors = True
    view, mark_scale = "overview", 3.0

    def __init__(self, task: Reach) -> None:
        super().__init__(task)
        spec = panda.panda((0, 0, 0))
        for element in (*spec.actuators, *spec.sensors, *spec.geoms):
            spec.delete(element)
        for joint in spec.joints:
            joint.frictionloss = 0
            if joint.name not in panda.ARM_JOINTS:
                spec.delete(joint)
        spec.option.timestep = 1 / task.hz / _SUBSTEPS
        spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        mass = Arm(spec.compile(), panda.ARM_JOINTS, panda.HAND_SITE).mass_matrix(panda.HOME)
        for name, inertia in zip(panda.ARM_JOINTS, np.diag(mass), strict=True):
            servo = spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_JOINT, target=name)
            servo.set_to_velocity(kv=_BANDWIDTH * inertia)
        panda.add_hand_sensors(spec)
        self.spec, self.model = spec, spec.compile()
        self._limits = torch.tensor(self.model.jnt_range.T, dtype=torch.float32)

    def start(self, conditions: Conditions) -> Start:
        draws = conditions.draws
        joints = constant(panda.HOME) + panda.JOINT_NOISE * draws["joints"].gaussian(7)
        return Start(joints)

    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        wanted = (qpos + self.task.max_delta * action).clamp(*self._limits)
        return (wanted - qpos) * self.task.hz

    def measure(self, physics: Physics) -> State:
        position = physics.sensordata[:, -1, self.sensor("hand_position")]
        return State(joint_pos=physics.qpos, joint_vel=physics.qvel, eef_pos=position)

    def dress(self, spec: mujoco.MjSpec) -> None:
        add_room(spec, (0, 0, 0))
        dress_as(spec, panda.ARM_ASSET)
        dress_as(spec, panda.GRIPPER_ASSET)
        add_camera(spec, self.view, (0, 0, 0.45), (2.3, 0, 0.9))
