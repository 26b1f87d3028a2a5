"""Presents a batch of worlds as a TorchRL env."""

from collections.abc import Mapping
from typing import Any

import torch
from tensordict import TensorDict, TensorDictBase
from torch import Tensor
from torchrl.data import Bounded, Categorical, Composite, Unbounded
from torchrl.envs import EnvBase
from torchrl.envs.utils import make_composite_from_td

from rlframe.devices import moved, possibly
from rlframe.env.worlds import Worlds, concatenate, rows_of


class TorchRLEnv(EnvBase):
    """One step is one decision, held for `repeat` control steps.

    The policy's keys are `readings` and `memory`; it writes `("next", "memory")`, which comes back
    as `memory`, zeroed when an episode starts. `truth`, `reading_error` and, with a camera,
    `located` are for losses alone, as are `state`, `episode` and `noise_keys`,
    which are there only `with_state`.
    """

    def __init__(
        self, worlds: Worlds, repeat: int, memory_size: int, with_state: bool = False
    ) -> None:
        super().__init__(batch_size=(worlds.count,))
        self.worlds, self.repeat, self._with_state = worlds, repeat, with_state
        self._memory = torch.zeros(worlds.count, memory_size)
        self._is_init = torch.ones(worlds.count, 1, dtype=torch.bool)
        self._finished: list[dict[str, Tensor]] = []
        worlds.reset()
        self.observation_spec = make_composite_from_td(self.observe().exclude(*_ENDINGS))
        self.action_spec = Bounded(-1.0, 1.0, (worlds.count, worlds.rules.task.action_size))
        self.reward_spec = Unbounded((worlds.count, 1))
        flag = Categorical(2, shape=(worlds.count, 1), dtype=torch.bool)
        self.done_spec = Composite({key: flag.clone() for key in _ENDINGS}, shape=self.batch_size)
        self._fresh = True  # the reset above serves as the first; with a camera, one takes seconds

    def observe(self, **more: Tensor) -> TensorDictBase:
        """The current observation of every world."""
        entries = {
            "readings": self.worlds.seen,
            "memory": self._memory,
            "is_init": self._is_init,
            "truth": self.worlds.rules.truth(self.worlds.state, self.worlds.readings),
            "reading_error": self.worlds.reading_error(),
            **{key: torch.zeros_like(self._is_init) for key in _ENDINGS},
        }
        if self.worlds.rules.camera:
            entries["located"] = self.worlds.state[self.worlds.rules.task.located]
        if self._with_state:
            entries["state"] = dict(self.worlds.state)
            entries |= {key: self.worlds.tally[key] for key in ("episode", "noise_keys")}
        return TensorDict(entries | more, batch_size=self.batch_size)

    def take_finished_episodes(self) -> dict[str, Tensor]:
        """The episodes that have ended since the last call."""
        self.worlds.engine.settle()
        self._note_episodes(torch.zeros(self.worlds.count, dtype=torch.bool))
        table, self._finished = concatenate(self._finished), []
        return rows_of(table, table.pop("ended").nonzero()[:, 0])

    def step_and_maybe_reset(
        self, tensordict: TensorDictBase
    ) -> tuple[TensorDictBase, TensorDictBase]:
        # The generic version spends longer on key bookkeeping than the task does on its logic.
        after = self._step(tensordict)
        tensordict.set("next", after)
        return tensordict, self._restart(after["done"][:, 0])

    def state_dict(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {
            "worlds": self.worlds.state_dict(),
            "memory": self._memory,
            "is_init": self._is_init,
        }

    def load_state_dict(self, saved: Mapping[str, Any], *args: Any, **kwargs: Any) -> None:
        saved = moved(saved, self.worlds.engine.device)
        self.worlds.load_state_dict(saved["worlds"])
        self._memory, self._is_init = saved["memory"], saved["is_init"]
        self._fresh = False
        if not saved["worlds"]["engine"]:
            self._reset(None)

    def _step(self, tensordict: TensorDictBase) -> TensorDictBase:
        outcome = self.worlds.step(tensordict["action"], self.repeat)
        if possibly(outcome.done):
            self._note_episodes(outcome.done)
        self._memory = tensordict.get(("next", "memory"), self._memory)
        self._is_init, self._fresh = torch.zeros_like(self._is_init), False
        return self.observe(
            reward=outcome.reward[:, None],
            done=outcome.done[:, None],
            terminated=outcome.terminated[:, None],
            truncated=outcome.truncated[:, None],
        )

    def _note_episodes(self, ended: Tensor) -> None:
        # Picking the rows now would wait for a GPU.
        self._finished.append(self.worlds.episodes() | {"ended": ended})

    def _reset(self, tensordict: TensorDictBase | None, **kwargs: Any) -> TensorDictBase:
        fresh, self._fresh = self._fresh, False
        if fresh:
            return self.observe()
        everywhere = torch.ones_like(self._is_init)
        mask = everywhere if tensordict is None else tensordict.get("_reset", everywhere)
        return self._restart(mask[:, 0])

    def _restart(self, mask: Tensor) -> TensorDictBase:
        if possibly(mask):
            self.worlds.reset(mask)
        self._is_init = mask[:, None]
        self._memory = self._memory.masked_fill(self._is_init, 0)
        return self.observe()

    def _set_seed(self, seed: int | None) -> None:
        self.worlds.stream, self._fresh = f"train/{seed}", False
        self.worlds.rewind()


_ENDINGS = ("done", "terminated", "truncated")
