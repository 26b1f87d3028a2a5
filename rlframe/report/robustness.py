"""The points that the robustness command saved, as tables."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from pandas import DataFrame

from rlframe.config.build import while_training
from rlframe.config.schema import enabled
from rlframe.evaluation.measure import RETURN, SUCCESS, Measure, measure_of
from rlframe.report.statistics import over_seeds
from rlframe.report.study import Experiment

SCRIPT = "script"


def points(experiments: Sequence[Experiment]) -> DataFrame:
    """One row for each config, test noise, engine and size."""
    grouped: dict[tuple[str, str, str, float], list[dict[str, Any]]] = defaultdict(list)
    for experiment in experiments:
        config = experiment.runs[0].config
        trained_with = (
            enabled(while_training(config).noise)
            if any(run.robustness for run in experiment.runs)
            else {}
        )
        for run in experiment.counted:
            for point in run.robustness:
                where = (point["noise"], point["engine"], point["size"])
                if point["policy"] == "script":
                    grouped[SCRIPT, *where] = [point]  # every run holds a copy
                else:
                    trained_at = (
                        trained_with.get(point["term"], {}).get("size", 0.0)
                        if config.steps and not point["term"].startswith("randomize.")
                        else None
                    )
                    grouped[experiment.label, *where].append(point | {"trained at": trained_at})
    rows: list[dict[str, Any]] = []
    for (label, noise, engine, size), seeds in grouped.items():
        measure = measure_of(seeds[0])
        scores = [measure.of(point) for point in seeds]
        low, high = over_seeds(np.mean, scores) or measure.interval(seeds[0]) or (np.nan, np.nan)
        rows.append(
            {
                "config": label,
                "test noise": noise,
                "engine": engine,
                "size": size,
                "seeds": len(seeds),
                "episodes": sum(point["episodes"] for point in seeds),
                measure.column(): np.mean(scores),
                measure.column("low"): low,
                measure.column("high"): high,
                "trained at": seeds[0].get("trained at"),
            }
        )
    order = {
        label: index for index, label in enumerate([*(each.label for each in experiments), SCRIPT])
    }
    return DataFrame(
        sorted(
            rows,
            key=lambda row: (order[row["config"]], row["test noise"], row["engine"], row["size"]),
        )
    )


def matrix(table: DataFrame) -> DataFrame | None:
    """None unless the runs were trained at several sizes."""
    if not len(table) or table["trained at"].nunique() < 2:
        return None
    rows = ["trained at", "config", "test noise", "engine"]
    measure = measure_in(table)
    scored = table.dropna(subset=["trained at", measure.column()])
    cells = scored.pivot(index=rows, columns="size", values=measure.column())
    unit = measure.unit or measure.name
    return (
        cells.rename(columns=lambda size: f"{size:g} ({unit})")
        .rename_axis(columns=None)
        .reset_index()
    )


def measure_in(points: DataFrame) -> Measure:
    return SUCCESS if SUCCESS.column() in points.dropna(axis=1, how="all") else RETURN
