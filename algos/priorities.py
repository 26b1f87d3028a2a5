"""Prioritised replay (Schaul et al., 2016).

TorchRL's own sampler needs a compiled extension that loads with only one version of torch. Rows are
drawn here for many updates at once, so a cumulative sum serves as well as its trees.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from pydantic import PositiveFloat
from torch import Tensor
from torchrl.data.replay_buffers import Sampler

from rlframe.config.schema import Probability


class Priorities(Sampler):
    """A row's chance goes as its error to the power `alpha`. `beta` = 1 would undo the bias fully."""

    def __init__(
        self, rows: int, alpha: Probability, beta: Probability, floor: PositiveFloat
    ) -> None:
        super().__init__()
        self._alpha, self._beta, self._floor = alpha, beta, floor
        self._chances = torch.zeros(rows, device="cpu")

    def sample(self, storage: Any, batch_size: int) -> tuple[Tensor, dict[str, Tensor]]:
        chances = self._chances[: len(storage)]
        cumulative = chances.cumsum(0, dtype=torch.float64)
        drawn = cumulative[-1] * torch.rand(batch_size, dtype=torch.float64, device="cpu")
        index = torch.searchsorted(cumulative, drawn)
        return index, {"priority_weight": (chances[index] / chances.min()) ** -self._beta}

    def extend(self, index: Tensor) -> None:
        """A new row is as likely as any."""
        self._chances[index.cpu()] = float(self._chances.max()) or 1.0

    def update_priority(self, index: Tensor, priority: Tensor, storage: Any = None) -> None:
        self._chances[index.cpu()] = (priority.cpu() + self._floor) ** self._alpha

    def state_dict(self) -> dict[str, Any]:
        return {"chances": self._chances}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self._chances = saved["chances"]

    def dumps(self, path: Path) -> None:
        torch.save(self.state_dict(), path)

    def loads(self, path: Path) -> None:
        self.load_state_dict(torch.load(path, weights_only=True))

    def _empty(self) -> None:
        self._chances.zero_()
