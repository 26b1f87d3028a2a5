"""From the camera's picture to a few numbers, which are held until the next picture is due."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from rlframe.config.schema import IMAGE
from rlframe.errors import UserError
from rlframe.policy.actor import Interface
from rlframe.policy.normaliser import Normaliser

_KEYPOINT_SPAN = 8.0  # at the picture's edge, so that a few pixels of travel are of order 1
_AT_ONCE = 64  # pictures; more would not fit a CPU's cache


class VisionNetwork(nn.Module):
    """Convolutions find keypoints (Levine et al., 2016), which a small network fuses with the other readings.

    Its memory is the number of decisions so far, then its latest output.
    """

    def __init__(self, interface: Interface, outputs: int) -> None:
        super().__init__()
        camera = interface.camera
        assert camera
        if camera.every % interface.repeat:
            raise UserError(
                f"observation.camera.every={camera.every} must be a multiple of "
                f"algo.repeat={interface.repeat}."
            )
        self._period, self._others = camera.every // interface.repeat, list(interface.readings)
        self.size, self.memory_size = outputs, 1 + outputs
        self._colour_gain = camera.vision.colour_gain
        layers: list[nn.Module] = []
        before = 3
        for channels, kernel, stride in camera.vision.convolutions:
            layers += [
                nn.Conv2d(before, channels, kernel, stride, (kernel - stride + 1) // 2),
                nn.ReLU(),
            ]
            before = channels
        self.convolutions = nn.Sequential(*layers[:-1])
        self.others = Normaliser(sum(interface.readings.values()))
        self.scale = Normaliser(outputs)  # of what it is trained to estimate, if anything
        fused, hidden = 2 * before + len(self.others.mean), camera.vision.hidden
        self.head = nn.Sequential(nn.Linear(fused, hidden), nn.SiLU(), nn.Linear(hidden, outputs))

    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        """Its output, and its next memory. An `image` that is no picture is an earlier output."""
        sight = readings[IMAGE]
        if sight.dtype == torch.uint8:
            sight = self._look(sight, self.other_readings(readings), memory)
        return sight, torch.cat([memory[..., :1] + 1, sight], dim=-1)

    def due(self, memory: Tensor) -> Tensor:
        return memory[..., 0] % self._period == 0

    def other_readings(self, readings: Mapping[str, Tensor]) -> Tensor:
        nothing = readings[IMAGE][..., 0, 0, :0].float()
        return torch.cat([nothing, *(readings[name] for name in self._others)], dim=-1)

    def estimate(self, pictures: Tensor, others: Tensor) -> Tensor:
        """The standardised output, for (pictures, rows, columns, 3) from 0 to 255."""
        first, rest = self.convolutions[0], self.convolutions[1:]
        assert isinstance(first, nn.Conv2d)
        # Scaling the kernel is scaling the picture, at a thousandth of the cost.
        grey = first.weight.mean(dim=1, keepdim=True)
        kernel = (grey + self._colour_gain * (first.weight - grey)) / 255
        planes = pictures.float().permute(0, 3, 1, 2)
        maps = rest(nn.functional.conv2d(planes, kernel, first.bias, first.stride, first.padding))
        weights = maps.flatten(2).softmax(dim=2).view(maps.shape)
        places = torch.linspace(-_KEYPOINT_SPAN, _KEYPOINT_SPAN, maps.shape[-1])
        keypoints = [weights.sum(dim=axis) @ places for axis in (2, 3)]
        standardised: Tensor = self.head(torch.cat([*keypoints, self.others(others)], dim=1))
        return standardised

    def _look(self, pictures: Tensor, others: Tensor, memory: Tensor) -> Tensor:
        due, held = self.due(memory), memory[..., 1:]
        if torch.is_grad_enabled() or torch.compiler.is_exporting():  # a graph's shapes are fixed
            fresh = self.estimate(pictures.flatten(end_dim=-4), others.reshape(due.numel(), -1))
            return torch.where(due[..., None], self.scale.undo(fresh).view(held.shape), held)
        pictures, others, sight = pictures[due], others[due], held.clone()
        if len(pictures):
            most = len(pictures) if pictures.is_cuda else _AT_ONCE
            fresh = torch.cat([*map(self.estimate, pictures.split(most), others.split(most))])
            sight[due] = self.scale.undo(fresh)
        return sight
