"""The points that the robustness command saved, as tables."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from pandas import DataFrame

from rlframe.config.build import while_training
from rlframe.config.schema import enabled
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
                        if config.steps
                        else None
                    )
                    grouped[experiment.label, *where].append(point | {"trained at": trained_at})
    rows = []
    for (label, noise, engine, size), seeds in grouped.items():
        rates = [point["success_rate"] for point in seeds]
        low, high = over_seeds(np.mean, rates) or seeds[0]["success_ci95"]
        rows.append(
            {
                "config": label,
                "test noise": noise,
                "engine": engine,
                "size": size,
                "seeds": len(seeds),
                "episodes": sum(point["episodes"] for point in seeds),
                "success %": 100 * np.mean(rates),
                "low %": 100 * low,
                "high %": 100 * high,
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
    cells = table.dropna(subset="trained at").pivot(index=rows, columns="size", values="success %")
    return (
        cells.rename(columns=lambda size: f"{size:g} (%)").rename_axis(columns=None).reset_index()
    )
