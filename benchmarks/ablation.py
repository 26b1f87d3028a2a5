"""Does the policy earn its figure? Runs `experiment=ablation` and prints its table.

python benchmarks/ablation.py FOLDER     (about 10 minutes on two cores)
"""

import sys
from pathlib import Path

from measure import lift_and_force, rate, read, rlframe, row


def main(folder: Path) -> None:
    rlframe("experiment=ablation", "cluster=local", f"hydra.sweep.dir={folder}")
    row("ablation", "robosuite", "cpu", "time to lift", "peak force")
    for run in sorted(file.parent for file in folder.glob("*/run.json")):
        [name] = [
            word for word in read(run / "run.json")["arguments"] if word.startswith("ablation=")
        ]
        scores = read(run / "result.json")["evaluations"]
        row(
            name,
            rate(scores["robosuite"]),
            rate(scores["cpu"]),
            *lift_and_force(scores["robosuite"]),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
