"""Gymnasium environments beside Stable-Baselines3, on the same test episodes.

python benchmarks/gymnasium_peers.py DIR zoo       with RL Zoo's settings (15 minutes on two cores)
python benchmarks/gymnasium_peers.py DIR untuned   both at their defaults, one seed (5 minutes)
"""

import json
import sys
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from lanes import SEEDS, each, evaluate, kept, python, side_by_side, train
from measure import judge, row

from rlframe.env.draws import Draws
from rlframe.evaluation.episodes import TEST

# RL Zoo's steps, and its published return and number of episodes.
ZOO = {
    ("CartPole-v1", "ppo"): (100_000, 500, 300),
    ("CartPole-v1", "dqn"): (50_000, 500, 300),
    ("Pendulum-v1", "ppo"): (100_000, -172, 750),
    ("Pendulum-v1", "sac"): (20_000, -157, 750),
}
# Both sides get these steps.
UNTUNED = {
    ("Acrobot-v1", "dqn"): 50_000,
    ("InvertedDoublePendulum-v5", "ppo"): 100_000,
    ("Reacher-v5", "sac"): 10_000,
}
EPISODES = (Draws.of(TEST, torch.arange(100))["start"].keys % 2**32).tolist()


def peer(root: Path, name: str, algo: str, steps: int, seed: int) -> dict[str, Any]:
    def measure() -> dict[str, Any]:
        job = {"name": name, "algo": algo, "seed": seed, "steps": steps, "episodes": EPISODES}
        seconds, output = python(Path(__file__).with_name("peer.py"), stdin=json.dumps(job))
        return json.loads(output) | {"seconds": seconds}

    return kept(root / f"{name}_{algo}" / f"peer_{seed}.json", measure)


def compare(
    root: Path, name: str, algo: str, steps: int, seeds: tuple[int, ...] = SEEDS
) -> tuple[list[Any], list[Any]]:
    # The peer has no W&B either.
    words = f"task=gymnasium task.id={name} algo={algo} steps={steps} logger=csv"
    jobs = [partial(peer, root, name, algo, steps, seed) for seed in seeds]
    jobs += [
        partial(train, root / f"{name}_{algo}" / str(seed), f"{words} seed={seed}")
        for seed in seeds
    ]
    done = side_by_side(jobs)
    theirs, ours = done[: len(seeds)], done[len(seeds) :]
    seconds = mean(run.seconds for run in ours), mean(run["seconds"] for run in theirs)
    learning = [
        mean(run["train_seconds"] for run in side)
        for side in ([run.result for run in ours], theirs)
    ]
    row(
        f"{name}, {algo}",
        each((run.score["mean_return"] for run in ours), ".1f"),
        each((run["mean_return"] for run in theirs), ".1f"),
        *(f"{whole:.0f} s ({part:.0f} s)" for whole, part in zip(seconds, learning, strict=True)),
        f"{seconds[1] / seconds[0]:.1f}",
    )
    return ours, theirs


def main(root: Path, which: str) -> None:
    row(
        "Run", "rlframe's returns", "The peer's", "rlframe's time (training)", "The peer's", "Ratio"
    )
    targets = {}
    for (name, algo), (steps, published, episodes) in ZOO.items() if which == "zoo" else ():
        ours, theirs = compare(root, name, algo, steps)
        scores = side_by_side(partial(evaluate, run, f"episodes={episodes}") for run in ours)
        returns = [score["mean_return"] for score in scores]
        shown = f"{each(returns, '.1f')} over {episodes} episodes"
        targets[f"{name}, {algo}: {published} or better ({shown})"] = mean(returns) >= published
        halved = sum(run.seconds for run in ours) <= sum(run["seconds"] for run in theirs) / 2
        targets[f"{name}, {algo}: half the peer's time"] = halved
    for (name, algo), steps in UNTUNED.items() if which == "untuned" else ():
        ours, theirs = compare(root, name, algo, steps, seeds=(0,))
        lead = mean(run.score["mean_return"] for run in ours) - mean(
            run["mean_return"] for run in theirs
        )
        targets[f"{name}, {algo}: no worse than the peer"] = lead >= 0
    judge(targets)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
