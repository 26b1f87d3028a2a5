"""What a task tells the core. It is written once, over a batch, and runs on every engine."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import torch
from pydantic import PositiveFloat
from torch import Tensor

from rlframe.config.schema import Feature
from rlframe.env.actions import NativeAction
from rlframe.env.draws import Draws
from rlframe.env.state import State


@dataclass(kw_only=True)
class Task(ABC):
    """Its fields are its config. Those with `init=False` are facts that a subclass states."""

    hz: float = field(init=False)  # control steps a second
    action_size: int = field(init=False)  # every entry is in [-1, 1]
    sensors: dict[str, int] = field(init=False)  # the state entries that can be readings, and sizes
    located: str = field(init=False)  # the reading that noise acts on unless it names another
    native_action: NativeAction | None = field(init=False, default=None)
    # For readings of whole numbers: the first value and the number of values of each entry.
    categories: dict[str, list[tuple[int, int]]] = field(init=False, default_factory=dict)
    # For hindsight: the state entries that hold the goal, and what has been achieved instead.
    goal: tuple[str, str] | None = field(init=False, default=None)

    units: ClassVar[dict[str, str]] = {}  # of the sensors, for those who use an exported policy
    scripts: ClassVar[dict[str, str]] = {}  # import paths of its hand-written baselines, best first
    # The rate of a sensor that is faster than the controller, whose state entry is <reading>_samples.
    sample_hz: ClassVar[float | None] = None
    most_test_worlds: ClassVar[int] = 250
    opening_steps: ClassVar[int] = 0  # they count toward the time limit, but not as training

    name: str

    @property
    @abstractmethod
    def horizon(self) -> int:
        """The time limit, in control steps."""

    def begin(self, measured: State, draws: Draws) -> State:
        """An episode's first state: what the engine measured, and the task's own tallies."""
        return measured

    def advance(self, previous: State, measured: State) -> State:
        """The state after one more control step."""
        return State(previous | measured)

    def drive(self, action: Tensor, state: State) -> Tensor:
        """What the engine is told to do: the action, and any disturbance that the task adds."""
        return action

    def opening(self, step: int, first_reading: Tensor, state: State) -> Tensor:
        """What the engine is told to do at each of `opening_steps`, before the policy has a say."""
        raise NotImplementedError

    def succeeded(self, state: State) -> Tensor | None:
        """Whether an episode that ends in this state is a success. None if the task has no such notion."""
        return state.get("success")

    def terminated(self, state: State) -> Tensor:
        """A true ending: nothing is earned after it."""
        return torch.zeros_like(state[self.located][:, 0], dtype=torch.bool)

    @abstractmethod
    def truth(self, state: State) -> Tensor:
        """What the critic sees, as (worlds, size)."""

    def cut_short(self, state: State) -> Tensor:
        """Ends an episode as the time limit does: what would have followed is bootstrapped."""
        return torch.zeros_like(self.terminated(state))

    def figures(self, state: State) -> dict[str, Tensor]:
        """Numbers to report for an episode that ends here, NaN where one does not apply.

        A name ends in its unit, as in `peak_force_N`.
        """
        return {}

    def features(self) -> dict[str, Feature]:
        """Derived features that a config cannot list, because the readings are not known in advance."""
        return {}

    def place_of(self, value: Tensor, state: State) -> Tensor:
        """Where in the world a value of the located reading lies, for a video to mark."""
        return torch.nn.functional.pad(value, (0, 3 - value.shape[1]))

    def with_goal(self, state: State, goal: Tensor) -> State:
        """The state as it would have been with another goal. Only for a task that has `goal`."""
        raise NotImplementedError


@dataclass(kw_only=True)
class RobotTask(Task):
    """A task whose physics is a MuJoCo model of its own."""

    scene: ClassVar[str]  # import path of its Scene, for the batched engines
    second_scene: ClassVar[str | None] = None  # of another Scene, for engine=second_model
    gpu_scene: ClassVar[str | None] = None  # for engine=gpu, if Warp cannot run `scene`
    referee: ClassVar[str | None] = None  # import path of its Referee, for engine=robosuite

    seconds: PositiveFloat  # the time limit

    @property
    def horizon(self) -> int:
        return max(1, round(self.seconds * self.hz))
