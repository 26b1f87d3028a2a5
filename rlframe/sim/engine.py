"""What every physics engine offers."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

import torch
from torch import Tensor

from rlframe.config.schema import Camera
from rlframe.env.conditions import Conditions
from rlframe.env.state import State
from rlframe.env.task import Task


class Engine(ABC):
    """Built as `Engine(task, worlds, **options)`. It may hold fewer worlds than were asked for."""

    randomises = False  # whether it applies the physical entries of `randomize`
    has_cameras = False
    device = torch.device("cpu")  # of every tensor that it takes and gives
    worlds: int
    idle: Tensor | None = None  # worlds whose results nobody will read, and which need no stepping
    physics_seconds = 0.0  # wall time spent inside the simulator

    @staticmethod
    def runs(task: Task) -> bool:
        return True

    @staticmethod  # noqa: B027
    def check_machine(camera: bool, **options: Any) -> None:
        """Raises UserError if this machine lacks something that the engine needs."""

    @abstractmethod
    def reset(self, mask: Tensor, conditions: Conditions) -> State:
        """Starts new episodes in the masked worlds. Only their rows of the result are meaningful."""

    @abstractmethod
    def step(self, action: Tensor) -> tuple[State, Tensor]:
        """One control step. Returns the measurements, and which worlds blew up."""

    def settle(self) -> None:  # noqa: B027
        """Waits for the steps so far, and raises UserError if their physics cannot be trusted."""

    def open_camera(self, camera: Camera) -> None:
        """Called before the first reset."""
        raise NotImplementedError

    def pictures(self, chosen: Tensor, state: State) -> Tensor:
        """What the camera sees in the worlds with these numbers: (chosen, size, size, 3) bytes."""
        raise NotImplementedError

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.physics_seconds += time.perf_counter() - started

    def _busy(self) -> list[int]:
        return (
            list(range(self.worlds)) if self.idle is None else (~self.idle).nonzero()[:, 0].tolist()
        )

    def state_dict(self) -> dict[str, Any]:
        """Empty if the engine cannot save its worlds; a resumed run then starts new episodes."""
        return {}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        raise NotImplementedError

    def close(self) -> None:  # noqa: B027
        """Releases threads and processes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
