"""The report's figures."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from rlframe.report.robustness import SCRIPT, measure_in
from rlframe.report.statistics import over_seeds
from rlframe.report.study import Experiment

_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a user's override is a dollar sign
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "rlframe",
}
_CURVES = {
    "validation/success": ("Validation success (%)", 100),
    "train/success": ("Training success (%)", 100),
    "validation/return": ("Validation return", 1),
    "train/return": ("Training return", 1),
}
_MOST_POINTS = 200


def render(figure: Figure, file_format: str) -> bytes:
    content = io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        figure.savefig(content, format=file_format, dpi=160)
    return content.getvalue()


def curve_names(experiments: Sequence[Experiment]) -> list[str]:
    """Validation return stands in for success where a task has none."""
    measures = {experiment.measure.name for experiment in experiments}
    return [name for name in _CURVES if name == "train/return" or name.split("/")[1] in measures]


@matplotlib.rc_context(_STYLE)
def learning_curves(experiments: Sequence[Experiment]) -> Figure | None:
    figure = Figure(figsize=(10, 3.3), layout="constrained")
    columns = curve_names(experiments)
    for axes, column in zip(figure.subplots(1, len(columns)), columns, strict=True):
        label, scale = _CURVES[column]
        for index, experiment in enumerate(experiments):
            # With no finished seed, what there is of the first run is better than nothing.
            runs = [
                run for run in experiment.counted or experiment.runs[:1] if column in run.metrics
            ]
            if runs:
                curves = [
                    run.metrics.set_index("env_steps")[column].dropna() * scale for run in runs
                ]
                name = experiment.label + " (unfinished)" * (not experiment.counted)
                _band(axes, curves, _wrapped(name), f"C{index}")
        axes.set(
            xlabel="Steps", ylabel=label, xlim=(0, None), ylim=(-2, 102) if scale == 100 else None
        )
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    return _with_legend(figure) if any(axes.lines for axes in figure.axes) else None


@matplotlib.rc_context(_STYLE)
def robustness(points: pandas.DataFrame) -> Figure | None:
    if not len(points):
        return None
    noises = points.groupby("test noise", sort=False)
    figure = Figure(figsize=(max(6.5, 4.5 * len(noises)), 4), layout="constrained")
    colours = {
        label: "0.4" if label == SCRIPT else f"C{index}"
        for index, label in enumerate(points["config"].unique())
    }
    densest = points["engine"].value_counts().idxmax()
    for axes, (noise, tested) in zip(
        figure.subplots(1, len(noises), squeeze=False)[0], noises, strict=True
    ):
        measure = measure_in(tested)
        for (label, engine), line in tested.groupby(["config", "engine"], sort=False):
            size = line["size"]
            rate, low, high = (line[measure.column(name)] for name in ("", "low", "high"))
            style = {"color": colours[label], "label": _wrapped(f"{label}, {engine}")}
            if engine == densest:
                axes.plot(size, rate, marker=".", **style)
                axes.fill_between(size, low, high, color=colours[label], alpha=0.2, linewidth=0)
            else:
                errors = np.clip([rate - low, high - rate], 0, None)
                axes.errorbar(
                    size, rate, errors, fmt="s", markerfacecolor="white", capsize=3, **style
                )
        axes.set(
            title=_wrapped(noise),
            xlabel="Value" if " varied" in noise else "Size of the noise",
            ylabel="Success (%)" if measure.unit else "Return",
            ylim=(-2, 102) if measure.unit else None,
        )
    return _with_legend(figure)


def _band(axes: Axes, curves: list[pandas.Series], label: str, colour: str) -> None:
    curves = [curve for curve in curves if len(curve)]
    if not curves:
        return
    steps = curves[0].index.to_numpy()
    steps = steps[np.unique(np.linspace(0, len(steps) - 1, _MOST_POINTS).round().astype(int))]
    seeds = [np.interp(steps, curve.index, curve) for curve in curves]
    axes.plot(
        steps,
        np.mean(seeds, axis=0),
        color=colour,
        label=label,
        marker="." if len(steps) < 30 else None,
    )
    if band := over_seeds(np.mean, seeds):
        axes.fill_between(steps, *band, color=colour, alpha=0.2, linewidth=0)


def _with_legend(figure: Figure) -> Figure:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(
        entries.values(), entries.keys(), loc="outside lower center", ncols=min(3, len(entries))
    )
    return figure


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 48, max_lines=2, placeholder=" …")
