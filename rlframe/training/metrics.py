"""metrics.csv: one row an update."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rlframe.errors import UserError

if TYPE_CHECKING:
    from pandas import DataFrame
    from torch import Tensor

Row = dict[str, float]


def scores(episodes: Mapping[str, Tensor]) -> Row:
    """The mean return, and success if the task has it. NaN where no episode has ended."""
    names = [name for name in ("success", "return") if name in episodes]
    return {name: float(episodes[name].double().mean()) for name in names}


def episode_means(episodes: Mapping[str, Tensor]) -> Row:
    """NaN where no episode has ended."""
    kept = ("success", "return", "steps", "stopped", "figure/", "reward/")
    return {
        f"train/{name.removeprefix('figure/')}": float(column.double().nanmean())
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
            writer = csv.writer(file, lineterminator="\n")
            if file.tell() == 0:
                writer.writerow(row)
            writer.writerow(map(cell, row.values()))

    def state_dict(self) -> dict[str, int]:
        return {"bytes": self._path.stat().st_size}

    def load_state_dict(self, saved: Mapping[str, int]) -> None:
        """Drops the rows written after the checkpoint: they will be written again."""
        with self._path.open("r+b") as file:
            file.truncate(min(saved["bytes"], self._path.stat().st_size))


def read_rows(path: Path, first: int) -> list[dict[str, str]]:
    """The rows from index `first` on, which may be negative."""
    lines = _whole_lines(path).splitlines()
    return list(csv.DictReader(lines[:1] + lines[1:][first:]))


def read_table(path: Path) -> DataFrame:
    """metrics.csv or episodes.csv; empty if it has no rows yet."""
    import pandas

    try:
        text = _whole_lines(path)
        return pandas.read_csv(io.StringIO(text)) if text else pandas.DataFrame()
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}") from None


def _whole_lines(path: Path) -> str:
    """Without a last line that is still being written."""
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    return text[: text.rfind("\n") + 1]


def cell(value: float) -> str:
    if isinstance(value, int):
        return str(int(value))
    return "" if math.isnan(value) else f"{value:.6g}"
