"""The usual pitfalls of robot learning, detected in a run's own records."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

NO_SUCCESS_STEPS = 100_000
_MAX_KL, _MAX_CLIP_FRACTION = 0.1, 0.45
_MAX_SATURATION = 0.6  # a gripper alone saturates a quarter of a four-number action
_MAX_ENGINE_GAP, _GAP_SIGNIFICANCE = 0.02, 0.01


@dataclass(frozen=True)
class Finding:
    title: str
    evidence: str
    remedy: str

    def __str__(self) -> str:
        return f"Finding: {self.title}. {self.evidence} {self.remedy}"


def findings(result: dict[str, Any], metrics: DataFrame, episodes: DataFrame) -> list[Finding]:
    found = list(_engine_gap(result))
    if len(metrics):
        last = metrics.iloc[-1]
        if last["env_steps"] >= NO_SUCCESS_STEPS and never_succeeded(last):
            found.append(no_success(int(last["env_steps"])))
        found += [
            *_reward_hacking(result, metrics, episodes),
            *_large_updates(metrics),
            *_saturation(metrics),
        ]
    return found


def never_succeeded(row: Any) -> bool:
    """By a row of metrics. A task without a notion of success cannot be blamed."""
    return "train/success" in row and not row["train_successes"]


def no_success(steps: int) -> Finding:
    return Finding(
        "No success",
        f"No training episode has succeeded in {steps:,} steps.",
        "Use a shaped reward, or a curriculum that starts nearer the goal.",
    )


def _reward_hacking(
    result: dict[str, Any], metrics: DataFrame, episodes: DataFrame
) -> Iterator[Finding]:
    if "train/success" not in metrics:
        return
    curve = metrics[["train/return", "train/success"]].dropna()
    if len(curve) < 10:
        return
    fifth = len(curve) // 5
    (early_return, early_success), (late_return, late_success) = (
        curve[:fifth].mean(),
        curve[-fifth:].mean(),
    )
    paid_more = late_return - early_return > 0.1 * abs(early_return)
    if paid_more and late_success < min(0.5, early_success + 0.05):
        evidence = (
            f"Return went from {early_return:.3g} to {late_return:.3g}, "
            f"success from {early_success:.0%} to {late_success:.0%}."
        )
        if result["evaluation"] and len(episodes):
            failed = episodes[
                (episodes["engine"] == result["evaluation"]["engine"]) & (episodes["success"] == 0)
            ]
            best_paid = [
                _what_paid(episode) for _, episode in failed.nlargest(3, "return").iterrows()
            ]
            evidence += f" Best-paid failed episodes: {'; '.join(best_paid) or 'none'}."
        yield Finding(
            "Return rises but success does not",
            evidence,
            "The policy may be exploiting the reward. Lower the terms that pay failures, or train longer.",
        )


def _what_paid(episode: Any) -> str:
    terms = episode.filter(like="reward/").astype(float)
    source = f"most from {terms.idxmax().removeprefix('reward/')}"
    if terms.max() <= 0:
        source = "earned nothing and only avoided penalties, as hovering does"
    return f"{episode['episode']} (return {episode['return']:.3g}, {source})"


def _large_updates(metrics: DataFrame) -> Iterator[Finding]:
    if "algo/clip_fraction" not in metrics:
        return
    # The worst fifth of the run, since a decaying learning rate hides the trouble at the end.
    kl, clipped = (
        metrics[f"algo/{name}"].rolling(max(1, len(metrics) // 5)).median().max()
        for name in ("kl_approx", "clip_fraction")
    )
    if kl > _MAX_KL or clipped > _MAX_CLIP_FRACTION:
        yield Finding(
            "Policy updates are too large",
            f"KL divergence reached {kl:.2f} and the clip fraction {clipped:.2f}; "
            f"healthy runs stay under {_MAX_KL} and {_MAX_CLIP_FRACTION}.",
            "Lower algo.learning_rate or algo.epochs.",
        )


def _saturation(metrics: DataFrame) -> Iterator[Finding]:
    if "algo/saturated_actions" not in metrics:
        return
    share = metrics["algo/saturated_actions"].tail(max(1, len(metrics) // 5)).mean()
    if share > _MAX_SATURATION:
        yield Finding(
            "Actions are saturated",
            f"Late in training, {share:.0%} of action values were at their limit.",
            "Penalise speed or force in the reward, or lower algo.initial_std and algo.entropy_weight.",
        )


def _engine_gap(result: dict[str, Any]) -> Iterator[Finding]:
    scores = list(result.get("evaluations", {}).values())
    if (
        len(scores) != 2
        or abs(scores[0]["success_rate"] - scores[1]["success_rate"]) <= _MAX_ENGINE_GAP
    ):
        return
    from scipy.stats import fisher_exact  # a second and 50 MB, so not before training

    counts = [[score["successes"], score["episodes"] - score["successes"]] for score in scores]
    if fisher_exact(counts).pvalue < _GAP_SIGNIFICANCE:
        rates = " but ".join(
            f"{score['success_rate']:.0%} on {score['engine']}" for score in scores
        )
        yield Finding(
            "The engines disagree",
            f"Success is {rates}, more than chance explains.",
            "The policy leans on one engine's physics. Penalise force, or add noise under training.noise.",
        )
