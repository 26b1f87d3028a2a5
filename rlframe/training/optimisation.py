"""One gradient step, refused if it would ruin the weights."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from rlframe.errors import UserError


def descend(
    losses: Mapping[str, Tensor],
    optimiser: torch.optim.Optimizer,
    networks: Sequence[Sequence[nn.Parameter]],
    max_grad_norm: float,
) -> None:
    """Minimises the sum of the losses. Each network's gradient is clipped on its own."""
    optimiser.zero_grad()
    total = torch.stack(list(losses.values())).sum()
    if not total.isfinite():
        causes = [
            f"{name} is {loss.item()}" for name, loss in losses.items() if not loss.isfinite()
        ]
        raise Diverged(", ".join(causes) or "the total loss overflowed")
    total.backward()
    for parameters in networks:
        if not nn.utils.clip_grad_norm_(parameters, max_grad_norm, foreach=True).isfinite():
            raise Diverged("the gradient is not finite")
    optimiser.step()


class Diverged(UserError):
    """Training met a number that is not finite."""
