"""The Hydra launcher. Hydra accepts launchers only from this namespace; the work is in rlframe.sweep."""

from collections.abc import Sequence
from typing import Any

from hydra.core.utils import JobReturn
from hydra.plugins.launcher import Launcher


class DelegatingLauncher(Launcher):
    """Hands each batch of overrides to the task function, which freezes and submits the jobs.

    The stock Submitit launcher composes a job's config on the worker, from whatever the YAML files
    say by then.
    """

    def setup(self, *, hydra_context: Any, task_function: Any, config: Any) -> None:
        self._launch = task_function

    def launch(
        self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int
    ) -> Sequence[JobReturn]:
        outcomes: Sequence[JobReturn] = self._launch(job_overrides, initial_job_idx)
        return outcomes
