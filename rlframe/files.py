"""Files that survive a crash, and locks that do not."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from rlframe.errors import UserError


def write_atomically(path: Path, content: str | bytes) -> None:
    with written_atomically(path) as partial, partial.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def written_atomically(path: Path) -> Iterator[Path]:
    """Gives another name to write to, with the same ending. It takes the place of `path` if all goes well."""
    partial = path.with_name(f".partial.{os.getpid()}.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: object) -> None:
    write_atomically(path, json.dumps(content, indent=2, allow_nan=False) + "\n")


def read_mapping(path: Path) -> dict[str, Any]:
    """A JSON or YAML file that rlframe wrote. Damage is a UserError."""
    try:
        raw = path.read_bytes()
        content = json.loads(raw) if path.suffix == ".json" else yaml.load(raw, yaml.CSafeLoader)
    except FileNotFoundError:
        raise UserError(f"{path.parent} is incomplete: it has no {path.name}.") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise UserError(f"{path} is damaged: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise UserError(f"{path} is damaged: it holds no keys.")
    return content


def is_locked(path: Path) -> bool:
    """Whether a living process holds this lock file."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def lock(path: Path) -> BinaryIO | None:
    """Holds a lock until the file is closed or the process dies. None if another process has it."""
    file = path.open("ab")
    for _ in range(20):  # is_locked holds it for an instant
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.05)
        else:
            return file
    file.close()
    return None
