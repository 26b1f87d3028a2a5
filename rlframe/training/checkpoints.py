"""A run's checkpoints: atomic, few, and never executable."""

import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torchrl.checkpoint import (
    Checkpoint,
    CheckpointError,
    CheckpointRotation,
    StateDictCheckpointAdapter,
)
from torchrl.data import ReplayBuffer

from rlframe.errors import UserError
from rlframe.training.replay_journal import ReplayJournal
from rlframe.training.run_folder import FORMAT


class Checkpoints:
    """`parts` are plain dicts, replay buffers, or have `state_dict` and `load_state_dict`."""

    def __init__(self, folder: Path, keep: int, parts: Mapping[str, Any]) -> None:
        self._folder = folder
        self._rotation = CheckpointRotation(folder, keep_last=keep)
        self._checkpoint = Checkpoint(format="archive")
        self._journals = []
        # TorchRL's default payload is memory-mapped, and dies of SIGBUS on a full disk.
        plain_writes = StateDictCheckpointAdapter("torch")
        for name, part in parts.items():
            if isinstance(part, ReplayBuffer):
                part = ReplayJournal(part, folder / name, keep)
                self._journals.append(part)
            self._checkpoint.register(
                name, part, adapter=None if isinstance(part, dict) else plain_writes
            )

    def latest(self) -> Path | None:
        latest: Path | None = self._rotation.latest()
        return latest

    def save(self, step: int) -> None:
        try:
            self._rotation.save(self._checkpoint, step=step, metadata={"format": FORMAT})
        except (OSError, RuntimeError) as error:  # torch.save reports a full disk as RuntimeError
            free = shutil.disk_usage(self._folder.parent).free
            raise UserError(
                f"Cannot write a checkpoint in {self._folder}, where {free / 1e6:,.0f} MB are free: "
                f"{error}. Make room, then use the resume command."
            ) from error
        for journal in self._journals:
            journal.prune()

    def restore(self) -> bool:
        """Loads the newest whole checkpoint. False if there is none yet."""
        for leftover in self._folder.glob(".checkpoint-*"):  # of a writer that was killed
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        files = sorted(
            self._folder.glob("checkpoint-*"), key=lambda file: (len(file.name), file.name)
        )
        whole = [file for file in files if _is_whole(file)]
        if files and not whole:
            raise UserError(f"Every checkpoint in {self._folder} is damaged.")
        for file in set(files) - set(whole):
            print(f"{file} is damaged; using an earlier checkpoint.")
            file.rename(file.with_name(f"damaged-{file.name}"))
        if whole:
            self._checkpoint.load(whole[-1])
        return bool(whole)


def _is_whole(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.testzip() is None and bool(Checkpoint.manifest(file))
    except (zipfile.BadZipFile, CheckpointError, OSError):
        return False
