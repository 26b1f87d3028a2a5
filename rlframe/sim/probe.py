"""What one trial episode shows of a Gymnasium environment."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

from rlframe.env.actions import NativeAction
from rlframe.errors import UserError
from rlframe.sim.environments import Recipe, Step, reading_name

GOAL, ACHIEVED = "desired_goal", "achieved_goal"
_SUCCESS_KEYS = ("is_success", "success")
_HORIZON_IF_NONE = 1000
_MOST_TRIAL_STEPS = 1000
_MOST_VALUES = 4096


class Probe:
    def __init__(self, recipe: Recipe) -> None:
        self.env = env = recipe.make()
        parts = dict(_parts(env.observation_space))
        self.sensors = {name: _size(name, space) for name, space in parts.items()}
        self.categories = {
            name: ranges for name, space in parts.items() if (ranges := _ranges(space))
        }
        self.action = _native_action(env.action_space)
        self.horizon = (env.spec and env.spec.max_episode_steps) or _HORIZON_IF_NONE
        period = getattr(env.unwrapped, "dt", None) or getattr(env.unwrapped, "tau", None)
        self.hz = 1 / float(period) if period else float(env.metadata.get("render_fps") or 1)
        last, self.step_seconds = self._play()
        self.success_key = next((key for key in _SUCCESS_KEYS if key in last.info), None)
        self.takes_other_goals = {GOAL, ACHIEVED} <= set(parts) and self._can_judge(last)

    def judge(
        self, achieved: NDArray[Any], goals: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """The rewards and endings that the environment would give for these goals."""
        env = self.env.unwrapped
        pairs = list(zip(achieved, goals, strict=True))  # not every environment takes a batch
        ends = getattr(env, "compute_terminated", lambda *pair: False)
        return (
            np.array([env.compute_reward(*pair, {}) for pair in pairs], float).reshape(-1),
            np.array([ends(*pair, {}) for pair in pairs], bool),
        )

    def _play(self) -> tuple[Step, float]:
        """Until the episode ends or tells of success: some environments tell only at the end."""
        self.env.reset(seed=0)
        self.env.action_space.seed(0)
        seconds = []
        for _ in range(min(self.horizon, _MOST_TRIAL_STEPS)):
            action, started = self.env.action_space.sample(), time.perf_counter()
            step = Step(*self.env.step(action))
            seconds.append(time.perf_counter() - started)
            if step.terminated or step.truncated or any(key in step.info for key in _SUCCESS_KEYS):
                break
        return step, float(np.median(seconds))

    def _can_judge(self, step: Step) -> bool:
        achieved, goal = (np.ravel(step.observation[key])[None] for key in (ACHIEVED, GOAL))
        try:
            return bool(np.isclose(self.judge(achieved, goal)[0][0], step.reward))
        except (AttributeError, KeyError, NotImplementedError):  # no such method, or it needs info
            return False


def _parts(space: Space[Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, Space[Any]]]:
    if isinstance(space, spaces.Dict):
        for key, inner in space.items():
            yield from _parts(inner, (*path, key))
    else:
        yield reading_name(path), space


def _size(name: str, space: Space[Any]) -> int:
    if name in ("action", "success"):
        raise UserError(f"The observation's key '{name}' is a name that rlframe uses. Rename it.")
    ranges = _ranges(space)
    if not (ranges or isinstance(space, spaces.Box | spaces.MultiBinary)):
        raise UserError(
            f"The observation '{name}' is a {space}. rlframe reads Box, Discrete, MultiDiscrete, "
            "MultiBinary, a Tuple of Discrete, and a Dict of those."
        )
    size = len(ranges) if ranges else int(np.prod(space.shape or 1))
    if size > _MOST_VALUES:
        raise UserError(
            f"The observation '{name}' has {size:,} values, and the limit is {_MOST_VALUES:,}: "
            "only a robot task takes pictures. Use a version of the environment without them."
        )
    return size


def _ranges(space: Space[Any]) -> list[tuple[int, int]] | None:
    """Of a space of whole numbers."""
    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return list(zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True))
    if isinstance(space, spaces.Tuple) and all(isinstance(each, spaces.Discrete) for each in space):
        return [entry for each in space for entry in _ranges(each) or ()]
    return None


def _native_action(space: Space[Any]) -> NativeAction:
    shape = list(space.shape or ())
    if isinstance(space, spaces.Box) and space.is_bounded():
        whole = bool(np.issubdtype(space.dtype, np.integer))
        return NativeAction(space.low.ravel().tolist(), space.high.ravel().tolist(), shape, whole)
    if isinstance(space, spaces.MultiBinary):
        return NativeAction([0] * int(np.prod(shape)), [1] * int(np.prod(shape)), shape, True)
    if not isinstance(space, spaces.Tuple) and (ranges := _ranges(space)):
        low, high = [first for first, _ in ranges], [first + count - 1 for first, count in ranges]
        return NativeAction([*low], [*high], shape, True)
    raise UserError(
        f"The action space is {space}. rlframe acts in a Box with finite bounds, Discrete, "
        "MultiDiscrete or MultiBinary."
    )
