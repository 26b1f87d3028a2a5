"""The code that a run depends on: rlframe and the user's own. It is recorded, and copied for queued jobs."""

import hashlib
import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from rlframe.config.schema import Config, enabled

_OWN_PARTS = ("rlframe", "rlframe.tasks", "rlframe.algos")
_NOT_CODE = ("__pycache__", "outputs", "cluster")  # cluster profiles often hold keys
_NEIGHBOURS = ("*.py", "*.xml", "*.stl", "*.obj")
_MAX_FILE_BYTES = 50_000_000


class Code:
    """Take it after the configs are checked, which imports the user's modules."""

    def __init__(self, configs: Iterable[Config]) -> None:
        own = {Path(*name.split(".")): Path(import_module(name).__path__[0]) for name in _OWN_PARTS}
        users = _user_modules({name for config in configs for name in _named_packages(config)})
        packages = {"rlframe": own} | {
            name: {Path(path.name): path} for name, path in users.items()
        }
        self._files: dict[Path, bytes] = {}
        self.identity: dict[str, dict[str, Any]] = {}
        self.diff = b""
        for name, places in packages.items():
            files = {relative: file.read_bytes() for relative, file in _files_in(places)}
            commit, diff = _git_state(list(places.values()))
            self.identity[name] = {
                "fingerprint": _fingerprint(files),
                "commit": commit,
                "modified": bool(diff),
            }
            self.diff += diff
            self._files |= files
        if self.identity["rlframe"]["commit"] is None:
            self.identity["rlframe"]["commit"] = _installed_commit()
        self.project_commit = _head(Path.cwd())  # of the repository in which the command was typed
        for folder in {path.parent for path in users.values() if path.is_file()} - set(
            _installed()
        ):
            self._add_mentioned_neighbours(folder)

    def snapshot(self, parent: Path) -> Path:
        """Writes the code, as it was read, to an importable folder under `parent`."""
        folder = parent / _fingerprint(self._files)
        if not folder.exists():
            partial = parent / f".partial-{os.getpid()}"
            for relative, content in self._files.items():
                (partial / relative).parent.mkdir(parents=True, exist_ok=True)
                (partial / relative).write_bytes(content)
            partial.rename(folder)
        return folder

    def _add_mentioned_neighbours(self, folder: Path) -> None:
        """A lone module may import another only when it runs, or open a model that lies beside it."""
        neighbours = {Path(file.name) for pattern in _NEIGHBOURS for file in folder.glob(pattern)}
        unread = neighbours & set(self._files)
        while unread:
            words = set(re.findall(r"[\w-]+", self._files[unread.pop()].decode(errors="ignore")))
            for name in [name for name in neighbours - set(self._files) if name.stem in words]:
                self._files[name] = (folder / name).read_bytes()
                unread.add(name)


def _named_packages(config: Config) -> set[str]:
    nodes = [
        config.task,
        config.algo,
        *enabled(config.noise).values(),
        *enabled(config.reward).values(),
    ]
    return {node["_target_"].split(".")[0] for node in nodes}


def _installed() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [Path(folder).resolve() for folder in folders]


def _user_modules(named: set[str]) -> dict[str, Path]:
    """Top-level modules and packages that a config names, or that are imported and not installed."""
    installed = tuple(f"{folder}{os.sep}" for folder in _installed())
    found = {}
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__dict__", {}).get("__spec__")
        if "." in name or name in ("__main__", "rlframe", "hydra_plugins") or spec is None:
            continue
        places = list(spec.submodule_search_locations or [spec.origin] * spec.has_location)
        if places and Path(places[0]).exists():
            path = Path(places[0]).resolve()
            if name in named or not str(path).startswith(installed):
                found[name] = path
    return dict(sorted(found.items()))


def _files_in(places: dict[Path, Path]) -> Iterator[tuple[Path, Path]]:
    for destination, source in places.items():
        if source.is_file():
            yield destination, source
        for folder, subfolders, names in os.walk(source):
            subfolders[:] = [
                name for name in subfolders if name[0] != "." and name not in _NOT_CODE
            ]
            for file in (Path(folder, name) for name in names if name[0] != "."):
                if file.is_file() and file.stat().st_size <= _MAX_FILE_BYTES:
                    yield destination / file.relative_to(source), file


def _fingerprint(files: dict[Path, bytes]) -> str:
    digest = hashlib.sha256()
    for relative in sorted(files):
        if relative.parts[:2] != ("rlframe", "conf"):  # inside the package only when installed
            digest.update(os.fsencode(relative) + b"\0" + files[relative])
    return digest.hexdigest()[:12]


def _git_state(paths: list[Path]) -> tuple[str | None, bytes]:
    """The commit, and the uncommitted changes to these paths. YAML is left out: it may hold keys."""
    folder = paths[0].parent
    if not _git(folder, "ls-files", "--", *paths):
        return None, b""
    return _head(folder), _git(folder, "diff", "HEAD", "--", *paths, ":!*.yaml", ":!*.yml")


def _head(folder: Path) -> str | None:
    return _git(folder, "rev-parse", "--verify", "--quiet", "HEAD").decode().strip() or None


def _git(folder: Path, *arguments: str | Path) -> bytes:
    if not shutil.which("git"):
        return b""
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True).stdout


def _installed_commit() -> str | None:
    """pip records it when it installs from a git URL."""
    origins = (package.read_text("direct_url.json") for package in distributions(name="rlframe"))
    commit: str | None = (
        json.loads(next(origins, None) or "{}").get("vcs_info", {}).get("commit_id")
    )
    return commit
