"""The controller that a run produces, as a pure function over a batch."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from rlframe.config.schema import Camera, Safety
from rlframe.devices import constant
from rlframe.env.actions import NativeAction
from rlframe.env.rules import Rules
from rlframe.errors import UserError, unknown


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
    safety: Safety | None = None
    sample_hz: PositiveFloat | None = None  # of the force sensor, if it is faster than `hz`
    camera: Camera | None = None  # if it also reads `image`

    def check_against(self, rules: Rules) -> None:
        """Raises UserError unless these rules give it what it reads."""
        if missing := set(self.readings) - set(rules.readings):
            raise UserError(
                f"The policy needs {', '.join(sorted(missing))} in observation.readings."
            )
        if self.camera and self.camera.size != (rules.camera and rules.camera.size):
            raise UserError(
                f"The policy needs image, with observation.camera.size={self.camera.size}."
            )

    def bin_values(self, indices: Tensor) -> Tensor:
        """The action in [-1, 1] that picks these bins."""
        return 2 * indices / (constant(self.bins) - 1).clamp(min=1) - 1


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


def interface_for(
    rules: Rules, readings: Sequence[str], repeat: int, camera: Camera | None = None
) -> Interface:
    task = rules.task
    return Interface(
        {name: task.sensors[name] for name in readings},
        task.action_size,
        task.hz,
        repeat,
        rules.bins,
        {name: task.categories[name] for name in readings if name in task.categories},
        task.native_action,
        rules.safety,
        task.sample_hz,
        camera,
    )


def script_for(rules: Rules, name: str | None = None, repeat: int = 1) -> Script:
    """By default the task's best."""
    scripts = rules.task.scripts
    if not scripts:
        raise UserError(f"task={rules.task.name} has no scripted baseline. Choose another algo.")
    if name is not None and name not in scripts:
        raise unknown("algo.script", name, scripts)
    script: type[Script] = pkgutil.resolve_name(scripts[name or next(iter(scripts))])
    if missing := [reading for reading in script.needs if reading not in rules.readings]:
        raise UserError(f"The script needs {', '.join(missing)} in observation.readings.")
    watched = rules.safety.watched if rules.safety else []
    return script(interface_for(rules, [*script.needs, *watched], repeat))
