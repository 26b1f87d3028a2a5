"""The peg in hole and bin picking, on 1,000 test episodes each.

python benchmarks/contact.py DIR peg     (about 50 minutes on two cores)
python benchmarks/contact.py DIR bin     (about 10 minutes)
"""

import sys
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from lanes import SEEDS, evaluate, side_by_side, train, train_all
from measure import judge, rate, row

THOUSAND = "evaluation.episodes=1000 evaluation.training_engine_episodes=1000"
PEG, BIN = "task=peg_in_hole", f"task=bin_picking {THOUSAND}"
PEG_TARGETS = {"peg_ppo": (0.99, 8 * 60), "peg_sac": (0.95, 25 * 60)}  # success, and seconds


def median(score: dict[str, Any], figure: str) -> float:
    return (score["figures"][figure] or {"median": float("nan")})["median"]


def mean_success(scores: list[dict[str, Any]]) -> float:
    return mean(score["success_rate"] for score in scores)


def peg(root: Path) -> None:
    ppo = f"{PEG} algo=ppo {THOUSAND}"
    runs = {"peg_ppo": [train(root / f"peg_ppo/{s}", f"{ppo} seed={s}", cores=2) for s in SEEDS]}
    runs |= train_all(root, {"peg_sac": f"{PEG} algo=sac {THOUSAND}"})
    alone = "evaluation.referee=null"
    others = {
        f"peg_{name}": f"{PEG} algo=scripted algo.script={name} {alone}"
        for name in ("rocking", "spiral", "push")
    }
    runs |= train_all(root, {"lesson_peg": f"experiment=lesson_peg {alone}", **others}, seeds=[0])
    row(
        "Run",
        "Episodes",
        "Second model",
        "cpu",
        "Time to seat",
        "Lateral force",
        "Stops",
        "Whole command (training)",
    )
    for name, seeds in runs.items():
        for run in seeds:
            scores = run.result["evaluations"]
            row(
                f"{name}, seed {run.result['seed']}",
                run.score["episodes"],
                *(
                    rate(scores[engine]) if engine in scores else ""
                    for engine in ("second_model", "cpu")
                ),
                f"{median(run.score, 'time_to_seat_s'):.2f} s",
                f"{median(run.score, 'peak_lateral_force_N'):.1f} N",
                run.score["stops"],
                f"{run.seconds:.0f} s ({run.result['train_seconds']:.0f} s)",
            )
    targets = {}
    for name, (least, most) in PEG_TARGETS.items():
        first, second = (
            mean_success([run.result["evaluations"][engine] for run in runs[name]])
            for engine in ("cpu", "second_model")
        )
        targets[f"{name}: {least:.0%} on cpu ({first:.1%})"] = first >= least
        targets[f"{name}: {least:.0%} on the second model ({second:.1%})"] = second >= least
        targets[f"{name}: the models within 2 points"] = abs(first - second) <= 0.02
        targets[f"{name}: {most} s"] = max(run.seconds for run in runs[name]) <= most
    slowest = max(median(run.score, "time_to_seat_s") for run in runs["peg_ppo"])
    judge(targets | {"peg_ppo: seated in 2.5 s": round(slowest, 2) < 2.5})


def bin_picking(root: Path) -> None:
    runs = train_all(root, {"bin_ppo": f"{BIN} algo=ppo"})
    others = {
        "bin_no_randomisation": f"{BIN} ablation=no_randomisation",
        "bin_script": f"{BIN} algo=scripted",
    }
    runs |= train_all(root, others, seeds=[0])
    every = [(name, run) for name, seeds in runs.items() for run in seeds]
    knocked = side_by_side(partial(evaluate, run, "task.knock_out=1") for _, run in every)
    row("Run", "Success", "Knocked out", "Time to pick", "Peak force", "Whole command (training)")
    for (name, run), again in zip(every, knocked, strict=True):
        row(
            f"{name}, seed {run.result['seed']}",
            rate(run.score),
            rate(again),
            f"{median(run.score, 'time_to_pick_s'):.2f} s",
            f"{median(run.score, 'peak_force_N'):.0f} N",
            f"{run.seconds:.0f} s ({run.result['train_seconds']:.0f} s)",
        )
    learned = runs["bin_ppo"]
    judge(
        {
            "90% on held-out shapes": mean_success([run.score for run in learned]) >= 0.9,
            "80% when knocked out": mean_success(knocked[: len(learned)]) >= 0.8,
            "20 minutes": max(run.seconds for run in learned) <= 20 * 60,
        }
    )


if __name__ == "__main__":
    {"peg": peg, "bin": bin_picking}[sys.argv[2]](Path(sys.argv[1]).resolve())
