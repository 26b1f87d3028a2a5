"""robosuite's Panda and its gripper, from robosuite's own files, stripped for speed."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from rlframe.sim.assets import load_asset

# What robosuite sets in Python rather than in its XML.
HOME = (0, np.pi / 16, 0, -5 * np.pi / 6, 0, np.pi - 0.2, np.pi / 4)  # rad
JOINT_NOISE = 0.02  # rad, the standard deviation at reset
FINGER_START = 0.020833  # m
FINGER_TRAVEL = 0.04  # m
GRIPPER_LENGTH = 0.097  # m, from the flange to the point between the fingertips
CLOSING = (-0.08, 0.08)  # m/s; each finger's target moves a tenth of its travel every control step

ARM_ASSET, GRIPPER_ASSET = "robots/panda/robot.xml", "grippers/panda_gripper.xml"
ARM_JOINTS = tuple(f"joint{number}" for number in range(1, 8))
FINGER_BODIES = ("leftfinger", "rightfinger")
HAND_SITE = "grip_site"
WRENCH_SENSORS = ("force_ee", "torque_ee")


def panda(base_position: tuple[float, float, float]) -> mujoco.MjSpec:
    """The arm with its weight compensated and no actuators. Only the gripper collides.

    The gripper's two actuators take the speed of their target: `CLOSING`, or its negative.
    """
    spec = load_asset(ARM_ASSET)
    for actuator in list(spec.actuators):
        spec.delete(actuator)
    for number, name in enumerate(ARM_JOINTS, start=1):
        spec.joint(name).armature = 5 / number
    spec.body("right_hand").add_frame().attach_body(gripper().body("right_gripper"), "", "")
    spec.body("base").pos = base_position
    for body in spec.body("base").find_all("body"):
        body.gravcomp = 1
    return spec


def limp_wrench(spec: mujoco.MjSpec) -> NDArray[np.float64]:
    """The wrench that robosuite reads at reset, before its controller holds the arm up."""
    model = spec.compile()
    model.body_gravcomp = 0
    data = mujoco.MjData(model)
    for name, angle in zip(ARM_JOINTS, HOME, strict=True):
        data.joint(name).qpos = angle
    mujoco.mj_forward(model, data)
    return np.concatenate([data.sensor(name).data for name in WRENCH_SENSORS])


def gripper() -> mujoco.MjSpec:
    spec = load_asset(GRIPPER_ASSET, colliding=True, sites=(HAND_SITE, "ft_frame"))
    for geom in spec.geoms:
        geom.contype, geom.conaffinity = 0, 1  # with the scene, not with itself
        geom.condim = 3
    for joint in spec.joints:
        joint.frictionloss = 0  # would keep the solver busy in free air
    for actuator in spec.actuators:
        # robosuite ramps the fingers' target in Python. An integrator keeps it in MuJoCo's state.
        actuator.dyntype = mujoco.mjtDyn.mjDYN_INTEGRATOR
        actuator.actrange, actuator.actlimited, actuator.actearly = actuator.ctrlrange, True, True
        actuator.ctrllimited = False
    return spec


def finger_qpos(model: mujoco.MjModel) -> list[int]:
    return [int(model.jnt_qposadr[model.body(name).jntadr[0]]) for name in FINGER_BODIES]


def add_hand_sensors(spec: mujoco.MjSpec) -> None:
    hand = {"objtype": mujoco.mjtObj.mjOBJ_SITE, "objname": HAND_SITE}
    spec.add_sensor(name="hand_position", type=mujoco.mjtSensor.mjSENS_FRAMEPOS, **hand)
    spec.add_sensor(name="hand_velocity", type=mujoco.mjtSensor.mjSENS_FRAMELINVEL, **hand)
