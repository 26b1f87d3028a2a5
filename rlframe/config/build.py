"""From a config to the objects that it names. Building them is also how a config is checked."""

from __future__ import annotations

import inspect
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from hydra.errors import HydraException
from hydra.utils import instantiate
from omegaconf import OmegaConf

from rlframe.config import fit
from rlframe.config.schema import Config, Node, Randomize, enabled
from rlframe.config.validation import check_arguments, find_target, validate
from rlframe.env.noise import Latency, NoiseTerm
from rlframe.errors import UserError
from rlframe.loggers.logger import Logger

# Modules that import torch are imported where they are needed: most mistakes are found before.
if TYPE_CHECKING:
    from rlframe.env.reward import RewardTerm
    from rlframe.env.rules import Rules
    from rlframe.sim.engine import Engine
    from rlframe.training.algorithm import Algorithm


def while_training(config: Config) -> Config:
    """The config with its `training` section applied."""
    values = asdict(config)
    tuned = values["training"].pop("default_randomize")
    values["randomize"] |= tuned | enabled(values["randomize"])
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


def build_noise(config: Config) -> dict[str, NoiseTerm]:
    noise = {
        name: _factory(node, f"noise.{name}", NoiseTerm)()
        for name, node in enabled(config.noise).items()
    }
    if latency := config.randomize.latency:
        noise["randomize_latency"] = Latency(reading="action", least=latency[0], steps=latency[1])
    return noise


def build_rules(config: Config) -> Rules:
    from rlframe.env.rules import Rules
    from rlframe.env.task import Task

    task = _factory(config.task, "task", Task)()
    fit.check_facts(task)
    noise = build_noise(config)
    fitted = fit.fitted(config, task, noise)
    reward = {
        name: _reward_term(node, f"reward.{name}") for name, node in enabled(config.reward).items()
    }
    if not reward:
        raise UserError("The reward has no terms. Choose one with reward=NAME.")
    return Rules(task, noise=noise, reward=reward, randomize=config.randomize, **fitted)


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
        algorithm.actor = algorithm.build_actor(rules, fit.features_of(config, rules.task))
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
