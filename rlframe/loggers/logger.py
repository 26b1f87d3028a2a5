"""What a logger offers. The run folder is the record; a logger only mirrors it."""

from collections.abc import Mapping

from rlframe.training.run_folder import RunFolder


class Logger:
    """On its own it adds nothing to the metrics.csv that every run writes."""

    def start(self, folder: RunFolder, env_steps: int) -> None:
        """Rows after `env_steps` that an interrupted attempt logged will come again."""

    def log(self, row: Mapping[str, float]) -> None:
        """Called in the training loop, so it must not wait for a network."""

    def finish(self) -> None:
        """Called once result.json is written, however the run ended, even before `start`."""
