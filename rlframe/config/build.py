"""From a config to the objects that it names. Building them is also how a config is checked."""

from __future__ import annotations

import inspect
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from hydra.errors import HydraException
from hydra.utils import instantiate
from omegaconf import OmegaConf

from rlframe.config.schema import (
    IMAGE,
    Camera,
    Config,
    Feature,
    Node,
    Randomize,
    Safety,
    axis_indices,
    enabled,
)
from rlframe.config.skim import skim
from rlframe.config.validation import check_arguments, find_target, validate
from rlframe.env.noise import Latency, NoiseTerm
from rlframe.errors import UserError, unknown
from rlframe.loggers.logger import Logger

# Modules that import torch are imported where they are needed: most mistakes are found before.
if TYPE_CHECKING:
    from rlframe.env.reward import RewardTerm
    from rlframe.env.rules import Rules
    from rlframe.env.task import Task
    from rlframe.sim.engine import Engine
    from rlframe.training.algorithm import Algorithm


def check(config: Config, runs_here: bool = True) -> None:
    """Raises UserError for whatever is wrong with a config, the quickest checks first."""
    skim(config)
    tested = build_rules(config)
    rules = build_rules(while_training(config))

    from rlframe.env.curriculum import Curriculum

    Curriculum(enabled(config.curriculum), rules)
    trains_on: Any = engine_factory(config.engine, "engine", rules)
    engine_factory(config.engine, "engine", tested)
    if config.evaluation.referee:
        engine_factory(
            config.evaluation.referee, "evaluation.referee", build_rules(on_referee(config))
        )
    build_algorithm(config, rules)
    build_logger(config)
    if config.evaluation.epilogue:
        find_target({"_target_": config.evaluation.epilogue}, "evaluation.epilogue")
    if runs_here:
        trains_on.func.check_machine(bool(rules.camera), **trains_on.keywords)
    _try_out(config, rules)


_tried: set[str] = set()  # a sweep's jobs mostly share their task


def _try_out(config: Config, rules: Rules) -> None:
    from rlframe.config.trial import try_out
    from rlframe.env.task import RobotTask

    if isinstance(rules.task, RobotTask):
        key = repr(
            (id(type(rules.task)), config.task, config.reward, config.training, rules.camera)
        )
        if key not in _tried:
            try_out(rules, rules.task)
            _tried.add(key)


def while_training(config: Config) -> Config:
    """The config with its `training` section applied."""
    values = asdict(config)
    changed: dict[str, Any] = {
        section: OmegaConf.to_container(OmegaConf.merge(values[section], changes))
        for section, changes in values["training"].items()
    }
    changed["randomize"] = validate(changed["randomize"], Randomize, "training.randomize")
    return replace(config, **changed)


def on_referee(config: Config) -> Config:
    """The config that gives the reported figure. An unmodified simulator keeps its own physics."""
    if (referee := config.evaluation.referee) is None:
        return config
    if not getattr(find_target(referee, "evaluation.referee"), "randomises", False):
        config = replace(config, randomize=Randomize(latency=config.randomize.latency))
    return replace(config, engine=referee)


def build_rules(config: Config) -> Rules:
    noise = {
        name: _factory(node, f"noise.{name}", NoiseTerm)()
        for name, node in enabled(config.noise).items()
    }
    if latency := config.randomize.latency:
        noise["randomize_latency"] = Latency(reading="action", least=latency[0], steps=latency[1])

    from rlframe.env.rules import Rules
    from rlframe.env.task import Task

    task = _factory(config.task, "task", Task)()
    _check_facts(task)
    camera = _camera(config, task)
    readings = _readings(config, task, camera)
    for name, term in noise.items():
        _aim(term, f"noise.{name}", task, camera)
    reward = {
        name: _reward_term(node, f"reward.{name}") for name, node in enabled(config.reward).items()
    }
    if not reward:
        raise UserError("The reward has no terms. Choose one with reward=NAME.")
    bins, safety = _bins(config, task), _safety(config, task, readings)
    return Rules(task, readings, noise, reward, bins, safety, config.randomize, camera)


