"""Everything that is checked before a run folder is made."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rlframe.config.build import (
    build_algorithm,
    build_logger,
    build_rules,
    engine_factory,
    on_referee,
    while_training,
)
from rlframe.config.schema import Config, enabled
from rlframe.config.skim import skim
from rlframe.config.validation import find_target

# Modules that import torch are imported where they are needed: most mistakes are found before.
if TYPE_CHECKING:
    from rlframe.env.rules import Rules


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
