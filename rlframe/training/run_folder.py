"""The run folder: everything that a run leaves behind, and all that later commands need."""

from __future__ import annotations

import platform
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import yaml

from rlframe.config.schema import Config
from rlframe.config.validation import validate
from rlframe.errors import UserError
from rlframe.files import is_locked, lock, read_mapping, write_atomically, write_json
from rlframe.training.code import Code

FORMAT = 3
# The targets that a config of an earlier format may name, and where they are now.
_MOVED = {"rlframe.tasks.noisy_lift.rewards.success": "rlframe.env.reward.success"}


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest, self._config = path / "run.json", path / "config.yaml"
        self._result, self._lock = path / "result.json", path / ".lock"
        self.policy = path / "policy.safetensors"
        self.metrics, self.episodes = path / "metrics.csv", path / "episodes.csv"
        self.robustness = path / "robustness.json"
        self.checkpoints = path / "checkpoints"
        self.job, self.log = path / "job.json", path / "log.txt"
        self.traceback = path / "traceback.txt"
        self.videos = {outcome: path / f"{outcome}.mp4" for outcome in ("success", "failure")}
        self.epilogue = path / "epilogue.txt"
        scores = (self.episodes, self.robustness, self.epilogue, *self.videos.values())
        self._outcome = (self._config, self._result, self.policy, *scores)
        self._contents = (self._manifest, *self._outcome, self.metrics, self.checkpoints)

    def holds_run(self) -> bool:
        return self._manifest.exists()

    def refuse_if_taken(self) -> None:
        if found := [file.name for file in self._contents if file.exists()]:
            raise UserError(
                f"{self.path} already holds a run ({found[0]}), and a run is never overwritten. "
                "Choose another folder, or carry that run on with the resume command."
            )

    def refuse_to_replace(self, file: Path) -> None:
        if self.holds_run() and file in self._contents:
            raise UserError(
                f"{file} belongs to a run and is never overwritten. Choose another name."
            )

    def create(self, config: Config, arguments: Sequence[str], code: Code) -> None:
        """`arguments` are those of the command that would repeat this run."""
        self.refuse_if_taken()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._manifest.touch(exist_ok=False)  # of two racing processes, one fails here
        except OSError as error:
            self.refuse_if_taken()
            raise UserError(f"Cannot create the folder {self.path}: {error.strerror}.") from error
        identity = {"format": FORMAT, "id": secrets.token_hex(6), "arguments": list(arguments)}
        write_json(self._manifest, identity | {"trained_on_to": [], "versions": []})
        self._write_config(config)
        self.record_versions(code)
        self.mark("queued")

    def record_versions(self, code: Code) -> None:
        """Adds the code and packages that are about to work on this run, if they are new to it."""
        manifest = self.manifest()
        versions = {
            "code": code.identity,
            "project_commit": code.project_commit,
            "python": platform.python_version(),
            "packages": _packages(),
        }
        if manifest["versions"][-1:] != [versions]:
            manifest["versions"].append(versions)
            if code.diff:
                write_atomically(self.path / f"code-{len(manifest['versions'])}.diff", code.diff)
            write_json(self._manifest, manifest)

    def train_on(self, steps: int) -> None:
        """Raises the run's length. A finished policy and its scores are kept under earlier/."""
        config, manifest, result = self.config(), self.manifest(), self.result()
        if result["status"] == "finished":
            earlier = self.path / "earlier" / str(result["env_steps"])
            earlier.mkdir(parents=True, exist_ok=True)
            for file in filter(Path.exists, self._outcome):
                if not (earlier / file.name).exists():
                    write_atomically(earlier / file.name, file.read_bytes())
        self.mark("queued")
        self.robustness.unlink(missing_ok=True)
        self._write_config(replace(config, steps=steps))
        write_json(
            self._manifest, manifest | {"trained_on_to": [*manifest["trained_on_to"], steps]}
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes this process the run's only writer."""
        held = lock(self._lock)
        if held is None:
            raise UserError(f"Another process is working on {self.path}.")
        with held:
            yield

    def needs_gpu(self) -> bool:
        return self.config().engine.get("device") == "cuda"

    def in_use(self) -> bool:
        return is_locked(self._lock)

    def manifest(self) -> dict[str, Any]:
        if not self.path.is_dir():
            raise UserError(f"There is no run folder at {self.path}.")
        manifest = read_mapping(self._manifest)
        if isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
            raise UserError(f"{self.path} was written by a newer rlframe. Upgrade to open it.")
        return _with_keys(manifest, self._manifest, "format id arguments trained_on_to versions")

    def config(self) -> Config:
        self.manifest()
        values = read_mapping(self._config)
        try:
            config: Config = validate(values, Config, "")
        except UserError as error:
            raise UserError(f"{self._config} is damaged: {error}") from None
        for term in filter(None, [*config.reward.values(), *config.training.reward.values()]):
            if term.get("_target_") in _MOVED:
                term["_target_"] = _MOVED[term["_target_"]]
        return config

    def result(self) -> dict[str, Any]:
        return _with_keys(read_mapping(self._result), self._result, "status env_steps evaluation")

    def mark(self, status: str, **details: Any) -> dict[str, Any]:
        """Writes result.json, and returns it."""
        config = self.config()
        result = {"task": config.task["name"], "algo": config.algo["name"], "seed": config.seed}
        result |= {"status": status, "env_steps": 0, "train_seconds": 0.0, "evaluation": None}
        if self._result.exists():
            result["env_steps"] = self.result()["env_steps"]
        write_json(self._result, result | details)
        return result | details

    def _write_config(self, config: Config) -> None:
        write_atomically(self._config, as_yaml(config))


def as_yaml(config: Config) -> str:
    return yaml.safe_dump(asdict(config), sort_keys=False, allow_unicode=True)


def find_runs(paths: Iterable[Path]) -> list[RunFolder]:
    """The runs at or under these paths, each once."""
    runs: dict[Path, RunFolder] = {}
    for path in paths:
        if not path.is_dir():
            raise UserError(f"There is no run or sweep folder at {path}.")
        found = (
            [path]
            if RunFolder(path).holds_run()
            else [file.parent for file in path.rglob("run.json")]
        )
        if not found:
            raise UserError(f"{path} holds no runs: there is no run.json in or under it.")
        for folder in sorted(
            found, key=lambda folder: (folder.parent, len(folder.name), folder.name)
        ):
            runs.setdefault(folder.resolve(), RunFolder(folder))
    return list(runs.values())


def _with_keys(content: dict[str, Any], file: Path, keys: str) -> dict[str, Any]:
    if missing := [key for key in keys.split() if key not in content]:
        raise UserError(f"{file} is damaged: it has no '{missing[0]}'.")
    return content


@cache
def _packages() -> dict[str, str]:
    return dict(sorted((package.name, package.version) for package in distributions()))
