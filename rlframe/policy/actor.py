"""The controller that a run produces, as a pure function over a batch."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from rlframe.env.actions import NativeAction
from rlframe.env.task import Task
from rlframe.errors import UserError


@dataclass(frozen=True)
class Interface:
    """How an actor is wired to its robot."""

    readings: dict[str, PositiveInt]  # names and sizes
    action_size: PositiveInt
    hz: PositiveFloat  # the robot controller's rate
    repeat: PositiveInt = 1  # control steps for which a decision is held
    bins: list[PositiveInt] | None = None  # as in Rules
    categories: dict[str, list[tuple[int, PositiveInt]]] = field(default_factory=dict)  # as in Task
    native_action: NativeAction | None = None

    def bin_values(self, indices: Tensor) -> Tensor:
        """The action in [-1, 1] that picks these bins."""
        return 2 * indices / (indices.new_tensor(self.bins) - 1).clamp(min=1) - 1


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


def script_for(task: Task, readings: Sequence[str], repeat: int = 1) -> Script:
    if task.script is None:
        raise UserError(f"task={task.name} has no scripted baseline. Choose another algo.")
    script: type[Script] = pkgutil.resolve_name(task.script)
    if missing := [name for name in script.needs if name not in readings]:
        raise UserError(f"The script needs {', '.join(missing)} in observation.readings.")
    sizes = {name: task.sensors[name] for name in script.needs}
    return script(Interface(sizes, task.action_size, task.hz, repeat))
