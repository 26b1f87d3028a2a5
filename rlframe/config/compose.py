"""From command-line overrides to a typed config, through Hydra."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import hydra
import hydra.version
import yaml
from hydra._internal.hydra import Hydra
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from hydra_plugins.rlframe_sources import NoiseNames, UserFolder
from rlframe.config.explain import explain
from rlframe.config.schema import Config
from rlframe.config.validation import validate
from rlframe.errors import UserError

OmegaConf.register_new_resolver("random_tag", lambda: secrets.token_hex(2), replace=True)


@contextmanager
def hydra_session(config_dirs: Sequence[Path] = ()) -> Iterator[Hydra]:
    """Hydra over our configs, the generated noise names and the user's folders."""
    for source in (NoiseNames, UserFolder):
        Plugins.instance().register(source)  # Hydra's own scan misses editable installs
    search_path = create_config_search_path("pkg://rlframe.conf")
    last = SearchPathQuery(provider="schema")
    for folder in config_dirs:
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
def explained(session: Hydra, overrides: Sequence[str], primary: str = "config") -> Iterator[None]:
    """Turns what Hydra raises about these overrides into a UserError."""
    try:
        yield
    except (
        HydraException,
        OmegaConfBaseException,
        yaml.YAMLError,
        UnicodeError,
        ValueError,
    ) as error:
        raise explain(error, session, overrides, primary) from error


def compose(session: Hydra, overrides: Sequence[str], primary: str = "config") -> DictConfig:
    """The whole config, Hydra's own section included."""
    with explained(session, overrides, primary):
        return hydra.compose(primary, list(overrides), return_hydra_config=True)


def typed(composed: DictConfig) -> Config:
    try:
        values: Any = OmegaConf.to_container(
            OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"]),
            resolve=True,
            throw_on_missing=True,
        )
    except OmegaConfBaseException as error:
        raise UserError(f"{error.full_key}: {str(error).splitlines()[0]}") from error
    config: Config = validate(values, Config, "")
    return config


def recompose(session: Hydra, saved: Config, overrides: Sequence[str]) -> Config:
    """A saved config with overrides. Choosing a group, as in `noise=none`, replaces that section."""
    values = asdict(saved)
    groups = set(session.list_all_config_groups()) & set(values)
    adapted = []
    for override in overrides:
        key = re.split("[=@]", override)[0]
        if key in groups:
            values[key] = {}
        adapted.append(f"+{override}" if key in groups else override)
    ConfigStore.instance().store("saved_run", values)
    return typed(compose(session, adapted, "saved_run"))
