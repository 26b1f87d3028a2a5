"""Every command, and every task with each algorithm that fits it, at the usual size and ten times that.

python benchmarks/wide.py DIR commands     (about 2 minutes)
python benchmarks/wide.py DIR pairs        (about 7 minutes on two cores)
python benchmarks/wide.py DIR memory       (about 6 minutes)
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import onnxruntime
import psutil
import yaml
from lanes import cores_of_ones_own, kept, python, side_by_side, train
from measure import judge, row

from rlframe.training.metrics import read_rows

ROBOTS = ("noisy_lift", "peg_in_hole", "bin_picking", "reach")
PAIRS = [
    *(
        f"task={task} algo={algo}"
        for task in ROBOTS
        for algo in ("ppo", "sac", "dqn action=binned", "reinforce")
    ),
    "task=reach algo=sac_her",
    "task=reach algo=dqn_her action=binned",
    *(
        f"task={task} algo={algo}"
        for task in ("grasp_orientation", "gridworld", "gymnasium")
        for algo in ("ppo", "dqn", "reinforce")
    ),
    "task=gridworld algo=q_learning",
    "task=gridworld algo=double_q_learning",
    "task=gymnasium task.id=Pendulum-v1 algo=sac",
    "task=noisy_lift algo=ppo observation=camera",
    "task=robosuite algo=ppo",
]
MISTAKES = (
    "algo.gama=1",
    "algo.gamma=2",
    "task.seconds=-1",
    "algo=dqn",
    "algo.minibatches=7",
    "reward=lesson",
)
TRAINING_SECONDS, PATIENCE = 5, 120


@contextmanager
def running(words: list[str]) -> Iterator[tuple[psutil.Process, Path]]:
    with tempfile.TemporaryDirectory() as folder, cores_of_ones_own(1) as pinned:
        command = [*pinned, "-m", "rlframe", *words, "logger=csv", f"hydra.run.dir={folder}"]
        quiet = os.environ | {"PYTHONWARNINGS": "ignore"}  # a killed process leaks semaphores
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=quiet)
        try:
            yield process, Path(folder)
        finally:
            process.kill()
            process.wait()


def gigabytes(process: psutil.Process) -> float:
    return sum(each.memory_info().rss for each in (process, *process.children())) / 1e9


def sample(pair: str, factor: int) -> dict[str, Any]:
    """Seconds until training starts, then steps a second and memory over its first seconds of learning."""
    algo = yaml.safe_load(python("-m", "rlframe", *pair.split(), "--cfg")[1])["algo"]
    words = [*pair.split(), "steps=1e9", "evaluation.validate_every=1e9"]
    words += [
        f"algo.{key}={factor * algo[key]}" for key in ("worlds", "buffer_size") if key in algo
    ]
    words += ["algo.warmup=0"] * ("warmup" in algo)
    with running(words) as (process, folder):
        launched, start, peak, rows = time.monotonic(), None, 0.0, []
        while process.poll() is None and (now := time.monotonic() - launched) < PATIENCE:
            start = start or (now if any(folder.glob("checkpoints/checkpoint-*")) else None)
            peak, rows = max(peak, gigabytes(process)), read_rows(folder / "metrics.csv", 0)
            if rows and float(rows[-1]["train_seconds"]) > TRAINING_SECONDS:
                break
            time.sleep(0.2)
        if not rows:
            sys.exit(f"{words} learned from no batch in {now:.0f} s")
    first = rows[len(rows) // 2 - 1] if len(rows) > 1 else {}
    steps, seconds = (
        float(rows[-1][key]) - float(first.get(key, 0)) for key in ("env_steps", "train_seconds")
    )
    return {"start": start, "speed": steps / seconds, "memory": peak}


def pairs(root: Path) -> None:
    jobs = [(pair, factor) for pair in PAIRS for factor in (1, 10)]
    done = side_by_side(
        partial(kept, root / "pairs" / f"{pair} {factor}.json", partial(sample, pair, factor))
        for pair, factor in jobs
    )
    row("Run", "Starts in", "Steps a second", "Memory")
    for pair, both in zip(PAIRS, zip(done[::2], done[1::2], strict=True), strict=True):
        forms = {"start": "{:.1f} s", "speed": "{:,.0f}", "memory": "{:.1f} GB"}
        cells = ("; ".join(form.format(each[key]) for each in both) for key, form in forms.items())
        row(f"`{pair}`", *cells)
    judge({"training starts within 10 s": all(each["start"] <= 10 for each in done[::2])})


def memory(root: Path) -> None:
    """A run ten times as long as usual."""
    sizes = []
    with running(["task=reach", "steps=5e6", "evaluation.videos=false"]) as (process, folder):
        while not (folder / "policy.safetensors").exists():
            sizes += [gigabytes(process)] if read_rows(folder / "metrics.csv", -1) else []
            time.sleep(2)
    tenths = [float(part.mean()) for part in np.array_split(np.array(sizes), 10)]
    row("GB in each tenth", *(f"{size:.3f}" for size in tenths))
    judge({"flat after the first tenth": tenths[-1] <= 1.02 * tenths[1]})


def seconds(*words: object, exit_code: int = 0) -> float:
    with cores_of_ones_own(1) as pinned:
        started = time.monotonic()
        done = subprocess.run([*pinned, "-m", "rlframe", *map(str, words)], capture_output=True)
        if done.returncode != exit_code:
            sys.exit(f"{words} ended with {done.returncode}: {done.stderr.decode()}")
        return time.monotonic() - started


def commands(root: Path) -> None:
    quick = {
        word: median(seconds(word, exit_code=2 * ("=" in word)) for _ in range(3))
        for word in ("--help", "list", *MISTAKES)
    }
    for word, taken in quick.items():
        row(f"`{word}`", f"{taken:.2f} s")
    run = train(root / "short", "steps=20000 evaluation.referee=null logger=csv").folder
    with tempfile.TemporaryDirectory() as scratch:
        sweeps = {count: Path(scratch, str(count)) for count in (5, 50)}
        for count, sweep in sweeps.items():
            for job in range(count):
                shutil.copytree(run, sweep / str(job), ignore=shutil.ignore_patterns("checkpoints"))
        lines = {
            "`evaluate`, 500 and 5,000 episodes": [
                ["evaluate", run, "engine=cpu", f"episodes={count}"] for count in (500, 5000)
            ],
            "`robustness`, 2 sizes of 50 and 500 episodes": [
                ["robustness", run, "sizes=0,0.05", f"episodes={count}"] for count in (50, 500)
            ],
            "`play`, 3 and 30 episodes": [
                ["play", run, f"episodes={count}", f"out={scratch}/a.mp4"] for count in (3, 30)
            ],
            "`export`": [["export", run]],
            "`resume`, nothing to do": [["resume", run]],
            "`status`, 5 and 50 runs": [["status", sweep] for sweep in sweeps.values()],
            "`report`, 5 and 50 runs": [["report", sweep] for sweep in sweeps.values()],
        }
        for label, each in lines.items():
            row(label, "; ".join(f"{seconds(*words):.1f} s" for words in each))
    loading, _ = python("-c", f"import rlframe; rlframe.load_policy({str(run)!r})")
    row("`load_policy` in a new process", f"{loading:.1f} s")
    steps = step_milliseconds(run)
    for name, taken in steps.items():
        row(f"one step of {name}", f"{taken:.2f} ms")
    answers = {f"{word} answers in 1 s": taken <= 1 for word, taken in quick.items()}
    judge(answers | {"a step of ONNX under 1 ms": steps["ONNX"] < 1})


def step_milliseconds(run: Path) -> dict[str, float]:
    os.environ["OMP_NUM_THREADS"] = "1"
    from rlframe import load_policy

    policy, session = load_policy(run), onnxruntime.InferenceSession(run / "policy.onnx")
    inputs = {each.name: np.zeros(each.shape, np.float32) for each in session.get_inputs()}
    calls = {"`load_policy`": partial(policy, inputs), "ONNX": partial(session.run, None, inputs)}
    return {name: timeit.timeit(call, number=1000) for name, call in calls.items()}


if __name__ == "__main__":
    parts = {"commands": commands, "pairs": pairs, "memory": memory}
    parts[sys.argv[2]](Path(sys.argv[1]).resolve())
