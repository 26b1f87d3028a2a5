"""From a collector's batches to a TorchRL replay buffer, and back as minibatches."""

from collections.abc import Mapping
from typing import Any

import torch
from tensordict import TensorDict, TensorDictBase
from torch import Tensor

from rlframe.cores import allotted_memory
from rlframe.devices import by_default_on
from rlframe.env.worlds import Worlds
from rlframe.errors import UserError

from .hindsight import Hindsight
from .networks import Factory

_SEEN = ("readings", "memory", "truth")
_OUTCOME = ("reward", "done", "terminated")


class Replay:
    """Hindsight and n-step returns both need a step's future, so such steps wait in a backlog."""

    def __init__(
        self,
        worlds: Worlds,
        buffer: Factory,
        storage: Any,
        sampler: Any,
        hindsight: bool,
        n_step: int,
        gamma: float,
    ) -> None:
        self._worlds, self._n_step, self._gamma = worlds, n_step, gamma
        self._hindsight = Hindsight(worlds.rules) if hindsight else None
        self._keys = ["sample", *_SEEN, *(("next", key) for key in (*_SEEN, *_OUTCOME))]
        self._keys += Hindsight.stored * hindsight + ["episode"] * (hindsight or n_step > 1)
        self._backlog: TensorDictBase | None = None
        self.buffer = buffer(
            storage=storage,
            sampler=sampler,
            **(self._hindsight.buffer_arguments() if self._hindsight else {}),
        )

    def refuse_if_too_large(self, example: TensorDictBase) -> None:
        rows = self.buffer.storage.max_size
        needed = rows * example.select(*self._keys)[0].bytes()
        free = torch.cuda.mem_get_info()[0] if example["sample"].is_cuda else allotted_memory()
        if needed > free:
            raise UserError(
                f"algo.buffer_size={rows} takes {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB of "
                f"memory are free. Lower it to {int(0.8 * rows * free / needed)} or less."
            )

    def add(self, batch: TensorDictBase) -> None:
        rows = batch.select(*self._keys).reshape(-1)
        if "episode" in self._keys:
            rows = self._release(rows)
        if len(rows):
            self.buffer.extend(self._hindsight.prepare(rows) if self._hindsight else rows)

    def sample(self, updates: int, batch_size: int) -> TensorDictBase:
        """As (updates, batch_size)."""
        with by_default_on("cpu"):  # where TorchRL's hindsight keeps its indices
            rows = self.buffer.sample(updates * batch_size)
        rows = rows.to(torch.get_default_device())
        # Dealt like cards, since the relabelled rows all come first.
        return rows.reshape(batch_size, updates).transpose(0, 1).contiguous()

    def parts(self) -> dict[str, Any]:
        return {"replay": self.buffer, "backlog": self}

    def state_dict(self) -> dict[str, Any]:
        return {"rows": {} if self._backlog is None else self._backlog.to_dict()}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        rows = saved["rows"]
        self._backlog = TensorDict(rows, [len(rows["episode"])]) if rows else None

    def _release(self, new: TensorDictBase) -> TensorDictBase:
        """The steps whose future is known, episode by episode."""
        rows: TensorDictBase = new if self._backlog is None else torch.cat([self._backlog, new])
        rows = rows[rows["episode"].argsort(stable=True)]
        episode = rows["episode"]
        following = torch.searchsorted(episode, episode, right=True) - torch.arange(len(rows)) - 1
        ready = ~torch.isin(episode, self._worlds.tally.episode)
        if not self._hindsight:
            ready |= following >= self._n_step - 1
        self._backlog = rows[~ready]
        rows["next", "done"] = following[:, None] == 0  # also where a resume abandoned the episode
        return (self._look_ahead(rows, following) if self._n_step > 1 else rows)[ready]

    def _look_ahead(self, rows: TensorDictBase, following: Tensor) -> TensorDictBase:
        """TorchRL's MultiStep takes time in rows times episodes, and bootstraps past a true ending."""
        here, ahead = torch.arange(len(rows)), torch.arange(self._n_step)
        span = following.clamp(max=self._n_step - 1)
        rewards = rows["next", "reward"][here[:, None] + ahead.minimum(span[:, None]), 0]
        summed = (rewards * (ahead <= span[:, None]) * self._gamma**ahead).sum(dim=1, keepdim=True)
        rows["next"] = rows["next"][here + span].set("reward", summed)
        return rows.set("steps_to_next_obs", span + 1)
