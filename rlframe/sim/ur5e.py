"""robosuite's UR5e, with position servos whose targets the action moves."""

import mujoco

from rlframe.sim.assets import load_asset

_STIFFNESS = (500.0, 500.0, 500.0, 100.0, 100.0, 100.0)  # N m / rad; far stiffer ones cannot feel
_DAMPING_SECONDS = 0.1


def ur5e() -> mujoco.MjSpec:
    """Nothing collides. Each servo takes the speed of its target, which is its `act`.

    The base is turned to the frame of the maker's Denavit-Hartenberg parameters.
    """
    spec = load_asset("robots/ur5e/robot.xml")
    spec.body("base").quat = (0, 0, 0, 1)
    spec.body("right_hand").quat = (0.5**0.5, -(0.5**0.5), 0, 0)
    for actuator in list(spec.actuators):
        spec.delete(actuator)
    for joint, stiffness in zip(spec.joints, _STIFFNESS, strict=True):
        joint.armature, joint.frictionloss = 0.1, 0
        servo = spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_JOINT, target=joint.name)
        servo.set_to_position(kp=stiffness, kv=_DAMPING_SECONDS * stiffness)
        servo.dyntype = mujoco.mjtDyn.mjDYN_INTEGRATOR
    return spec
