"""robosuite behind Gymnasium's interface. Imports no torch: workers run it.

robosuite's own wrapper reports the time limit as a true ending, and passes on observables that it
derived from the truth.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from rlframe.errors import UserError, unknown
from rlframe.sim.referee import import_robosuite

_CONTROLLERS = (
    "OSC_POSE",
    "OSC_POSITION",
    "IK_POSE",
    "JOINT_POSITION",
    "JOINT_VELOCITY",
    "JOINT_TORQUE",
)
_HEADLESS = {
    "has_offscreen_renderer": False,
    "use_camera_obs": False,
    "renderer": "mujoco",  # nothing is drawn, but only with this does a reset free the old sim
    "ignore_done": True,
}


class Adapter(gymnasium.Env[Any, Any]):
    def __init__(
        self, name: str, robot: str | list[str], controller: str | None, kwargs: dict[str, Any]
    ) -> None:
        self._env = env = _make(
            name, [robot] if isinstance(robot, str) else robot, controller, kwargs
        )
        self.dt = env.control_timestep
        low, high = np.array(env.action_spec, np.float32)
        self.action_space = spaces.Box(low, high)
        observation = env._get_observations(force_update=True)
        self.observation_space = spaces.Dict(
            {
                key: spaces.Box(-np.inf, np.inf, np.shape(observation[key]))
                for key, observable in env._observables.items()
                if key in observation and not _is_derived(key, observable, env._obs_cache)
            }
        )
        self._keys = list(self.observation_space)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        # In place: the samplers hold this same generator. A few environments use numpy's global one.
        self._env.rng.bit_generator.state = np.random.PCG64(seed).state
        np.random.seed(seed)
        return self._measured(self._env.reset()), {"is_success": False}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        # With `ignore_done`, only an environment's own early ending is reported.
        observation, reward, ended, _ = self._env.step(action.astype(float))
        info = {"is_success": self._env._check_success()}
        return self._measured(observation), reward, ended, False, info

    def close(self) -> None:
        self._env.close()

    def _measured(self, observation: dict[str, Any]) -> dict[str, Any]:
        return {key: np.array(observation[key]) for key in self._keys}


def _make(name: str, robots: list[str], controller: str | None, kwargs: dict[str, Any]) -> Any:
    robosuite = import_robosuite()
    from robosuite.controllers.composite import composite_controller_factory as composite

    for key, value, valid in [
        ("id", name, robosuite.ALL_ENVIRONMENTS),
        *(("robot", robot, robosuite.ALL_ROBOTS) for robot in robots),
        ("controller", controller or _CONTROLLERS[0], _CONTROLLERS),
    ]:
        if value not in valid:
            raise unknown(f"task.{key}", value, valid)
    settings = {"robots": robots, "reward_shaping": True, **kwargs, **_HEADLESS}
    if controller:
        part = robosuite.load_part_controller_config(default_controller=controller)
        settings["controller_configs"] = [
            composite.refactor_composite_controller_config(part, robot, ["right", "left"])
            for robot in robots
        ]
    try:
        return robosuite.make(name, **settings)
    except (AssertionError, TypeError, ValueError, ImportError) as error:
        reason = " ".join(str(error).split())
        raise UserError(f"robosuite cannot make task.id={name} for {robots}: {reason}") from None


def _is_derived(name: str, observable: Any, cache: dict[str, Any]) -> bool:
    """Whether it restates other observables, and so would give away what their noise hides."""
    watched = _WatchedCache(cache)
    observable._sensor(watched)
    return watched.was_used or "_to_" in name or name.endswith(("_cos", "_sin", "_quat_site"))


class _WatchedCache(dict[str, Any]):
    was_used = False

    def __getitem__(self, key: str) -> Any:
        self.was_used = True
        return super().__getitem__(key)

    def __setitem__(self, key: str, value: Any) -> None:
        self.was_used = True
