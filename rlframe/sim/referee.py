"""A task's robosuite side, and the worker process that serves it. Imports no torch."""

import gc
import logging
import os
import pickle
import pkgutil
import sys
from abc import ABC, abstractmethod
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from rlframe.processes import leave_signals_to_parent

Measurements = dict[str, Any]


class Referee(ABC):
    """Built as `Referee(task)`, from the task's settings. Measures what the task's Scene measures."""

    env: Any

    def __init__(self, task: SimpleNamespace) -> None:
        self.task = task

    @abstractmethod
    def reset(self) -> Measurements: ...

    @abstractmethod
    def step(self, action: list[float]) -> Measurements: ...


def import_robosuite() -> Any:
    """Imports robosuite quietly, on a machine that may have no GL library."""
    os.environ["MUJOCO_GL"] = "disable"
    import mujoco  # noqa: F401  (first, or robosuite would make it load EGL)

    logging.getLogger("robosuite_logs").disabled = True
    # Only robosuite's on-screen viewer uses OpenCV, whose default wheel needs libGL to import.
    sys.modules.setdefault("cv2", ModuleType("cv2"))
    import robosuite

    return robosuite


def serve() -> None:
    leave_signals_to_parent()
    # Replies get the real stdout; whatever a library prints goes to stderr.
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    import_robosuite()
    import mujoco

    mujoco.set_mju_user_warning(lambda message: None)
    path, settings = pickle.load(requests)
    referee: Referee = pkgutil.resolve_name(path)(SimpleNamespace(**settings))
    gc.collect()
    gc.freeze()  # shortens the collection that robosuite makes at every reset
    while requests.peek(1):
        method, argument = pickle.load(requests)
        if method == "reset":
            # In place: the env's samplers hold this same generator.
            referee.env.rng.bit_generator.state = np.random.PCG64(argument).state
            measured = referee.reset()
        else:
            measured = referee.step(argument)
        blew_up = referee.env.sim.data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number > 0
        pickle.dump(measured | {"blew_up": blew_up}, replies)
        replies.flush()


if __name__ == "__main__":
    serve()
