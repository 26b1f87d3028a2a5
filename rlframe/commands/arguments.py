"""The command line, before any command reads it."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from rlframe.errors import UserError


@dataclass
class Arguments:
    words: list[str]  # paths and key=value overrides, in order
    config_dirs: list[Path]
    show_config: bool
    help: bool

    def take(self, key: str) -> str | None:
        """Removes `key=value` from the words. The value is taken as typed, so any path works."""
        values = [word.partition("=")[2] for word in self.words if word.startswith(f"{key}=")]
        self.words = [word for word in self.words if not word.startswith(f"{key}=")]
        if not values:
            return None
        value = values[-1]
        quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        return value[1:-1] if quoted else value


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See python -m rlframe --help.")


def parse(argv: Sequence[str]) -> Arguments:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument(
        "--config-dir", "-cd", dest="config_dirs", type=Path, action="append", default=[]
    )
    parser.add_argument("--cfg", dest="show_config", action="store_true")
    parser.add_argument("--help", "-h", action="store_true")
    # Hydra's users type `--cfg job`.
    kept = [
        word
        for before, word in zip(["", *argv], argv, strict=False)
        if (before, word) != ("--cfg", "job")
    ]
    return Arguments(**vars(parser.parse_intermixed_args(kept)))
