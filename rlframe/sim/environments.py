"""Several Gymnasium environments stepped one after another. Imports no torch: workers run it."""

import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# State entries beside the observation's own.
REWARD, TERMINATED, TRUNCATED = "env/reward", "env/terminated", "env/truncated"


class Recipe(NamedTuple):
    function: str  # import path of what makes the environment
    arguments: dict[str, Any]

    def make(self) -> Any:
        return pkgutil.resolve_name(self.function)(**self.arguments)


class Step(NamedTuple):
    observation: Any
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class Environments:
    def __init__(self, recipe: Recipe, count: int, success_key: str | None) -> None:
        self._envs = [recipe.make() for _ in range(count)]
        self._success_key = success_key
        self._latest: dict[int, Step] = {}

    def reset(self, seeds: Sequence[int | None]) -> dict[str, NDArray[Any]]:
        """Restarts the environments that are given a seed."""
        for index, seed in enumerate(seeds):
            if seed is not None:
                observation, info = self._envs[index].reset(seed=seed)
                self._latest[index] = Step(observation, 0.0, False, False, info)
        return self._measure()

    def step(self, actions: Sequence[Any]) -> dict[str, NDArray[Any]]:
        """An environment that has ended, or is given None, stays as it is."""
        for index, action in enumerate(actions):
            latest = self._latest[index]
            if action is not None and not (latest.terminated or latest.truncated):
                self._latest[index] = Step(*self._envs[index].step(action))
        return self._measure()

    def close(self) -> None:
        for env in self._envs:
            env.close()

    def _measure(self) -> dict[str, NDArray[Any]]:
        observations, rewards, terminated, truncated, infos = zip(
            *self._latest.values(), strict=True
        )
        measured: dict[str, NDArray[Any]] = dict(_readings(observations))
        measured[REWARD] = np.array(rewards, np.float32).reshape(-1)
        measured[TERMINATED] = np.array(terminated, bool)
        measured[TRUNCATED] = np.array(truncated, bool)
        if self._success_key:
            measured["success"] = np.array([bool(info.get(self._success_key)) for info in infos])
        return measured


def _readings(
    observations: Sequence[Any], path: tuple[str, ...] = ()
) -> Iterator[tuple[str, NDArray[np.float32]]]:
    if isinstance(observations[0], Mapping):
        for key in observations[0]:
            yield from _readings([each[key] for each in observations], (*path, key))
    else:
        yield reading_name(path), np.array(observations, np.float32).reshape(len(observations), -1)


def reading_name(path: Sequence[str]) -> str:
    """For the keys that lead to a part of an observation."""
    return "/".join(path) or "observation"
