"""`-m`: a Hydra sweeper proposes overrides; each is checked and frozen in a run folder, then submitted."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, cast

from hydra._internal.callbacks import Callbacks
from hydra._internal.hydra import Hydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.plugins import Plugins
from hydra.core.utils import JobReturn, JobStatus
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf, open_dict

from hydra_plugins.rlframe_launcher import DelegatingLauncher
from rlframe.config.check import check
from rlframe.config.compose import explained, repeatable_arguments, section_of, typed
from rlframe.errors import UserError
from rlframe.sweep.cluster import cluster_of
from rlframe.sweep.folder import SweepFolder
from rlframe.sweep.submission import conclude, submit
from rlframe.training.code import Code
from rlframe.training.run_folder import RunFolder

_MAX_JOBS = 1000  # Slurm's default limit on an array


class Sweep:
    def __init__(self, session: Hydra, master: DictConfig, config_dirs: Sequence[Path]) -> None:
        self._session, self._master, self._config_dirs = session, master, config_dirs
        self._cluster = cluster_of(master)
        self._folder = SweepFolder(Path(master.hydra.sweep.dir).expanduser())
        self._code: Code | None = None
        self._searching = not master.hydra.sweeper._target_.endswith("BasicSweeper")
        typed_words: Any = OmegaConf.to_container(master.hydra.overrides.task, resolve=False)
        profile = f"cluster={master.hydra.runtime.choices.cluster}"
        settings = [
            word for word in typed_words if section_of(word) == "cluster" and word != profile
        ]
        self._cluster_overrides = [profile, *settings]
        self._overrides = [word for word in typed_words if word not in settings]
        # The sweeper saves this config in the sweep folder, so the set-up lines must leave it.
        with open_dict(master):
            del master["cluster"]
            master.hydra.overrides.task = self._overrides
            master.hydra.job.override_dirname = ""
            master.hydra.sweep.dir = str(self._folder.path)

    def run(self) -> Path:
        folder = self._folder
        folder.refuse_if_taken()
        if self._searching and not self._cluster.wait:
            raise UserError(
                "A search needs each result to choose the next trial. Drop cluster.wait=false."
            )
        was_there = folder.path.exists()
        Plugins.instance().register(DelegatingLauncher)
        context = HydraContext(self._session.config_loader, Callbacks(self._master))
        try:
            folder.path.mkdir(parents=True, exist_ok=True)
            with explained(self._session):
                self._check_what_is_swept()
                sweeper = Plugins.instance().instantiate_sweeper(
                    hydra_context=context,
                    task_function=cast(Any, self._launch),
                    config=self._master,
                )
                sweeper.sweep(self._overrides)
        finally:
            if not was_there and not folder.holds_sweep():
                (folder.path / "multirun.yaml").unlink(missing_ok=True)  # the sweeper's
                with suppress(OSError):
                    folder.path.rmdir()
        if self._searching:
            best = folder.path / "optimization_results.yaml"
            print(f"{best}:\n{best.read_text(encoding='utf-8')}" if best.exists() else "", end="")
        if self._cluster.wait:
            conclude(folder)
        return folder.path

    def _check_what_is_swept(self) -> None:
        parser = OverridesParser.create(self._session.config_loader)
        if any(
            each.is_sweep_override() for each in parser.parse_overrides(self._cluster_overrides)
        ):
            raise UserError(
                "Cluster settings cannot be swept. For several clusters, use --clusters A,B."
            )
        jobs = 1
        for override in parser.parse_overrides(self._overrides):
            if override.is_discrete_sweep() and not self._searching:
                jobs *= len(list(islice(override.sweep_string_iterator(), _MAX_JOBS + 1)))
        if jobs > _MAX_JOBS:
            raise UserError(f"A sweep holds at most {_MAX_JOBS:,} jobs. Split this one.")

    def _launch(self, batch: Sequence[Sequence[str]], first_number: int) -> list[JobReturn]:
        jobs = {}
        for number, overrides in enumerate(batch, start=first_number):
            composed = self._session.config_loader.load_sweep_config(self._master, list(overrides))
            composed.hydra.job.num = number
            run = RunFolder(self._folder.path / str(composed.hydra.sweep.subdir))
            if run.path in jobs:
                raise UserError(f"hydra.sweep.subdir gives two jobs the folder {run.path}.")
            run.refuse_if_taken()
            jobs[run.path] = (run, typed(composed), overrides)
        for _, config, _ in jobs.values():
            check(config, runs_here=self._cluster.launcher == "local")
        if self._code is None:
            self._code = Code(config for _, config, _ in jobs.values())
            self._folder.create(self._cluster_overrides, self._config_dirs)
            print(f"Sweep folder: {self._folder.path}")
        for run, config, overrides in jobs.values():
            arguments = repeatable_arguments(overrides, self._config_dirs)
            if self._searching:
                arguments.append("hydra.mode=RUN")  # repeats the trial, not the search
            run.create(config, arguments, self._code)
        runs = [run for run, _, _ in jobs.values()]
        submit(runs, self._folder, self._cluster, self._code)
        return [self._outcome(run) for run in runs]

    def _outcome(self, run: RunFolder) -> JobReturn:
        """A search steers by validation episodes, and never sees the test score."""
        if not self._searching:
            return JobReturn(status=JobStatus.COMPLETED)  # or Hydra would stop at the first failure
        result = run.result()
        if result["status"] != "finished":
            error = UserError(f"The trial in {run.path} did not finish. {result.get('error', '')}")
            return JobReturn(status=JobStatus.FAILED, _return_value=error)
        objective = result["validation"][run.config().evaluation.objective]
        if objective is None:
            objective = result["validation"]["return"]  # the task has no notion of success
        return JobReturn(status=JobStatus.COMPLETED, _return_value=objective)
