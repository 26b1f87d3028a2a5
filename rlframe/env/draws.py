"""Random numbers addressed by name instead of drawn in sequence.

A draw is a pure function of (stream, episode, step, purpose). So an episode is the same whichever
world, engine or policy plays it, adding a noise term disturbs no other, and there is no generator
to checkpoint.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

# The constants of SplitMix64 (Steele, Lea and Flood, 2014), as signed integers.
_GAMMA = 0x9E3779B97F4A7C15 - 2**64
_MULTIPLIERS = (0xBF58476D1CE4E5B9 - 2**64, 0x94D049BB133111EB - 2**64)


@cache
def key_of(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)


def _shift(bits: Tensor, by: int) -> Tensor:
    """Logical right shift; torch's own copies the sign bit."""
    return (bits >> by) & ((1 << (64 - by)) - 1)


def _mix(bits: Tensor) -> Tensor:
    bits = (bits ^ _shift(bits, 30)) * _MULTIPLIERS[0]
    bits = (bits ^ _shift(bits, 27)) * _MULTIPLIERS[1]
    return bits ^ _shift(bits, 31)


@dataclass(frozen=True)
class Draws:
    """One key a world. Every method returns `size` numbers a world, the same on every call."""

    keys: Tensor

    @classmethod
    def of(cls, stream: str, episodes: Tensor) -> Draws:
        return cls(torch.full_like(episodes, key_of(stream))).at(episodes)

    def at(self, counter: Tensor) -> Draws:
        """Independent draws for each value of a counter, such as the step."""
        return Draws(_mix(self.keys + (counter + 1) * _GAMMA))

    def __getitem__(self, purpose: str) -> Draws:
        """Independent draws for each purpose."""
        return Draws(self.keys * _GAMMA + key_of(purpose))

    def unit(self, size: int) -> Tensor:
        """Uniform in (0, 1)."""
        columns = torch.arange(1, size + 1, device=self.keys.device)
        return (_shift(_mix(self.keys[:, None] - columns * _GAMMA), 41) + 0.5) / 2**23

    def uniform(self, size: int) -> Tensor:
        """Uniform in (-1, 1)."""
        return 2 * self.unit(size) - 1

    def gaussian(self, size: int) -> Tensor:
        normal: Tensor = torch.special.ndtri(self.unit(size))
        return normal

    def chance(self, probability: float) -> Tensor:
        """One boolean a world."""
        return self.unit(1)[:, 0] < probability
