"""The run folder: everything that a run leaves behind, and all that later commands need."""

from __future__ import annotations

import json
import platform
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import yaml

from rlframe.config.schema import Config
from rlframe.config.validation import validate
from rlframe.errors import UserError
from rlframe.files import write_atomically

FORMAT = 1
POLICY_FILE = "policy.safetensors"
_MANIFEST, _CONFIG, _RESULT = "run.json", "config.yaml", "result.json"
_METRICS, _EPISODES, _CHECKPOINTS = "metrics.csv", "episodes.csv", "checkpoints"
_CONTENTS = (_MANIFEST, _CONFIG, _RESULT, _METRICS, _EPISODES, _CHECKPOINTS, POLICY_FILE)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def policy(self) -> Path:
        return self.path / POLICY_FILE

    @property
    def metrics(self) -> Path:
        return self.path / _METRICS

    @property
    def episodes(self) -> Path:
        return self.path / _EPISODES

    @property
    def checkpoints(self) -> Path:
        return self.path / _CHECKPOINTS

    def refuse_if_taken(self) -> None:
        if found := [name for name in _CONTENTS if (self.path / name).exists()]:
            raise UserError(
                f"{self.path} already holds a run ({found[0]}), and a run is never overwritten. "
                "Choose another folder with hydra.run.dir=DIR."
            )

    def refuse_to_replace(self, name: str) -> None:
        if name in _CONTENTS and (self.path / _MANIFEST).exists():
            raise UserError(
                f"{self.path / name} belongs to a run, and is never overwritten. Choose another name."
            )

    def create(self, config: Config, overrides: Sequence[str]) -> None:
        self.refuse_if_taken()
        manifest = {
            "format": FORMAT,
            "overrides": list(overrides),
            "python": platform.python_version(),
            "packages": dict(
                sorted((package.name, package.version) for package in distributions())
            ),
        }
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / _MANIFEST).touch(exist_ok=False)  # of two racing processes, one fails here
        except OSError as error:
            self.refuse_if_taken()
            raise UserError(
                f"Cannot create the run folder {self.path}: {error.strerror}."
            ) from error
        write_atomically(self.path / _MANIFEST, json.dumps(manifest, indent=2) + "\n")
        write_atomically(
            self.path / _CONFIG, yaml.safe_dump(asdict(config), sort_keys=False, allow_unicode=True)
        )

    def manifest(self) -> dict[str, Any]:
        if not self.path.is_dir():
            raise UserError(f"There is no run folder at {self.path}.")
        manifest = self._read(_MANIFEST)
        if not isinstance(manifest.get("format"), int):
            raise UserError(f"{self.path / _MANIFEST} is damaged: it has no format version.")
        if manifest["format"] > FORMAT:
            raise UserError(f"{self.path} was written by a newer rlframe. Upgrade to open it.")
        return manifest

    def config(self) -> Config:
        self.manifest()
        values = self._read(_CONFIG)
        try:
            config: Config = validate(values, Config, "")
        except UserError as error:
            raise UserError(f"{self.path / _CONFIG} is damaged: {error}") from None
        return config

    def result(self) -> dict[str, Any]:
        return self._read(_RESULT)

    def write_result(self, result: dict[str, Any]) -> None:
        write_atomically(self.path / _RESULT, json.dumps(result, indent=2, allow_nan=False) + "\n")

    def _read(self, name: str) -> dict[str, Any]:
        file = self.path / name
        try:
            content = (json.loads if name.endswith(".json") else yaml.safe_load)(file.read_bytes())
        except FileNotFoundError:
            raise UserError(f"{self.path} is not a whole run folder: it has no {name}.") from None
        except (OSError, ValueError, yaml.YAMLError) as error:
            raise UserError(f"{file} is damaged: {' '.join(str(error).split())}") from None
        if not isinstance(content, dict):
            raise UserError(f"{file} is damaged: it holds no keys.")
        return content
