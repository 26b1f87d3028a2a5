"""Importing this registers our robot tasks with Gymnasium, single and vectorised."""

from collections.abc import Sequence
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rlframe.commands.arguments import prepare_process
from rlframe.config.build import build_rules, engine_factory, while_training
from rlframe.config.compose import compose, hydra_session, typed
from rlframe.config.schema import IMAGE
from rlframe.env.worlds import Worlds
from rlframe.errors import UserError

Arrays = dict[str, Any]


class Batch(VectorEnv[Arrays, Any, Any]):
    """`overrides` are those of the command line. `training` applies the config's section of that name."""

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": []}

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        overrides: Sequence[str] = (),
        config_dirs: Sequence[str | Path] = (),
        repeat: int = 1,
        training: bool = False,
    ) -> None:
        prepare_process(folders := [Path(each) for each in config_dirs])
        with hydra_session(folders) as session:
            config = typed(compose(session, [f"task={task}", *overrides]))
        rules = build_rules(while_training(config) if training else config)
        if config.engine["name"] != "cpu":
            raise UserError("A Gymnasium environment runs on engine=cpu.")
        self._stack, self._repeat, self.num_envs = ExitStack(), repeat, num_envs
        engine = self._stack.enter_context(engine_factory(config.engine, "engine", rules)(num_envs))
        self.worlds = Worlds(rules, engine, "gymnasium")
        seen: dict[str, Any] = {
            name: spaces.Box(-np.inf, np.inf, (rules.task.sensors[name],))
            for name in rules.readings
        }
        if camera := rules.camera:
            seen[IMAGE] = spaces.Box(0, 255, (camera.size, camera.size, 3), np.uint8)
        self.single_observation_space = spaces.Dict(list(seen.items()))
        self.single_action_space = (
            spaces.MultiDiscrete(rules.bins)
            if rules.bins
            else spaces.Box(-1, 1, (rules.task.action_size,))
        )
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Arrays, Arrays]:
        super().reset(seed=seed)
        self.worlds.stream = f"gymnasium/{self.np_random.integers(2**63)}"
        self.worlds.rewind()
        self.worlds.reset()
        return self._observe(), {}

    def step(self, actions: Any) -> tuple[Arrays, Any, Any, Any, Arrays]:
        seen, reward, terminated, truncated, info = self.advance(actions)
        if not (done := terminated | truncated).any():
            return seen, reward, terminated, truncated, {}
        last = np.full(self.num_envs, None)
        for world in done.nonzero()[0]:
            last[world] = {name: values[world] for name, values in seen.items()}
        self.worlds.reset(torch.from_numpy(done))
        info |= {f"_{name}": done for name in info}
        ended = {"final_obs": last, "final_info": info, "_final_obs": done, "_final_info": done}
        return self._observe(), reward, terminated, truncated, ended

    def advance(self, actions: Any) -> tuple[Arrays, Any, Any, Any, Arrays]:
        """A step that starts no new episode."""
        action = torch.tensor(np.asarray(actions), dtype=torch.float32).view(self.num_envs, -1)
        if not action.isfinite().all():
            raise ValueError(f"The action is not finite: {actions}.")
        if bins := self.worlds.rules.bins:
            action = 2 * action / (torch.tensor(bins) - 1) - 1
        outcome = self.worlds.step(action, self._repeat)
        success = self.worlds.episodes().get("success")
        info = {} if success is None else {"is_success": success.numpy()}
        reward, terminated, truncated = (each.numpy() for each in outcome)
        return self._observe(), reward, terminated, truncated, info

    def close_extras(self, **options: Any) -> None:
        self._stack.close()

    def _observe(self) -> Arrays:
        return {name: values.numpy().copy() for name, values in self.worlds.seen.items()}


class Single(gymnasium.Env[Arrays, Any]):
    def __init__(self, task: str, **settings: Any) -> None:
        self._batch = Batch(task, 1, **settings)
        self.observation_space = self._batch.single_observation_space
        self.action_space = self._batch.single_action_space

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Arrays, Arrays]:
        super().reset(seed=seed)
        seen, _ = self._batch.reset(seed=int(self.np_random.integers(2**63)))
        return {name: values[0] for name, values in seen.items()}, {}

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Arrays]:
        seen, reward, terminated, truncated, info = self._batch.advance(action)
        return (
            {name: values[0] for name, values in seen.items()},
            float(reward[0]),
            bool(terminated[0]),
            bool(truncated[0]),
            {name: bool(values[0]) for name, values in info.items()},
        )

    def close(self) -> None:
        self._batch.close()


def register(task: str, **settings: Any) -> str:
    """Gives `task=my_task` the id rlframe/MyTask-v0, and returns it. `settings` are those of Batch."""
    name = f"rlframe/{task.title().replace('_', '')}-v0"
    gymnasium.register(
        name,
        f"{__name__}:Single",
        vector_entry_point=f"{__name__}:Batch",
        kwargs={"task": task, **settings},
    )
    return name


for _file in sorted(files("rlframe.conf").joinpath("task").iterdir(), key=str):
    if b"override /engine" not in _file.read_bytes():  # the others are not ours to offer
        register(_file.name.removesuffix(".yaml"))
