"""The report for a paper: figures as PDF and SVG, tables as LaTeX and CSV, and every episode."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas

from rlframe.files import write_atomically
from rlframe.report.cells import readable
from rlframe.report.contents import Section
from rlframe.report.figures import render
from rlframe.report.study import Study

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBERS = re.compile(r"-?[\d.]+(e-?\d+)?(, -?[\d.]+)*")


def write_paper_files(study: Study, sections: Sequence[Section], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for section in sections:
        for suffix in ("pdf", "svg", "csv", "tex"):  # an earlier report's would pass for this one's
            (folder / f"{section.name}.{suffix}").unlink(missing_ok=True)
        if section.figure is not None:
            for file_format in ("pdf", "svg"):
                write_atomically(
                    folder / f"{section.name}.{file_format}", render(section.figure, file_format)
                )
        if section.table is not None:
            write_atomically(
                folder / f"{section.name}.csv",
                _inert(section.table).to_csv(index=False, float_format="%.10g"),
            )
            write_atomically(folder / f"{section.name}.tex", _latex(section.table))
    episodes = [
        run.episodes.assign(
            run=_as_text(str(run.folder.path)), config=experiment.label, seed=run.config.seed
        )
        for experiment in study.experiments
        for run in experiment.runs
        if len(run.episodes)
    ]
    if episodes:
        table = (
            pandas.concat(episodes).rename(columns=_as_text).set_index(["run", "config", "seed"])
        )
        write_atomically(folder / "episodes.csv", table.to_csv())


def _latex(table: pandas.DataFrame) -> str:
    """A booktabs tabular. Commands stay in the CSV: they would not fit a page."""
    text = readable(table.drop(columns="command", errors="ignore"))
    style = text.style.hide().format(escape="latex").format_index(escape="latex", axis="columns")
    return str(style.to_latex(hrules=True))


def _inert(table: pandas.DataFrame) -> pandas.DataFrame:
    return table.map(_as_text).rename(columns=_as_text)


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula. Numbers may start with a minus."""
    if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) and not _NUMBERS.fullmatch(cell):
        return f"'{cell}"
    return cell
