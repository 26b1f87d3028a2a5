"""Plays a few steps of a robot task, so that a mistake in it is named before training starts."""

import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from rlframe.env.conditions import Conditions
from rlframe.env.draws import Draws
from rlframe.env.reward import rewards_by_term
from rlframe.env.rules import Rules
from rlframe.env.state import State
from rlframe.env.task import RobotTask
from rlframe.errors import UserError
from rlframe.sim.cpu import CpuEngine

_WORLDS, _STEPS = 11, 3  # unlike any likely size, so that a transposed shape shows


def try_out(rules: Rules, task: RobotTask) -> None:
    draws = Draws.of("trial", torch.arange(_WORLDS))
    with _call(f"{type(task).__name__}.scene", CpuEngine, task, _WORLDS, 1) as engine:
        scene, model = engine.scene, engine.scene.model
        if not hasattr(scene, "spec"):
            raise UserError(
                f"{type(scene).__name__} must state mjcf, or set self.spec beside self.model."
            )
        substeps = 1 / task.hz / model.opt.timestep
        if abs(substeps - round(substeps)) > 1e-6:
            raise UserError(
                f"The model's timestep, {model.opt.timestep} s, must divide the control period, "
                f"1 / {task.hz:g} s."
            )
        if rules.camera:
            from rlframe.sim.looks import Looks

            Looks(scene, rules.camera.name)
        start = _method(scene, "start", Conditions(draws, rules.randomize))
        _expect(f"The qpos from {type(scene).__name__}.start", start.qpos, model.nq)
        everywhere = torch.ones(_WORLDS, dtype=torch.bool)
        measured = _call(f"{type(scene).__name__}.measure", engine.place, everywhere, start)
        action = torch.zeros(_WORLDS, task.action_size)
        state = _method(task, "begin", State(measured, action=action), draws)
        for step in range(_STEPS):
            _check_state(task, state)
            action = 0.1 * draws[str(step)].uniform(task.action_size)
            driven = _method(task, "drive", action, state)
            control = _method(scene, "control", driven, start.qpos)
            held = control[:, 0] if getattr(control, "ndim", 0) == 3 else control
            _expect(f"{type(scene).__name__}.control", held, model.nu)
            measured, _ = _call(f"{type(scene).__name__}.measure", engine.step, driven)
            state = _method(task, "advance", state, State(measured, action=action))
            for name, term in rules.reward.items():
                pay = partial(rewards_by_term, {name: term})
                _expect(f"reward.{name}", _call(f"reward.{name}", pay, state)[:, 0])


def _check_state(task: RobotTask, state: State) -> None:
    owner = type(task).__name__
    if not isinstance(state, State):
        raise UserError(f"{owner}.begin and advance must return a State.")
    for name, size in task.sensors.items():
        if name not in state:
            raise UserError(
                f"{owner}.sensors lists '{name}', but the state has only {', '.join(state)}."
            )
        _expect(f"The sensor '{name}'", state[name], size, dtype=torch.float32)
    for name, value in state.items():
        if not isinstance(value, Tensor) or value.shape[:1] != (_WORLDS,):
            raise UserError(f"The state's '{name}' must be a tensor with one row a world.")
    truth = _method(task, "truth", state)
    _expect(f"{owner}.truth", truth, *getattr(truth, "shape", [0])[-1:], dtype=torch.float32)
    for name in ("terminated", "cut_short", "succeeded"):
        if (flags := _method(task, name, state)) is not None:
            _expect(f"{owner}.{name}", flags, dtype=torch.bool)


def _expect(what: str, value: Any, *sizes: int, dtype: torch.dtype | None = None) -> None:
    def worded(shape: tuple[int, ...]) -> str:
        return f"({', '.join('worlds' if size == _WORLDS else str(size) for size in shape)})"

    if not isinstance(value, Tensor):
        raise UserError(f"{what} must be a tensor, not {type(value).__name__}.")
    if value.shape != (_WORLDS, *sizes):
        raise UserError(f"{what} has shape {worded(value.shape)}, not {worded((_WORLDS, *sizes))}.")
    if dtype not in (None, value.dtype):
        raise UserError(f"{what} is {value.dtype}, not {dtype}.")
    if not value.isfinite().all():
        raise UserError(f"{what} is not finite in the first steps of an episode.")


def _method(owner: object, name: str, *arguments: Any) -> Any:
    return _call(f"{type(owner).__name__}.{name}", getattr(owner, name), *arguments)


def _call(what: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """What it raises becomes a UserError that points at the last line outside rlframe's core."""
    try:
        return function(*arguments)
    except UserError:
        raise
    except Exception as error:
        libraries = (Path(__file__).parents[1], Path(torch.__file__).parent)
        places = [
            f" at {Path(frame.filename).name}:{frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if not any(map(Path(frame.filename).is_relative_to, libraries))
        ]
        reason = " ".join(str(error).split())
        raise UserError(f"{what} failed{''.join(places[-1:])}: {reason}") from error
