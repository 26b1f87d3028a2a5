"""Which runs are seeds of one experiment."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from rlframe.config.schema import Config


def settings_of(config: Config) -> dict[str, Any]:
    """The config without the seed, and without what cannot change a result."""
    settings = asdict(config)
    for key in ("seed", "logger", "checkpoints"):
        del settings[key]
    settings["engine"] = config.engine["name"]
    settings["evaluation"] = (config.evaluation.referee or config.engine)["name"]
    return settings


def experiment_id(config: Config, manifest: Mapping[str, Any]) -> str:
    # Noise terms apply in order, so their order is part of the experiment. A run that trained on
    # followed another learning-rate schedule than one that went straight to its length.
    identity = [flatten(settings_of(config)), list(config.noise), manifest["trained_on_to"]]
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:8]


def flatten(tree: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Dotted keys. Nulls are left out, and 1 equals 1.0."""
    flat: dict[str, Any] = {}
    for key, value in tree.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        elif value is not None:
            whole = isinstance(value, float) and value.is_integer()
            flat[f"{prefix}{key}"] = int(value) if whole else value
    return flat
