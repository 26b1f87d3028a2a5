"""Rewords Hydra's errors: the cause, and the nearest valid name."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from hydra._internal.hydra import Hydra
from hydra.errors import MissingConfigException, OverrideParseException
from omegaconf import OmegaConf

from hydra_plugins.rlframe_sources import NOISE_PATTERN, nearest_noise_name
from rlframe.errors import UserError, unknown


def explain(error: Exception, session: Hydra) -> UserError:
    message = str(error).strip() or str(error.__cause__)
    if isinstance(error, OverrideParseException):
        return UserError(
            f"Cannot read '{error.override}'. Write key=value, and put a value with "
            "unusual characters in quotes that the shell passes on: \"key='value'\"."
        )
    if isinstance(error, MissingConfigException) and "/" in (error.missing_cfg_file or ""):
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        return _unknown_option(group, name, error.options or [])
    if refused := re.match(r"Could not override '([^']+)'", message):
        return unknown("key", refused[1], _valid_keys(session, error.__cause__))
    if ambiguous := re.match(r"Ambiguous value for argument '(.+)'", message):
        return UserError(
            f"'{ambiguous[1]}' gives several values. Add -m to run each, or write a list in []."
        )
    return UserError(re.split(r"\n\s*(?:full_key:|Config search path:)", message)[0].strip())


def _unknown_option(group: str, name: str, options: Sequence[str]) -> UserError:
    if (group, name) == ("hydra/sweeper", "optuna"):
        return UserError("A search needs the Optuna sweeper. Run: pip install hydra-optuna-sweeper")
    if "/" in group and not group.startswith("hydra"):
        return UserError(
            f"task={name} has no {group.replace('/', '=')}. Leave the choice to the task."
        )
    if group != "noise":
        return unknown(group, name, options)
    if re.search(r"_-[\d.]", name):
        return UserError(
            f"noise={name} has a negative size. The size is a magnitude: 0.05 means ±0.05 m."
        )
    error = unknown(group, name, {*options, *nearest_noise_name(name)})
    return UserError(f"{error} Any name of the form {NOISE_PATTERN} also works.")


def _valid_keys(session: Hydra, cause: BaseException | None) -> set[str]:
    """The groups, and the keys of the config that refused the override."""
    keys = {group for group in session.list_all_config_groups() if not group.startswith("hydra")}
    if (node := getattr(cause, "parent_node", None)) is not None:
        keys.update(_dotted_keys(OmegaConf.to_container(node._get_root())))
    return keys


def _dotted_keys(node: Any, prefix: str = "") -> Iterator[str]:
    for key, value in node.items() if isinstance(node, dict) else ():
        yield f"{prefix}{key}"
        yield from _dotted_keys(value, f"{prefix}{key}.")
