"""Each algorithm on the robot tasks and the larger Gymnasium ones.

python benchmarks/algorithms.py DIR     (about 25 minutes on two cores)
"""

import sys
from pathlib import Path
from statistics import mean

import torch
from lanes import Measured, each, side_by_side, train, train_all
from measure import judge, rate, row

from rlframe.evaluation.episodes import TEST, open_worlds
from rlframe.training.run_folder import RunFolder

# The overrides, the least mean success, and the most seconds for the whole command.
RUNS = {
    "lift_sac": ("task=noisy_lift algo=sac", 0.90, 900),
    "reach_sparse_sac_her": ("task=reach reward=sparse algo=sac_her", 0.95, None),
    "reach_sparse_sac": ("task=reach reward=sparse algo=sac", None, None),
    "fetch_sac_her": ("task=gymnasium task.id=FetchReach-v4 algo=sac_her", 0.98, None),
    "reach_binned_dqn": ("task=reach action=binned algo=dqn", 0.90, None),
    "reach_ppo": ("task=reach algo=ppo", 0.99, 60),
    "grasp_dqn": ("task=grasp_orientation algo=dqn", 0.95, None),
}
HOPPER = "task=gymnasium task.id=Hopper-v5 algo=ppo steps=1000000"


def random_choice(run: Measured) -> float:
    """Its exact success on that run's test episodes: every choice is tried on each."""
    config, rates = RunFolder(run.folder).config(), []
    with open_worlds(config, config.engine, TEST, 250) as worlds:
        for choice in torch.linspace(-1, 1, worlds.rules.bins[0]):
            worlds.rewind()
            for _ in range(run.score["episodes"] // worlds.count):
                worlds.reset()
                worlds.step(choice.expand(worlds.count, 1))
                rates.append(worlds.state.success.float().mean().item())
    return mean(rates)


def main(root: Path) -> None:
    hopper, runs = side_by_side(
        [
            lambda: train(root / "hopper" / "0", HOPPER),
            lambda: train_all(root, {name: words for name, (words, _, _) in RUNS.items()}),
        ]
    )
    row("Run", "Steps", "Episodes", "Seed 0", "Seed 1", "Seed 2", "Whole command, s")
    targets = {}
    for name, (words, least, most) in RUNS.items():
        scores, seconds = [run.score for run in runs[name]], [run.seconds for run in runs[name]]
        episodes = f"{scores[0]['episodes']} on {scores[0]['engine']}"
        steps = f"{runs[name][0].result['env_steps']:,}"
        row(f"`{words}`", steps, episodes, *map(rate, scores), each(seconds))
        if least:
            targets[f"{name}: {least:.0%}"] = (
                mean(score["success_rate"] for score in scores) >= least
            )
        if most:
            targets[f"{name}: {most} s"] = max(seconds) <= most
    print(f"A random choice of yaw: {random_choice(runs['grasp_dqn'][0]):.1%}")
    score = hopper.score
    print(
        f"Hopper: {score['mean_return']:.0f} ({each(score['return_ci95'])}) in {hopper.seconds:.0f} s"
    )
    judge(targets | {"hopper: 2,300": score["mean_return"] >= 2300})


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
