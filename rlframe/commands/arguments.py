"""The command line, before any command reads it."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from rlframe.errors import UserError, unknown


@dataclass
class Arguments:
    words: list[str]  # paths and key=value overrides, in order
    config_dirs: list[Path]
    multirun: bool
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

    def take_path(self, usage: str) -> Path:
        """Removes the first word, which is a folder."""
        if not self.words:
            raise UserError(f"Name the folder: python -m rlframe {usage}")
        return Path(self.words.pop(0)).expanduser()

    def take_paths(self, usage: str) -> list[Path]:
        """Removes the words that are folders. A folder's name may itself hold an equals sign."""
        paths = [word for word in self.words if "=" not in word or Path(word).is_dir()]
        self.words = [word for word in self.words if word not in paths]
        if not paths:
            raise UserError(f"Name the folder: python -m rlframe {usage}")
        return [Path(word).expanduser() for word in paths]

    def take_output(self) -> Path | None:
        """Removes `out=FILE`, and makes sure that the file can be written without harming a run."""
        from rlframe.training.run_folder import RunFolder

        if (name := self.take("out")) is None:
            return None
        out = Path(name).expanduser()
        if out.is_dir():
            raise UserError(f"out={name} is a folder. Name a file.")
        RunFolder(out.parent).refuse_to_replace(out)
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot write out={name}: {error.strerror}.") from error
        return out

    def refuse_the_rest(
        self, command: str, own_keys: Sequence[str], sections: Sequence[str] = ()
    ) -> None:
        """Refuses every word left, except overrides of these config sections."""
        from rlframe.config.compose import section_of

        for word in self.words:
            if section_of(word) not in sections:
                raise unknown(f"key for {command}:", section_of(word), [*own_keys, *sections])


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See python -m rlframe --help.")


def parse(argv: Sequence[str]) -> Arguments:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument(
        "--config-dir", "-cd", dest="config_dirs", type=Path, action="append", default=[]
    )
    parser.add_argument("--multirun", "-m", action="store_true")
    parser.add_argument("--clusters")
    parser.add_argument("--cfg", dest="show_config", action="store_true")
    parser.add_argument("--help", "-h", action="store_true")
    # Hydra's users type `--cfg job`.
    kept = [
        word
        for before, word in zip(["", *argv], argv, strict=False)
        if (before, word) != ("--cfg", "job")
    ]
    parsed = vars(parser.parse_intermixed_args(kept))
    if clusters := parsed.pop("clusters"):
        parsed["words"] += ["cluster.launcher=slurm", f"cluster.clusters=[{clusters}]"]
    return Arguments(**parsed)


def prepare_process(config_dirs: Sequence[Path]) -> None:
    """Before any command: the user's modules become importable, and MuJoCo needs no GL library."""
    os.environ.setdefault("MUJOCO_GL", "disable")  # TorchRL imports mujoco
    sys.path += [path for each in config_dirs if (path := str(each.resolve())) not in sys.path]
