"""A table of episodes as the `evaluation` object of result.json, and as a sentence."""

from typing import Any

import numpy as np

from rlframe.evaluation.episodes import Table


def success_interval(successes: int, episodes: int) -> list[float]:
    """Wilson's 95% interval, which stays honest near 0% and 100%."""
    from scipy.stats import binomtest  # a second and 50 MB, so not before training

    low, high = binomtest(successes, episodes).proportion_ci(method="wilson")
    return [float(low), float(high)]


def summarise(table: Table, engine: str) -> dict[str, Any]:
    episodes, successes = len(table["success"]), int(table["success"].sum())
    return {
        "engine": engine,
        "episodes": episodes,
        "successes": successes,
        "success_rate": successes / episodes,
        "success_ci95": success_interval(successes, episodes),
        "mean_return": float(table["return"].mean()),
        "blow_ups": int(table["blew_up"].sum()),
        "figures": {
            name.removeprefix("figure/"): _spread(column[~column.isnan()].tolist())
            for name, column in table.items()
            if name.startswith("figure/")
        },
    }


def describe(summary: dict[str, Any]) -> str:
    low, high = summary["success_ci95"]
    lines = [
        f"{summary['engine']}: success {summary['success_rate']:.1%} "
        f"({summary['successes']} of {summary['episodes']} episodes, 95% interval {low:.1%} to {high:.1%})"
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
    if summary["blow_ups"]:
        lines.append(f"  {summary['blow_ups']} worlds blew up, and count as failures")
    return "\n".join(lines)


def _spread(values: list[float]) -> dict[str, float] | None:
    if not values:
        return None
    return dict(
        zip(("median", "p95", "max"), np.quantile(values, (0.5, 0.95, 1.0)).tolist(), strict=True)
    )
