"""Runs benchmark jobs side by side, each on one core of its own, and keeps what has been measured."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Queue
from typing import Any

from measure import read

SEEDS = (0, 1, 2)
_CORES: Queue[int] = Queue()
for _core in sorted(os.sched_getaffinity(0)):
    _CORES.put(_core)


@dataclass
class Measured:
    """A run's result.json, and the wall time of its whole command."""

    folder: Path
    seconds: float
    result: dict[str, Any]

    @property
    def score(self) -> dict[str, Any]:
        return self.result["evaluation"]


def side_by_side(jobs: Iterable[Callable[[], Any]]) -> list[Any]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(lambda job: job(), jobs))


@contextmanager
def cores_of_ones_own(count: int) -> Iterator[list[str]]:
    """The start of a command that runs Python on them. A job with several must be the only one."""
    taken = [_CORES.get() for _ in range(count)]
    try:
        yield ["taskset", "--cpu-list", ",".join(map(str, taken)), sys.executable]
    finally:
        for core in taken:
            _CORES.put(core)


def python(*words: object, stdin: str = "", cores: int = 1) -> tuple[float, str]:
    """The wall time and the output."""
    with cores_of_ones_own(cores) as pinned:
        command, started = [*pinned, *map(str, words)], time.monotonic()
        done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True)
        return time.monotonic() - started, done.stdout


def kept(file: Path, measure: Callable[[], Any]) -> Any:
    """A benchmark that is started again goes on where it stopped."""
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(measure()))
    return read(file)


def train(folder: Path, words: str, cores: int = 1) -> Measured:
    command = ["-m", "rlframe", *words.split(), f"hydra.run.dir={folder}"]
    record = folder.with_name(f"{folder.name}.seconds")
    seconds = kept(record, lambda: python(*command, cores=cores)[0])
    return Measured(folder, seconds, read(folder / "result.json"))


def evaluate(run: Measured, words: str, cores: int = 1) -> dict[str, Any]:
    out = run.folder.with_name(f"{run.folder.name} {words}.json")
    if not out.exists():
        python("-m", "rlframe", "evaluate", run.folder, *words.split(), f"out={out}", cores=cores)
    return read(out)


def train_all(
    root: Path, runs: dict[str, str], seeds: Iterable[int] = SEEDS
) -> dict[str, list[Measured]]:
    jobs = [(name, seed) for name in runs for seed in seeds]
    done = side_by_side(
        lambda name=name, seed=seed: train(root / name / str(seed), f"{runs[name]} seed={seed}")
        for name, seed in jobs
    )
    return {name: [run for run in done if run.folder.parent.name == name] for name in runs}


def each(values: Iterable[float], form: str = ".0f") -> str:
    return ", ".join(format(value, form) for value in values)
