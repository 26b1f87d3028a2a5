"""robosuite's operational-space controller, rebuilt from MuJoCo's own actuators.

Every control step, robosuite aims at the hand's current pose plus a displacement `d`, and pushes
with `inertia * (kp * (d - travelled) - kd * velocity)`. Over one step `travelled` averages half a
period times the velocity, so the law is a velocity servo. MuJoCo runs that in C, implicitly, with
no inverse kinematics and no Python between substeps. The task-space inertia is that of one pose.
"""

from collections.abc import Sequence

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

_KP, _NULLSPACE_KP = 150.0, 10.0  # 1/s², critically damped
_MAX_DISPLACEMENT = np.repeat([0.05, 0.5], 3)  # m and rad, for an action of 1


class Arm:
    """The kinematics of a chain of joints that ends in a site."""

    def __init__(self, model: mujoco.MjModel, joints: Sequence[str], site: str) -> None:
        self.joints, self.site = joints, site
        self.qpos = [int(model.joint(name).qposadr[0]) for name in joints]
        self.dofs = [int(model.joint(name).dofadr[0]) for name in joints]
        self._model, self._data = model, mujoco.MjData(model)

    def reach(self, position: ArrayLike, guess: ArrayLike) -> NDArray[np.float64]:
        """Joint angles near `guess` that put the site at `position`, its orientation unchanged."""
        angles = np.array(guess, dtype=float)
        for _ in range(6):
            jacobian = self.jacobian(angles)
            error = np.subtract(position, self._data.site(self.site).xpos)
            angles += np.linalg.pinv(jacobian)[:, :3] @ error
        return angles

    def jacobian(self, angles: ArrayLike) -> NDArray[np.float64]:
        self._data.qpos[self.qpos] = angles
        mujoco.mj_fwdPosition(self._model, self._data)
        jacobian = np.zeros((6, self._model.nv))
        mujoco.mj_jacSite(
            self._model, self._data, jacobian[:3], jacobian[3:], self._model.site(self.site).id
        )
        return jacobian[:, self.dofs]

    def mass_matrix(self, angles: ArrayLike) -> NDArray[np.float64]:
        self.jacobian(angles)
        mass = np.zeros((self._model.nv, self._model.nv))
        mujoco.mj_fullM(self._model, mass, self._data.qM)
        return mass[np.ix_(self.dofs, self.dofs)]


def add_cartesian_servos(
    spec: mujoco.MjSpec, arm: Arm, angles: ArrayLike, hz: float
) -> NDArray[np.float64]:
    """Appends the actuators, tuned at `angles`. Returns the matrix from a move and a turn to their `ctrl`."""
    jacobian, mass = arm.jacobian(angles), arm.mass_matrix(angles)
    damping = 2 * np.sqrt(_KP) + _KP / hz / 2
    spec.worldbody.add_site(name="servo_frame")
    rows = []
    for part in (slice(0, 3), slice(3, 6)):  # robosuite treats position and orientation apart
        mobility = jacobian[part] @ np.linalg.solve(mass, jacobian[part].T)
        inverse_inertias, axes = np.linalg.eigh(mobility)
        for inverse_inertia, axis in zip(inverse_inertias, axes.T, strict=True):
            gear = np.zeros(6)
            gear[part] = axis
            servo = spec.add_actuator(
                trntype=mujoco.mjtTrn.mjTRN_SITE, target=arm.site, refsite="servo_frame", gear=gear
            )
            servo.set_to_velocity(kv=damping / inverse_inertia)
            rows.append(gear * _MAX_DISPLACEMENT * _KP / damping)
    for motion in np.linalg.svd(jacobian)[2][6:]:  # those that leave the hand where it is
        torques = mass @ motion / np.sqrt(motion @ mass @ motion)
        tendon = spec.add_tendon(name=f"nullspace{len(rows)}")
        for joint, torque in zip(arm.joints, torques, strict=True):
            tendon.wrap_joint(joint, torque)
        servo = spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_TENDON, target=tendon.name)
        servo.set_to_velocity(kv=2 * np.sqrt(_NULLSPACE_KP))
        rows.append(np.zeros(6))
    return np.array(rows).T
