"""A chain of revolute joints, as [a, d, alpha] of each link in the modified Denavit-Hartenberg convention."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

Chain = Sequence[tuple[float, float, float]]


def chain_end(angles: Tensor, chain: Chain) -> Tensor:
    """The position of the chain's end, in the frame of its base."""
    return torch.stack(_end_from_each_joint(angles, chain)[0], dim=-1)


def joint_pull(angles: Tensor, chain: Chain, vector: Tensor) -> Tensor:
    """How far a turn of each joint moves the end along a vector: the Jacobian's transpose times it."""
    x, y, z = vector.unbind(-1)
    pulls = []
    links = zip(chain, *_turns(angles), _end_from_each_joint(angles, chain)[1:], strict=True)
    for (_, _, alpha), cos, sin, (end_x, end_y, _) in links:
        y, z = _rotate(y, z, math.cos(alpha), -math.sin(alpha))
        x, y = _rotate(x, y, cos, -sin)
        pulls.append(end_x * y - end_y * x)
    return torch.stack(pulls, dim=-1)


def _end_from_each_joint(angles: Tensor, chain: Chain) -> list[tuple[Tensor, ...]]:
    """In the base's frame, then in each link's."""
    x = y = z = torch.zeros_like(angles[..., 0])
    seen = [(x, y, z)]
    for (a, d, alpha), cos, sin in reversed(list(zip(chain, *_turns(angles), strict=True))):
        x, y = _rotate(x, y, cos, sin)
        x, (y, z) = x + a, _rotate(y, z + d, math.cos(alpha), math.sin(alpha))
        seen.append((x, y, z))
    return list(reversed(seen))


def _turns(angles: Tensor) -> tuple[Sequence[Tensor], Sequence[Tensor]]:
    return angles.cos().unbind(-1), angles.sin().unbind(-1)


def _rotate(
    u: Tensor, v: Tensor, cos: Tensor | float, sin: Tensor | float
) -> tuple[Tensor, Tensor]:
    return cos * u - sin * v, sin * u + cos * v
