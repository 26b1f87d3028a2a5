"""From command-line overrides to a typed config, through Hydra."""

import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import hydra.version
import yaml
from hydra._internal.hydra import Hydra
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from hydra_plugins.rlframe_sources import NoiseNames, UserFolder
from rlframe.config.explain import explain
from rlframe.config.schema import Config
from rlframe.config.validation import validate
from rlframe.errors import UserError

_NOT_THE_EXPERIMENT = ("hydra", "cluster")

OmegaConf.register_new_resolver("random_tag", lambda: secrets.token_hex(3), replace=True)


def user_folders(config_dirs: Sequence[Path]) -> list[Path]:
    """Those given, then ~/.config/rlframe if it exists, then those of installed plugins."""
    personal = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "rlframe")
    plugins = filter(None, (find_spec(each.module) for each in entry_points(group="rlframe")))
    installed = [Path(place) for spec in plugins for place in spec.submodule_search_locations or ()]
    return [*config_dirs, *[personal] * personal.is_dir(), *installed]


@contextmanager
def hydra_session(config_dirs: Sequence[Path] = ()) -> Iterator[Hydra]:
    """Hydra over our configs, the generated noise names and the user's folders."""
    for source in (NoiseNames, UserFolder):
        Plugins.instance().register(source)  # Hydra's own scan misses editable installs
    search_path = create_config_search_path("pkg://rlframe.conf")
    last = SearchPathQuery(provider="schema")
    for folder in user_folders(config_dirs):
        if not folder.is_dir():
            raise UserError(f"The config folder {folder} does not exist.")
        search_path.prepend("user", f"{UserFolder.scheme()}://{folder.resolve()}", anchor=last)
    search_path.prepend("rlframe", f"{NoiseNames.scheme()}://", anchor=last)
    hydra.version.setbase("1.3")
    try:
        yield Hydra.create_main_hydra2("rlframe", search_path)
    finally:
        GlobalHydra.instance().clear()


@contextmanager
def explained(session: Hydra) -> Iterator[None]:
    """Turns what Hydra raises about overrides into a UserError."""
    try:
        yield
    except (
        HydraException,
        OmegaConfBaseException,
        yaml.YAMLError,
        UnicodeError,
        ValueError,
    ) as error:
        raise explain(error, session) from error


def compose(
    session: Hydra, overrides: Sequence[str], primary: str = "config", multirun: bool = False
) -> DictConfig:
    """The whole config, Hydra's own section included."""
    for listed in re.findall(
        r"\[(.*?)\]", " ".join(word for word in overrides if word.startswith("noise="))
    ):
        if len(re.findall("_(?:uniform|gaussian)_", listed)) > 1:
            raise UserError(
                f"noise=[{listed}] names two offsets, and one would replace the other. Write one name, "
                "as in xy_uniform_0.05, or a noise file with a term for each."
            )
    mode = RunMode.MULTIRUN if multirun else RunMode.RUN
    with explained(session):
        return session.compose_config(primary, list(overrides), mode)


def resolved(composed: DictConfig, sections: list[str]) -> Any:
    try:
        chosen = OmegaConf.masked_copy(composed, sections)
        return OmegaConf.to_container(chosen, resolve=True, throw_on_missing=True)
    except OmegaConfBaseException as error:
        raise UserError(f"{error.full_key}: {str(error).splitlines()[0]}") from error


def typed(composed: DictConfig) -> Config:
    sections = [str(key) for key in composed if key not in _NOT_THE_EXPERIMENT]
    config: Config = validate(resolved(composed, sections), Config, "")
    return config


def repeatable_arguments(overrides: Sequence[str], config_dirs: Sequence[Path]) -> list[str]:
    """What to type to repeat a run: not where it ran, which is also where keys would be."""
    folders = [f"--config-dir={folder}" for folder in config_dirs]
    return folders + [word for word in overrides if section_of(word) not in _NOT_THE_EXPERIMENT]


def section_of(override: str) -> str:
    """The top-level key that an override touches."""
    return re.split("[=./@]", override.lstrip("+~"))[0]


def recompose(session: Hydra, saved: Config, overrides: Sequence[str]) -> Config:
    """A saved config with overrides. Choosing a group, as in `noise=none`, replaces that section."""
    values = asdict(saved)
    # The engine that it has keeps its settings, and task=robosuite's is no option of the group.
    overrides = [word for word in overrides if word != f"engine={saved.engine['name']}"]
    groups = set(session.list_all_config_groups()) & set(values)
    chosen = sorted(groups & {word.partition("=")[0] for word in overrides})
    values |= {group: {} for group in chosen}
    family = {"optional family": saved.task["name"]}
    fresh = [{group: None} for group in chosen]
    values["defaults"] = ["_self_", {"optional sight": "none"}, *fresh, family]
    ConfigStore.instance().store("saved_run", values)
    return typed(compose(session, overrides, "saved_run"))
