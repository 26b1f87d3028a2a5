"""The GPU engine's targets. Needs an NVIDIA GPU, otherwise idle.

python benchmarks/gpu.py DIR [lift] [peg] [camera]     (by default all)

Given the same DIR again, it carries on where it stopped.
"""

import sys
import tempfile
from pathlib import Path

import torch
from measure import judge, rate, read, rlframe, row

SEEDS = (0, 1, 2)
RUNS = {
    "lift": "task=noisy_lift evaluation.episodes=200",
    "peg": "task=peg_in_hole evaluation.episodes=1000",
    "camera": "task=noisy_lift observation=camera noise=xy_uniform_0.10",
}


def train(folder: Path, words: str) -> dict:
    if (folder / "result.json").exists():
        rlframe("resume", folder)  # leaves a finished run as it is
    else:
        rlframe("engine=gpu", "algo=ppo", *words.split(), f"hydra.run.dir={folder}")
    return read(folder / "result.json")


def main(root: Path, names: list[str]) -> None:
    print(torch.cuda.get_device_name())
    row("Run", "Referee", "gpu", "Training", "Steps a second", "Bare Warp physics", "Share")
    targets = {}
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:  # fills the cache of kernels
            brief = "steps=1 evaluation.referee=null evaluation.training_engine_episodes=1"
            train(Path(scratch), f"{RUNS[name]} {brief}")
        for seed in SEEDS:
            result = train(root / name / str(seed), f"{RUNS[name]} seed={seed}")
            seconds, success = result["train_seconds"], result["evaluation"]["success_rate"]
            speed, share = result["env_steps"] / seconds, result["physics_seconds"] / seconds
            scores = (result["evaluation"], result["evaluations"]["gpu"])
            speeds = (f"{speed:,.0f}", f"{speed / share:,.0f}", f"{share:.0%}")
            row(label := f"{name}, seed {seed}", *map(rate, scores), f"{seconds:.0f} s", *speeds)
            wanted = {
                "lift": {
                    "300,000 steps a second": speed >= 300_000,
                    "half of bare physics": share >= 0.5,
                    "97% in 60 s": success >= 0.97 and seconds <= 60,
                },
                "peg": {"99% in 2 minutes": success >= 0.99 and seconds <= 120},
                "camera": {"20,000 steps a second": speed >= 20_000},
            }
            targets |= {f"{label}: {target}": met for target, met in wanted[name].items()}
    judge(targets)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(RUNS))
