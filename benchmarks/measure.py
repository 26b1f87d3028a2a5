"""What the benchmarks share: running a command as a user would, and judging a target."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

MAIN_JOB = ("task=noisy_lift", "algo=ppo", "noise=y_uniform_0.05")


@dataclass
class Cost:
    seconds: float
    peak_gb: float  # resident memory of the whole process tree; shared pages count in each process


def rlframe(*words: object) -> Cost:
    started, peak = time.monotonic(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "rlframe", *map(str, words)], stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in tree))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"rlframe {' '.join(map(str, words))} failed")
    return Cost(time.monotonic() - started, peak / 1e9)


def read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def rate(score: dict[str, Any]) -> str:
    low, high = score["success_ci95"]
    return f"{score['success_rate']:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def lift_and_force(score: dict[str, Any]) -> tuple[str, str]:
    lift, force = (score["figures"][name] for name in ("time_to_lift_s", "peak_force_N"))
    return (
        f"{lift['median']:.2f} s" if lift else "none",
        f"{force['median']:.0f} N, {force['p95']:.0f} N",
    )


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def judge(targets: dict[str, bool]) -> None:
    for target, met in targets.items():
        print(f"{'met   ' if met else 'MISSED'} {target}")
    sys.exit(not all(targets.values()))
