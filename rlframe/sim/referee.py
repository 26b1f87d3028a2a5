"""A task's robosuite side. It runs in a worker, so it imports no torch."""

import logging
import os
import pkgutil
import sys
from abc import ABC, abstractmethod
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

Measurements = dict[str, Any]


class Referee(ABC):
    """Measures what the task's Scene measures.

    Built as `Referee(task)`, from the task's settings and `draws`, which says if pictures are wanted.
    """

    env: Any

    def __init__(self, task: SimpleNamespace) -> None:
        self.task = task

    @abstractmethod
    def reset(self) -> Measurements: ...

    @abstractmethod
    def step(self, action: list[float]) -> Measurements: ...


def import_robosuite(gl: str = "disable") -> Any:
    """Imports robosuite quietly, on a machine that may have no GL library."""
    os.environ["MUJOCO_GL"] = gl
    import mujoco  # noqa: F401  (first, or robosuite would make it load EGL)

    logging.getLogger("robosuite_logs").disabled = True
    # Only robosuite's on-screen viewer uses OpenCV, whose default wheel needs libGL to import.
    sys.modules.setdefault("cv2", ModuleType("cv2"))
    import robosuite

    return robosuite


class SeededReferee:
    """What a worker serves."""

    def __init__(self, path: str, settings: dict[str, Any], gl: str) -> None:
        import_robosuite(gl)
        import mujoco

        mujoco.set_mju_user_warning(lambda message: None)
        self._blow_up = mujoco.mjtWarning.mjWARN_BADQACC
        task = SimpleNamespace(**settings, draws=gl != "disable")
        self._referee: Referee = pkgutil.resolve_name(path)(task)

    def reset(self, seed: int) -> Measurements:
        # In place: the env's samplers hold this same generator.
        self._referee.env.rng.bit_generator.state = np.random.PCG64(seed).state
        return self._checked(self._referee.reset())

    def step(self, action: list[float]) -> Measurements:
        return self._checked(self._referee.step(action))

    def picture(self, camera: str, size: int) -> Any:
        """The call that robosuite's own camera observations make."""
        sim = self._referee.env.sim
        name = camera if camera in sim.model.camera_names else f"robot0_{camera}"
        return sim.render(camera_name=name, width=size, height=size)[::-1]

    def _checked(self, measured: Measurements) -> Measurements:
        return measured | {"blew_up": self._referee.env.sim.data.warning[self._blow_up].number > 0}
