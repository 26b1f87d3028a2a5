"""Contacts that behave like robosuite's at a much longer time step, and sensors for them."""

import mujoco
import numpy as np


def use_long_steps(spec: mujoco.MjSpec, timestep: float) -> None:
    """Call once every geom is there."""
    spec.option.timestep = timestep
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC  # a pyramidal cone makes a grasp explode
    spec.option.impratio = 5  # robosuite's 20, for contacts that are made stiffer below
    spec.option.tolerance = 1e-4
    for geom in spec.geoms:
        _keep_stiffness(geom, timestep)


def add_contact_sensor(spec: mujoco.MjSpec, name: str, body: str, other: str) -> None:
    """Counts the contacts between a body, with all that it carries, and another body."""
    spec.add_sensor(
        name=name,
        type=mujoco.mjtSensor.mjSENS_CONTACT,
        objtype=mujoco.mjtObj.mjOBJ_XBODY,
        objname=body,
        reftype=mujoco.mjtObj.mjOBJ_BODY,
        refname=other,
        intprm=(1 << int(mujoco.mjtConDataField.mjCONDATA_FOUND), 0, 1),
    )


def _keep_stiffness(geom: mujoco.MjsGeom, timestep: float) -> None:
    """A long time step forces slow, hence soft, contacts. Higher impedance makes up for it."""
    # In robosuite a contact takes the mean of its geoms' solref, and the scene's is MuJoCo's default.
    time_constant, damping_ratio = np.mean([geom.solref, (0.02, 1.0)], axis=0)
    softening = (2 * timestep / (time_constant * damping_ratio)) ** 2
    geom.priority = int(damping_ratio != 1)
    geom.solref = (2 * timestep, 1.0)
    geom.solimp[:2] = 1 - (1 - geom.solimp[:2]) / softening
