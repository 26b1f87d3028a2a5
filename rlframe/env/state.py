"""Named tensors with one row a world."""

from collections.abc import Mapping

import torch
from torch import Tensor

from rlframe.errors import UserError


class NotInState(AttributeError, UserError):
    """Usually a reward term that was written for another task."""


class State(dict[str, Tensor]):
    """The true state of every world, read as attributes: `state.cube_pos`."""

    def __getattr__(self, name: str) -> Tensor:
        return self[name]

    def __missing__(self, name: str) -> Tensor:
        raise NotInState(f"The state has no '{name}'. It has: {', '.join(self)}.")


def where(mask: Tensor, new: Mapping[str, Tensor], old: Mapping[str, Tensor]) -> State:
    return State(
        (name, rows_where(mask, value, old.get(name, value))) for name, value in new.items()
    )


def rows_where(mask: Tensor, new: Tensor, old: Tensor) -> Tensor:
    """Rows of `new` for the masked worlds, rows of `old` for the rest."""
    return torch.where(mask.view(-1, *[1] * (new.ndim - 1)), new, old)
