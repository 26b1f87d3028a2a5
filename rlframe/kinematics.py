"""A chain of revolute joints, as [a, d, alpha] of each link in the modified Denavit-Hartenberg convention.

Plain torch, so that a policy can know its arm without a simulator.
"""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor

from rlframe.devices import constant

Chain = Sequence[tuple[float, float, float]]


def frames(angles: Tensor, chain: Chain) -> Tensor:
    """Each link's pose in the base's frame, as (..., links, 4, 4)."""
    a, d, alpha = constant(chain).to(angles.dtype).unbind(-1)
    cos, sin, zero = angles.cos(), angles.sin(), torch.zeros_like(angles)
    rows = [cos, -sin, zero, zero + a]
    rows += [sin * alpha.cos(), cos * alpha.cos(), zero - alpha.sin(), zero - d * alpha.sin()]
    rows += [sin * alpha.sin(), cos * alpha.sin(), zero + alpha.cos(), zero + d * alpha.cos()]
    links = torch.stack([*rows, zero, zero, zero, zero + 1], dim=-1).unflatten(-1, (4, 4))
    return torch.stack(list(accumulate(links.unbind(-3), torch.matmul)), dim=-3)


def end_position(poses: Tensor) -> Tensor:
    return poses[..., -1, :3, 3]


def jacobian(poses: Tensor) -> Tensor:
    """The end's velocity, then its spin, for each joint: (..., 6, links)."""
    axes, levers = poses[..., :3, 2], end_position(poses)[..., None, :] - poses[..., :3, 3]
    return torch.cat([torch.cross(axes, levers, dim=-1), axes], dim=-1).transpose(-1, -2)


def _turn_between(start: Tensor, end: Tensor) -> Tensor:
    """The small rotation vector from one rotation matrix to another, in the base's frame."""
    return torch.cross(start, end.expand_as(start), dim=-2).sum(dim=-1) / 2


def pose_error(poses: Tensor, position: Tensor, rotation: Tensor) -> Tensor:
    """The motion, then the small turn, that would bring the end to a pose."""
    turn = _turn_between(poses[..., -1, :3, :3], rotation)
    return torch.cat([position - end_position(poses), turn], dim=-1)


def joint_motion(poses: Tensor, motion: Tensor) -> Tensor:
    """The small turns of six joints that give the end a small motion and turn."""
    if torch.compiler.is_exporting():
        return _by_elimination(jacobian(poses), motion)
    # `solve` would wait for a GPU.
    turns: Tensor = torch.linalg.solve_ex(jacobian(poses), motion).result
    return turns


def _by_elimination(matrix: Tensor, wanted: Tensor) -> Tensor:
    """ONNX has no solver. The normal equations need no pivoting."""
    rows = torch.cat([matrix, wanted[..., None]], dim=-1).double()
    rows = rows[..., :-1].mT @ rows
    for index, own in enumerate(torch.eye(matrix.shape[-1], dtype=torch.float64)):
        pivot = rows[..., index, :] / rows[..., index, index, None]
        rows = rows - (rows[..., index] - own)[..., None] * pivot[..., None, :]
    return rows[..., -1].float()


def solve(guess: Tensor, chain: Chain, position: Tensor, rotation: Tensor) -> Tensor:
    """The angles of six joints that put the end at a pose, by Newton's method from a near guess."""
    for _ in range(4):
        poses = frames(guess, chain)
        guess = guess + joint_motion(poses, pose_error(poses, position, rotation))
    return guess
