"""Statistics over seeds, after Agarwal et al., 2021, "Deep RL at the edge of the statistical precipice"."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

_RESAMPLES = 2000


def interquartile_mean(scores: ArrayLike, axis: int = -1) -> Any:
    return stats.trim_mean(scores, 0.25, axis=axis)


def probability_of_improvement(first: ArrayLike, second: ArrayLike, axis: int = -1) -> Any:
    """The chance that a seed of `first` beats a seed of `second`; a tie counts half."""
    difference = (
        np.moveaxis(np.asarray(first), axis, -1)[..., None]
        - np.moveaxis(np.asarray(second), axis, -1)[..., None, :]
    )
    return (np.sign(difference).mean(axis=(-2, -1)) + 1) / 2


def over_seeds(statistic: Callable[..., Any], *samples: Sequence[Any]) -> tuple[Any, Any] | None:
    """A 95% percentile bootstrap over the first axis. One seed says nothing of others, so it has none."""
    if min(map(len, samples)) < 2:
        return None
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # seeds that all agree
        low, high = stats.bootstrap(
            [np.asarray(sample) for sample in samples],
            statistic,
            n_resamples=_RESAMPLES,
            method="percentile",
            rng=np.random.default_rng(0),
        ).confidence_interval
    return low, high
