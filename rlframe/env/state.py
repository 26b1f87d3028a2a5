"""Named tensors with one row a world."""

from collections.abc import Mapping

import torch
from torch import Tensor


class State(dict[str, Tensor]):
    """The true state of every world, read as attributes: `state.cube_pos`."""

    def __getattr__(self, name: str) -> Tensor:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"The state has no '{name}'. It has: {', '.join(self)}.") from None


def where(mask: Tensor, new: Mapping[str, Tensor], old: Mapping[str, Tensor]) -> State:
    """Rows of `new` for the masked worlds, rows of `old` for the rest."""
    return State(
        (name, torch.where(mask.view(-1, *[1] * (value.ndim - 1)), value, old.get(name, value)))
        for name, value in new.items()
    )
