"""The controller that a run produces, as a pure function over a batch."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from rlframe.errors import UserError


@dataclass(frozen=True)
class Interface:
    """How an actor is wired to its robot."""

    readings: dict[str, PositiveInt]  # names and sizes
    action_size: PositiveInt
    hz: PositiveFloat  # the robot controller's rate
    repeat: PositiveInt = 1  # control steps for which a decision is held


class Actor(nn.Module, ABC):
    """Sees readings and its own memory, and nothing else. Memory is all zeros at an episode's start."""

    memory_size: int

    def __init__(self, interface: Interface) -> None:
        super().__init__()
        self.interface = interface

    @abstractmethod
    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        """One deterministic decision: the action in [-1, 1], and the next memory."""


class Script(Actor):
    """An actor written by hand."""

    needs: ClassVar[tuple[str, ...]]

    def __init__(self, interface: Interface) -> None:
        if missing := [name for name in self.needs if name not in interface.readings]:
            raise UserError(f"The script needs {', '.join(missing)} in observation.readings.")
        readings = {name: interface.readings[name] for name in self.needs}
        super().__init__(Interface(readings, interface.action_size, interface.hz, interface.repeat))
        self.hz = interface.hz / interface.repeat
