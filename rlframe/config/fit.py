"""Fits a config's sections to its task, and refuses those that do not fit. Imports no torch."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rlframe.config.schema import IMAGE, Camera, Config, Feature, Safety, axis_indices, enabled
from rlframe.env.noise import NoiseTerm
from rlframe.errors import UserError, unknown
from rlframe.policy.signals import signal_sizes

if TYPE_CHECKING:
    from rlframe.env.task import Task


def fitted(config: Config, task: Task, noise: Mapping[str, NoiseTerm]) -> dict[str, Any]:
    """The fields of Rules that depend on both. It also tells each noise term its reading."""
    camera = _camera(config, task)
    readings = _readings(config, task, camera)
    for name, term in noise.items():
        _aim(term, f"noise.{name}", task, camera)
    bins, safety = _bins(config, task), _safety(config, task, readings)
    return {"readings": readings, "bins": bins, "safety": safety, "camera": camera}


def features_of(config: Config, task: Task) -> dict[str, Feature]:
    return enabled({**task.features(), **config.observation.features})


def check_facts(task: Task) -> None:
    owner = type(task).__name__
    facts = ("hz", "action_size", "sensors", "located")
    if missing := [name for name in facts if not hasattr(task, name)]:
        raise UserError(f"{owner} must state {', '.join(missing)}.")
    if task.located not in task.sensors:
        raise unknown(f"{owner}.located", task.located, task.sensors)


def check_actions(algo: str, needed: str, task: Task, bins: list[int] | None) -> None:
    if needed == "discrete" and not bins:
        raise UserError(
            f"algo={algo} needs discrete actions, but task={task.name} has "
            f"{task.action_size} continuous ones. Add action=binned, or use algo=sac."
        )
    if needed == "continuous" and bins:
        own = task.native_action and task.native_action.discrete
        raise UserError(
            f"algo={algo} needs continuous actions, but those of task={task.name} are "
            f"discrete. {'Use' if own else 'Drop action=binned, or use'} algo=dqn or algo=ppo."
        )


def _camera(config: Config, task: Task) -> Camera | None:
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


def _readings(config: Config, task: Task, camera: Camera | None) -> list[str]:
    sizes, listed = _signal_sizes(task), config.observation.readings or list(task.sensors)
    readings = [reading for reading in listed if not (camera and reading == IMAGE)]
    for reading in readings:
        if reading not in task.sensors:
            raise unknown("reading", reading, task.sensors)
    if offered := config.observation.camera:
        sizes[IMAGE] = offered.vision.outputs or task.sensors[task.located]
    signal_sizes(sizes, features_of(config, task))
    return readings


def _bins(config: Config, task: Task) -> list[int] | None:
    own = task.native_action.choices if task.native_action else None
    if own and config.action.bins:
        raise UserError(
            f"The actions of task={task.name} are discrete already. Drop action=binned."
        )
    return [config.action.bins] * task.action_size if config.action.bins else own


def _safety(config: Config, task: Task, readings: list[str]) -> Safety | None:
    if config.safety == Safety():
        return None
    if task.native_action and task.native_action.discrete:
        raise UserError(f"The actions of task={task.name} are choices, which safety cannot scale.")
    _check_safety(config.safety, {name: task.sensors[name] for name in readings}, task.action_size)
    return config.safety


def _check_safety(safety: Safety, sizes: Mapping[str, int], action_size: int) -> None:
    """`sizes` are those of the readings."""
    for reading in safety.watched:
        if reading not in sizes:
            raise UserError(f"{unknown('reading in safety:', reading, sizes)} It must be observed.")
    if (stop := safety.force_stop) and max(axis_indices(stop.axes, 1)) >= sizes[stop.reading]:
        raise UserError(f"safety.force_stop.axes={stop.axes} does not fit {stop.reading}.")
    if space := safety.workspace:
        size = sizes[space.reading]
        if size > action_size or (space.chain and len(space.chain) != size):
            raise UserError(f"safety.workspace: the action and chain do not fit {space.reading}.")
        bounds = 3 if space.chain else size
        if {len(space.low), len(space.high)} != {bounds} or not all(
            map(float.__lt__, space.low, space.high)
        ):
            raise UserError(f"safety.workspace needs {bounds} values in low, each below its high.")


def _aim(term: NoiseTerm, key: str, task: Task, camera: Camera | None) -> None:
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
