"""The main job on five seeds: success, the gap between engines, time and memory.

python benchmarks/lift.py FOLDER     (about 25 minutes on two idle cores)
"""

import sys
from pathlib import Path
from statistics import mean

from measure import MAIN_JOB, judge, lift_and_force, rate, read, rlframe, row

REAL_SENSOR = "noise=[y_uniform_0.05,jitter,delay]"


def main(folder: Path) -> None:
    costs, referee, cpu, real_sensor = [], [], [], []
    row(
        "seed",
        "robosuite",
        "cpu",
        "cpu, jitter and delay",
        "time to lift",
        "peak force",
        "command",
        "training",
        "memory",
    )
    for seed in range(5):
        run = folder / str(seed)
        costs.append(rlframe(*MAIN_JOB, f"seed={seed}", f"hydra.run.dir={run}"))
        rlframe("evaluate", run, "episodes=200", f"out={run / 'referee.json'}")
        rlframe(
            "evaluate", run, "engine=cpu", "episodes=500", REAL_SENSOR, f"out={run / 'sensor.json'}"
        )
        result = read(run / "result.json")
        scores = read(run / "referee.json"), result["evaluations"]["cpu"], read(run / "sensor.json")
        for rates, score in zip((referee, cpu, real_sensor), scores, strict=True):
            rates.append(score["success_rate"])
        seconds = (f"{costs[-1].seconds:.0f} s", f"{result['train_seconds']:.0f} s")
        row(
            seed,
            *map(rate, scores),
            *lift_and_force(scores[0]),
            *seconds,
            f"{costs[-1].peak_gb:.2f} GB",
        )
    row("mean", *(f"{mean(rates):.1%}" for rates in (referee, cpu, real_sensor)))

    refereed = folder / "0" / "sensor_referee.json"
    rlframe("evaluate", folder / "0", "episodes=200", REAL_SENSOR, f"out={refereed}")
    print(f"Seed 0 with jitter and delay, 200 robosuite episodes: {rate(read(refereed))}")
    judge(
        {
            "mean success in robosuite at least 97%": mean(referee) >= 0.97,
            "no seed under 94%": min(referee) >= 0.94,
            "gap between the engines at most 2 points": abs(mean(referee) - mean(cpu)) <= 0.02,
            "at least 90% with jitter and delay": min(*real_sensor, read(refereed)["success_rate"])
            >= 0.9,
            "whole command at most 5 minutes": max(cost.seconds for cost in costs) <= 300,
            "peak memory under 2 GB": max(cost.peak_gb for cost in costs) < 2,
        }
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
