"""`python -m rlframe list [GROUP...]`: every choice, described by its file's first comment."""

import re
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from hydra_plugins.rlframe_sources import NOISE_PATTERN
from rlframe.commands.arguments import Arguments
from rlframe.config.compose import user_folders
from rlframe.errors import unknown

_INTERNAL = ("tuned", "hydra", "__pycache__")


def main(arguments: Arguments) -> None:
    groups: dict[str, dict[str, str]] = {"task": {}, "algo": {}}
    groups["noise"] = {NOISE_PATTERN: "An offset held for the episode, as in y_uniform_0.05."}
    roots: list[Traversable] = [
        files("rlframe.conf"),
        *filter(Path.is_dir, user_folders(arguments.config_dirs)),
    ]
    for group in sorted(
        (entry for root in roots for entry in root.iterdir()), key=lambda entry: entry.name
    ):
        if group.is_dir() and group.name not in _INTERNAL:
            for file in sorted(group.iterdir(), key=lambda file: file.name):
                if file.name.endswith(".yaml"):
                    options = groups.setdefault(group.name, {})
                    options.setdefault(file.name.removesuffix(".yaml"), _first_comment(file))
    for name in arguments.words or groups:
        if name not in groups:
            raise unknown("group", name, groups)
        print(f"{name}=")
        for option, description in groups[name].items():
            print(f"  {option:<16} {description}".rstrip())


def _first_comment(file: Traversable) -> str:
    comment = re.search(
        r"^# (?!@)(.*)", file.read_bytes().decode("utf-8-sig", "replace"), re.MULTILINE
    )
    return comment[1].strip() if comment else ""
