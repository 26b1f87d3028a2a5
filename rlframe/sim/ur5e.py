"""robosuite's UR5e, from robosuite's own files."""

import mujoco

from rlframe.sim.assets import load_asset

ASSET = "robots/ur5e/robot.xml"
_STIFFNESS = (500.0, 500.0, 500.0, 100.0, 100.0, 100.0)  # N m / rad; far stiffer servos cannot feel
_DAMPING_SECONDS = 0.1


def ur5e() -> mujoco.MjSpec:
    """No actuators, and nothing collides. The base is turned to the frame of ur5e_chain."""
    spec = load_asset(ASSET)
    spec.body("base").quat = (0, 0, 0, 1)
    spec.body("right_hand").quat = (0.5**0.5, -(0.5**0.5), 0, 0)  # the file rounds it
    for actuator in list(spec.actuators):
        spec.delete(actuator)
    for joint in spec.joints:
        joint.armature, joint.frictionloss = 0.1, 0
    return spec


def add_joint_servos(spec: mujoco.MjSpec) -> None:
    """Position servos. Each takes the speed of its target, which is its `act`."""
    for joint, stiffness in zip(spec.joints, _STIFFNESS, strict=True):
        servo = spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_JOINT, target=joint.name)
        servo.set_to_position(kp=stiffness, kv=_DAMPING_SECONDS * stiffness)
        servo.dyntype = mujoco.mjtDyn.mjDYN_INTEGRATOR
