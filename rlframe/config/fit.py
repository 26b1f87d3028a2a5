"""Fits a config's sections to its task, and refuses those that do not fit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rlframe.config.schema import IMAGE, Camera, Config, Feature, Safety, axis_indices, enabled
from rlframe.env.noise import NoiseTerm
from rlframe.errors import UserError, unknown

# Modules that import torch are imported where they are needed: most mistakes are found before.
if TYPE_CHECKING:
    from rlframe.env.task import Task


def features_of(config: Config, task: Task) -> dict[str, Feature]:
    return enabled({**task.features(), **config.observation.features})


def check_facts(task: Task) -> None:
    owner = type(task).__name__
    facts = ("hz", "action_size", "sensors", "located")
    if missing := [name for name in facts if not hasattr(task, name)]:
        raise UserError(f"{owner} must state {', '.join(missing)}.")
    if task.located not in task.sensors:
        raise unknown(f"{owner}.located", task.located, task.sensors)


def camera_of(config: Config, task: Task) -> Camera | None:
    listed, camera = config.observation.readings, config.observation.camera
    if IMAGE in task.sensors or not (IMAGE in listed if listed else camera):
        return None
    if camera is None:
        raise UserError("The reading 'image' needs a camera. Add observation=camera.")
    if camera.vision.locate and camera.vision.outputs:
        raise UserError("observation.camera.vision.locate needs its outputs to be null.")
    if not (camera.vision.locate or camera.vision.end_to_end):
        raise UserError("Nothing trains observation.camera.vision. Set its locate or end_to_end.")
    return camera


def readings_of(config: Config, task: Task, camera: Camera | None) -> list[str]:
    from rlframe.policy.features import signal_sizes

    sizes, listed = _signal_sizes(task), config.observation.readings or list(task.sensors)
    readings = [reading for reading in listed if not (camera and reading == IMAGE)]
    for reading in readings:
        if reading not in task.sensors:
            raise unknown("reading", reading, task.sensors)
    if offered := config.observation.camera:
        sizes[IMAGE] = offered.vision.outputs or task.sensors[task.located]
    signal_sizes(sizes, features_of(config, task))
    return readings


def bins_of(config: Config, task: Task) -> list[int] | None:
    own = task.native_action.choices if task.native_action else None
    if own and config.action.bins:
        raise UserError(
            f"The actions of task={task.name} are discrete already. Drop action=binned."
        )
    return [config.action.bins] * task.action_size if config.action.bins else own


def safety_of(config: Config, task: Task, readings: list[str]) -> Safety | None:
    from rlframe.env.safety import check_safety

    if config.safety == Safety():
        return None
    if task.native_action and task.native_action.discrete:
        raise UserError(f"The actions of task={task.name} are choices, which safety cannot scale.")
    check_safety(config.safety, {name: task.sensors[name] for name in readings}, task.action_size)
    return config.safety


def aim(term: NoiseTerm, key: str, task: Task, camera: Camera | None) -> None:
    sizes = _signal_sizes(task) | ({IMAGE: 3 * camera.size**2} if camera else {})
    term.reading = term.reading or task.located
    if term.reading == IMAGE and IMAGE not in sizes:
        raise UserError(f"{key} acts on the camera's picture. Add observation=camera.")
    if term.reading not in sizes:
        raise unknown(f"{key}.reading", term.reading, sizes)
    size = sizes[term.reading]
    if max(axis_indices(term.axes, size)) >= size:
        raise UserError(
            f"{key}.axes={term.axes} does not fit {term.reading}, which has {size} values."
        )


def _signal_sizes(task: Task) -> dict[str, int]:
    return task.sensors | {"action": task.action_size}
