"""Runs read from their folders, grouped into experiments by their resolved config."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pandas import DataFrame

from rlframe.config.identity import experiment_id
from rlframe.config.schema import Config
from rlframe.errors import UserError
from rlframe.evaluation.measure import SUCCESS, Measure, measure_of
from rlframe.files import read_mapping
from rlframe.sweep.status import Status, statuses
from rlframe.training.metrics import read_table
from rlframe.training.run_folder import RunFolder


@dataclass
class Run:
    folder: RunFolder
    status: Status
    manifest: dict[str, Any]
    config: Config
    result: dict[str, Any]
    metrics: DataFrame
    episodes: DataFrame
    robustness: list[dict[str, Any]]

    def command(self, seeds: Sequence[int] = ()) -> str:
        """What to type to repeat this run, or to repeat it for several seeds."""
        words = [word for word in self.manifest["arguments"] if not word.startswith("seed=")]
        chosen = ",".join(map(str, seeds or [self.config.seed]))
        words += ["-m"] * (len(seeds) > 1) + [f"seed={chosen}"]
        if not self.manifest["trained_on_to"]:
            return f"python -m rlframe {shlex.join(words)}"
        words.append(f"hydra.{'sweep' if len(seeds) > 1 else 'run'}.dir=again")
        further = [f"resume again steps={steps}" for steps in self.manifest["trained_on_to"]]
        return " && ".join(f"python -m rlframe {line}" for line in [shlex.join(words), *further])


@dataclass
class Experiment:
    """Runs that differ only in their seed."""

    runs: list[Run] = field(default_factory=list)
    label: str = ""

    @property
    def counted(self) -> list[Run]:
        """One finished run a seed. A seed that was run twice is not two pieces of evidence."""
        by_seed: dict[int, Run] = {}
        for run in self.runs:
            if run.status.state == "finished":
                by_seed.setdefault(run.config.seed, run)
        return list(by_seed.values())

    @property
    def measure(self) -> Measure:
        return next((measure_of(run.result["evaluation"]) for run in self.counted), SUCCESS)

    @property
    def scores(self) -> list[float]:
        measure = self.measure
        return [measure.of(run.result["evaluation"]) for run in self.counted]


@dataclass
class Study:
    experiments: list[Experiment]
    damaged: list[tuple[RunFolder, str]]

    @property
    def runs(self) -> list[Run]:
        return [run for experiment in self.experiments for run in experiment.runs]


def load_study(folders: Sequence[RunFolder]) -> Study:
    experiments: dict[str, Experiment] = {}
    damaged = []
    for folder, status in zip(folders, statuses(folders), strict=True):
        try:
            run = _load(folder, status)
        except UserError as error:
            damaged.append((folder, str(error)))
        else:
            experiments.setdefault(
                experiment_id(run.config, run.manifest), Experiment()
            ).runs.append(run)
    if not experiments:
        raise UserError(damaged[0][1])
    _label(list(experiments.values()))
    return Study(list(experiments.values()), damaged)


def _load(folder: RunFolder, status: Status) -> Run:
    if status.state == "damaged":
        raise UserError(status.detail)
    finished = status.state == "finished"
    return Run(
        folder,
        status,
        folder.manifest(),
        folder.config(),
        folder.result(),
        read_table(folder.metrics),
        read_table(folder.episodes) if finished else DataFrame(),
        read_mapping(folder.robustness)["points"]
        if finished and folder.robustness.exists()
        else [],
    )


def _label(experiments: list[Experiment]) -> None:
    """A number, and the typed overrides that set the experiment apart."""
    typed = [
        [
            word
            for word in experiment.runs[0].manifest["arguments"]
            if not word.startswith(("seed=", "--", "logger"))
        ]
        for experiment in experiments
    ]
    shared = set.intersection(*map(set, typed))
    for number, (experiment, words) in enumerate(zip(experiments, typed, strict=True), start=1):
        config = experiment.runs[0].config
        name = " ".join(word for word in words if word not in shared)
        experiment.label = f"{number}: {name or config.task['name'] + ' ' + config.algo['name']}"
