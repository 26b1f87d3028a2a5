"""The lift in unmodified robosuite: its Lift env, Panda and controller, set up through its public API."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import robosuite
from robosuite.utils.observables import Observable, sensor
from robosuite.utils.placement_samplers import UniformRandomSampler

from rlframe.sim.referee import Measurements, Referee

from .geometry import CUBE_DROP, TABLE_HEIGHT

_OBSERVED = {
    "cube_pos": "cube_pos",
    "eef_pos": "robot0_eef_pos",
    "gripper_qpos": "robot0_gripper_qpos",
}


class LiftReferee(Referee):
    def __init__(self, task: SimpleNamespace) -> None:
        super().__init__(task)
        sampler = UniformRandomSampler(
            "cube",
            x_range=(-task.placement, task.placement),
            y_range=(-task.placement, task.placement),
            ensure_object_boundary_in_range=False,
            reference_pos=(0, 0, TABLE_HEIGHT),
            z_offset=CUBE_DROP,
        )
        # Hard resets, the default, are what draws a new cube size for every episode.
        self.env = robosuite.make(
            "Lift",
            robots="Panda",
            placement_initializer=sampler,
            has_offscreen_renderer=task.draws,
            use_camera_obs=False,
            ignore_done=True,
            renderer="mujoco",  # nothing is drawn, but only with this does a reset free the old sim
        )
        sampler.rng = self.env.rng
        for name in self.env.observation_names - set(_OBSERVED.values()):
            self.env.modify_observable(name, "enabled", False)
        self._force = np.zeros(3)
        self._forces: list[list[float]] = []
        self.env.add_observable(_EverySubstep(lambda: self._forces.append(self._force.tolist())))

    def reset(self) -> Measurements:
        self._force = np.zeros(3)  # lets go of the old sim
        observation = self.env.reset()
        # A live view: robosuite's own look-up, 25 times a step, would slow it by a tenth.
        name = self.env.robots[0].gripper["right"].important_sensors["force_ee"]
        self._force = self.env.sim.data.sensor(name).data
        return self._measure(observation)

    def step(self, action: list[float]) -> Measurements:
        self._forces.clear()
        observation, *_ = self.env.step(np.array([*action[:3], 0, 0, 0, action[3]]))
        return self._measure(observation)

    def _measure(self, observation: dict[str, Any]) -> Measurements:
        env, data, robot = self.env, self.env.sim.data, self.env.robots[0]
        gripper = robot.gripper["right"]
        fingers = (gripper.important_geoms[side] for side in ("left_finger", "right_finger"))
        return {name: observation[source] for name, source in _OBSERVED.items()} | {
            "cube_quat": data.get_body_xquat(env.cube.root_body),
            "cube_vel": data.get_body_xvelp(env.cube.root_body),
            "cube_half_size": np.array(env.cube.size),
            "eef_vel": data.get_site_xvelp(gripper.important_sites["grip_site"]),
            "joint_pos": data.qpos[robot._ref_joint_pos_indexes],
            "wrist_wrench": np.concatenate([robot.ee_force["right"], robot.ee_torque["right"]]),
            "wrist_force": np.linalg.norm(self._forces, axis=1).mean(),
            "gripped": all(env.check_contact(finger, env.cube) for finger in fingers),
        }


class _EverySubstep(Observable):
    """robosuite updates its observables after every physics substep; this one calls back."""

    def __init__(self, callback: Any) -> None:
        super().__init__("every_substep", sensor(modality="none")(lambda cache: 0.0), active=False)
        self._callback = callback

    def update(self, timestep: float, obs_cache: dict[str, Any], force: bool = False) -> None:
        self._callback()
