"""Noise terms for the camera's picture. Dropout, Delay and Jitter work on it too."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor
from torch.nn.functional import conv2d, pad

from rlframe.config.schema import IMAGE, Probability
from rlframe.env.draws import Draws
from rlframe.env.noise import NoiseTerm


@dataclass(kw_only=True)
class ImageTerm(NoiseTerm):
    reading: Literal["image"] = IMAGE
    axes: None = None

    @staticmethod
    def square(value: Tensor) -> Tensor:
        """As (worlds, rows, columns, 3)."""
        side = math.isqrt(value.shape[1] // 3)
        return value.view(-1, side, side, 3)


@dataclass(kw_only=True)
class Blur(ImageTerm):
    """Out of focus."""

    size: Annotated[float, Field(ge=0, le=32)]  # pixels, the standard deviation

    def begin(self, value: Tensor, draws: Draws) -> Tensor:
        return value[:, :0]

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        if not (reach := math.ceil(3 * self.size)):
            return value, memory
        weights = (-0.5 * (torch.arange(-reach, reach + 1) / self.size).square()).softmax(dim=0)
        picture = pad(self.square(value).permute(0, 3, 1, 2), [reach] * 4, mode="replicate")
        for kernel in (weights[None], weights[:, None]):
            picture = conv2d(picture, kernel.expand(3, 1, -1, -1), groups=3)
        return picture.permute(0, 2, 3, 1).flatten(1), memory


@dataclass(kw_only=True)
class Occlusion(ImageTerm):
    """A black square, somewhere new in each episode."""

    size: Probability  # its side, as a share of the picture's

    def begin(self, value: Tensor, draws: Draws) -> Tensor:
        return draws.unit(2)

    def corrupt(self, value: Tensor, memory: Tensor, draws: Draws) -> tuple[Tensor, Tensor]:
        picture = self.square(value)
        centres = (torch.arange(picture.shape[1]) + 0.5) / picture.shape[1]
        beyond = centres - (1 - self.size) * memory[..., None]
        rows, columns = ((beyond >= 0) & (beyond < self.size)).unbind(1)
        hidden = rows[:, :, None, None] & columns[:, None, :, None]
        return picture.masked_fill(hidden, 0).flatten(1), memory
