"""Inside rlframe every action is a vector in [-1, 1]. This is what a task's own users call it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class NativeAction:
    low: list[float]  # what -1 stands for, entry by entry
    high: list[float]
    shape: list[int]
    discrete: bool  # whole numbers only

    @classmethod
    def symmetric(cls, largest: float, size: int) -> Self:
        return cls([-largest] * size, [largest] * size, [size], discrete=False)

    @property
    def choices(self) -> list[int] | None:
        if not self.discrete:
            return None
        return [int(high - low) + 1 for low, high in zip(self.low, self.high, strict=True)]

    def of(self, actions: NDArray[np.float32]) -> NDArray[Any]:
        """From (worlds, size) to (worlds, *shape)."""
        low, high = np.array(self.low), np.array(self.high)
        scaled: NDArray[Any] = (low + (actions + 1.0) / 2 * (high - low)).reshape(-1, *self.shape)
        return scaled.round().astype(np.int64) if self.discrete else scaled.astype(np.float32)
