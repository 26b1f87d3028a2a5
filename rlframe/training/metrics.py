"""metrics.csv: one row an update."""

import csv
import math
from collections.abc import Mapping
from pathlib import Path

from torch import Tensor

Row = dict[str, float]


def episode_means(episodes: Mapping[str, Tensor], prefix: str) -> Row:
    """NaN where no episode has ended."""
    kept = ("success", "return", "steps", "figure/", "reward/")
    return {
        f"{prefix}/{name.removeprefix('figure/')}": float(column.double().nanmean())
        for name, column in episodes.items()
        if name.startswith(kept)
    }


class MetricsFile:
    """The first row fixes the columns. NaN is written as an empty cell."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.touch()

    def write(self, row: Row) -> None:
        with self._path.open("a", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            if file.tell() == 0:
                writer.writerow(row)
            writer.writerow(map(cell, row.values()))

    def state_dict(self) -> dict[str, int]:
        return {"bytes": self._path.stat().st_size}

    def load_state_dict(self, saved: Mapping[str, int]) -> None:
        """Drops the rows written after the checkpoint: they will be written again."""
        with self._path.open("r+b") as file:
            file.truncate(min(saved["bytes"], self._path.stat().st_size))


def cell(value: float) -> str:
    if isinstance(value, int):
        return str(int(value))
    return "" if math.isnan(value) else f"{value:.6g}"
