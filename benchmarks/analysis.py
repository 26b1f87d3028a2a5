"""How long `robustness`, `report` and `status` take.

python benchmarks/analysis.py FOLDER     (FOLDER as filled by lift.py; about 3 minutes)
"""

import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from measure import judge, rlframe


def copies(runs: list[Path], folder: Path, seeds: int) -> Path:
    """500 copies of real runs, relabelled as a sweep over learning rates with `seeds` seeds each."""
    for number in range(500):
        unread = shutil.ignore_patterns("checkpoints", "wandb")
        copy = shutil.copytree(runs[number % len(runs)], folder / str(number), ignore=unread)
        config = yaml.load((copy / "config.yaml").read_bytes(), yaml.CSafeLoader)
        config["seed"], config["algo"]["learning_rate"] = (
            number % seeds,
            1e-4 * (1 + number // seeds),
        )
        (copy / "config.yaml").write_text(
            yaml.dump(config, Dumper=yaml.CSafeDumper, sort_keys=False)
        )
    return folder


def main(folder: Path) -> None:
    runs = sorted(file.parent for file in folder.glob("*/run.json"))
    robustness = rlframe("robustness", folder).seconds
    print(f"robustness, {len(runs)} runs and the script, 8 sizes, 500 episodes: {robustness:.0f} s")
    print(f"report, {len(runs)} runs: {rlframe('report', folder).seconds:.1f} s")
    reports = []
    for seeds in (1, 5, 500):
        with tempfile.TemporaryDirectory() as scratch:
            sweep = copies(runs, Path(scratch), seeds)
            reports.append(rlframe("report", sweep).seconds)
            status = rlframe("status", sweep).seconds
        print(f"500 runs, {seeds} a config: report {reports[-1]:.1f} s, status {status:.1f} s")
    judge(
        {
            "robustness under 8 minutes": robustness < 480,
            "a report over 500 runs under 30 s": max(reports) < 30,
        }
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