def engine_factory(node: Node, key: str, rules: Rules) -> partial[Engine]:
    """To be called with the number of worlds."""
    from rlframe.env.conditions import changes_physics
    from rlframe.sim.engine import Engine

    options = {name: value for name, value in node.items() if name != "name"}
    factory = _factory(options, key, Engine, supplied=("task", "worlds"))
    engine, task = cast(type[Engine], factory.func), rules.task
    if not engine.runs(task):
        raise UserError(
            f"task={task.name} does not run on {key}={node['name']}. Leave the choice to the task."
        )
    if changes_physics(rules.randomize) and not engine.randomises:
        raise UserError(
            f"{key}={node['name']} keeps its own physics, so of randomize only latency applies. "
            "A robot task takes the rest with engine=cpu."
        )
    if rules.camera and not engine.has_cameras:
        raise UserError(f"{key}={node['name']} has no camera. Choose another observation.")
    return partial(factory, task)


def build_algorithm(config: Config, rules: Rules) -> Algorithm:
    from rlframe.policy.file import describe
    from rlframe.training.algorithm import Algorithm

    factory = _factory(config.algo, "algo", Algorithm)
    try:
        algorithm: Algorithm = factory.func(**instantiate(factory.keywords, _convert_="all"))
        algorithm.check(rules)
        algorithm.actor = algorithm.build_actor(rules, _features(config, rules.task))
    except (HydraException, TypeError, ValueError, RuntimeError) as error:
        reason = " ".join(str(error).split())
        raise UserError(f"algo={config.algo['name']} cannot be built: {reason}") from error
    describe(algorithm.actor)  # refuses now what could not be saved after training
    return algorithm


def build_logger(config: Config) -> Logger:
    logger: Logger = _factory(config.logger, "logger", Logger)()
    return logger


def _factory(node: Node, key: str, base: type, supplied: tuple[str, ...] = ()) -> partial[Any]:
    target = find_target(node, key)
    if not (isinstance(target, type) and issubclass(target, base)):
        raise UserError(f"{key}._target_={node['_target_']} is not a kind of {base.__name__}.")
    if missing := getattr(target, "__abstractmethods__", ()):
        raise UserError(f"{target.__name__} must define {', '.join(sorted(missing))}.")
    return partial(target, **check_arguments(target, node, key, supplied))


def _reward_term(node: Node, key: str) -> RewardTerm:
    from rlframe.env.reward import RewardTerm

    function = find_target(node, key)
    takes = list(inspect.signature(function).parameters) if inspect.isfunction(function) else []
    if takes[:1] != ["state"]:
        raise UserError(f"{key}._target_={node['_target_']} is not a function of `state`.")
    parameters = dict(node)
    weight = validate(parameters.pop("weight", 1.0), float, f"{key}.weight")
    return RewardTerm(
        function, weight, **check_arguments(function, parameters, key, supplied=("state",))
    )


def _features(config: Config, task: Task) -> dict[str, Feature]:
    return enabled({**task.features(), **config.observation.features})


def _check_facts(task: Task) -> None:
    owner = type(task).__name__
    facts = ("hz", "action_size", "sensors", "located")
    if missing := [name for name in facts if not hasattr(task, name)]:
        raise UserError(f"{owner} must state {', '.join(missing)}.")
    if task.located not in task.sensors:
        raise unknown(f"{owner}.located", task.located, task.sensors)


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
    from rlframe.policy.features import signal_sizes

    sizes, listed = _signal_sizes(task), config.observation.readings or list(task.sensors)
    readings = [reading for reading in listed if not (camera and reading == IMAGE)]
    for reading in readings:
        if reading not in task.sensors:
            raise unknown("reading", reading, task.sensors)
    if offered := config.observation.camera:
        sizes[IMAGE] = offered.vision.outputs or task.sensors[task.located]
    signal_sizes(sizes, _features(config, task))
    return readings


def _bins(config: Config, task: Task) -> list[int] | None:
    own = task.native_action.choices if task.native_action else None
    if own and config.action.bins:
        raise UserError(
            f"The actions of task={task.name} are discrete already. Drop action=binned."
        )
    return [config.action.bins] * task.action_size if config.action.bins else own


def _safety(config: Config, task: Task, readings: list[str]) -> Safety | None:
    from rlframe.env.safety import check_safety

    if config.safety == Safety():
        return None
    if task.native_action and task.native_action.discrete:
        raise UserError(f"The actions of task={task.name} are choices, which safety cannot scale.")
    check_safety(config.safety, {name: task.sensors[name] for name in readings}, task.action_size)
    return config.safety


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
