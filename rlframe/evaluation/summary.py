"""A table of episodes as the `evaluation` object of result.json, and as a sentence."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlframe.evaluation.episodes import Table
from rlframe.evaluation.measure import SUCCESS, measure_of


def success_interval(successes: int, episodes: int) -> list[float]:
    """Wilson's 95% interval, which stays honest near 0% and 100%."""
    from scipy.stats import binomtest  # a second and 50 MB, so not before training

    low, high = binomtest(successes, episodes).proportion_ci(method="wilson")
    return [float(low), float(high)]


def mean_interval(values: NDArray[np.float64]) -> list[float] | None:
    """Student's 95% interval. One value has none."""
    from scipy.stats import sem, t

    if len(values) < 2:
        return None
    margin = t.ppf(0.975, len(values) - 1) * sem(values)
    return [float(values.mean() - margin), float(values.mean() + margin)]


def summarise(table: Table, engine: str) -> dict[str, Any]:
    returns = table["return"].double().numpy()
    episodes = len(returns)
    successes = int(table["success"].sum()) if "success" in table else None
    return {
        "engine": engine,
        "episodes": episodes,
        "successes": successes,
        "success_rate": None if successes is None else successes / episodes,
        "success_ci95": None if successes is None else success_interval(successes, episodes),
        "mean_return": float(table["return"].mean()),
        "return_ci95": mean_interval(returns),
        "blow_ups": int(table["blew_up"].sum()),
        **({"stops": int(table["stopped"].sum())} if "stopped" in table else {}),
        "figures": {
            name.removeprefix("figure/"): _spread(column[~column.isnan()].tolist())
            for name, column in table.items()
            if name.startswith("figure/")
        },
    }


def describe(summary: dict[str, Any]) -> str:
    measure = measure_of(summary)
    counted = f"{summary['successes']} of " * (measure is SUCCESS)
    lines = [
        f"{summary['engine']}: {measure.name} {measure.show(measure.of(summary))} "
        f"({counted}{summary['episodes']} episodes, 95% interval {measure.show_interval(summary)})"
    ]
    for name, spread in summary["figures"].items():
        label, _, unit = name.replace("_", " ").rpartition(" ")
        if spread:
            lines.append(
                f"  {label}: median {spread['median']:.3g} {unit}, "
                f"95th percentile {spread['p95']:.3g} {unit}"
            )
        else:
            lines.append(f"  {label}: none")
    if summary.get("stops"):
        lines.append(f"  {summary['stops']} episodes were ended by the force stop, as failures")
    if summary["blow_ups"]:
        lines.append(f"  {summary['blow_ups']} worlds blew up, and count as failures")
    return "\n".join(lines)


def _spread(values: list[float]) -> dict[str, float] | None:
    if not values:
        return None
    return dict(
        zip(("median", "p95", "max"), np.quantile(values, (0.5, 0.95, 1.0)).tolist(), strict=True)
    )
