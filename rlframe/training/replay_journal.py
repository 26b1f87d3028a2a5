"""Checkpoints a replay buffer by writing only the rows added since the last time."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from tensordict import TensorDict
from torchrl.data import ReplayBuffer

from rlframe.files import write_atomically


class ReplayJournal:
    """For a round-robin buffer of TensorDicts whose rows are not edited once stored.

    Rows are numbered in order of arrival. A segment file holds a range of them, and a checkpoint
    holds only the list of segments that make up the buffer.
    """

    def __init__(self, buffer: ReplayBuffer, folder: Path, keep: int) -> None:
        self._buffer, self._folder, self._keep = buffer, folder, keep
        self._segments: list[list[int]] = []  # [first, end)
        self._oldest_needed: list[int] = []  # by each checkpoint that is kept

    def state_dict(self) -> dict[str, Any]:
        storage, end = self._buffer.storage, int(self._buffer.write_count)
        oldest = end - len(storage)
        first = max(oldest, self._segments[-1][1] if self._segments else 0)
        if first < end:
            rows = storage.get(self._places(first, end))
            content = io.BytesIO()
            torch.save(dict(rows.items(True, True)), content)
            self._folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file(first, end), content.getvalue())
            self._segments.append([first, end])
        self._segments = [segment for segment in self._segments if segment[1] > oldest]
        self._oldest_needed = [*self._oldest_needed, oldest][-self._keep - 1 :]
        return {
            "segments": self._segments,
            "oldest_needed": self._oldest_needed,
            "writer": self._buffer.writer.state_dict(),
            "sampler": self._buffer.sampler.state_dict(),
        }

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self._segments, self._oldest_needed = saved["segments"], saved["oldest_needed"]
        storage = self._buffer.storage
        for first, end in self._segments:
            rows = TensorDict(torch.load(self._file(first, end), weights_only=True), [end - first])
            storage.set(self._places(first, end), rows)
        self._buffer.writer.load_state_dict(saved["writer"])
        self._buffer.sampler.load_state_dict(saved["sampler"])

    def prune(self) -> None:
        """Call once a checkpoint is safely written. Deletes segments that no kept one needs."""
        for file in self._folder.glob("[0-9]*.pt"):
            first, end = map(int, file.stem.split("-"))
            abandoned = first >= self._oldest_needed[-1] and [first, end] not in self._segments
            if end <= self._oldest_needed[0] or abandoned:
                file.unlink()

    def _places(self, first: int, end: int) -> torch.Tensor:
        size: int = self._buffer.storage.max_size
        return torch.arange(first, end, device="cpu") % size

    def _file(self, first: int, end: int) -> Path:
        return self._folder / f"{first}-{end}.pt"
