"""Train robot policies that work when their sensors are wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

    from rlframe.policy.policy import Policy

__version__ = "0.3.1"
__all__ = ["load_policy", "load_runs", "train"]

# A wheel holds conf/, tasks/ and algos/ inside this package; a checkout holds them beside it.
_checkout = Path(__file__).parent.parent
if (_checkout / "pyproject.toml").is_file() and (_checkout / "conf").is_dir():
    __path__.append(str(_checkout))


def train(overrides: Sequence[str] = ()) -> Path:
    """Does what `python -m rlframe` does with these words. Returns the run's or the sweep's folder."""
    from rlframe.commands import train
    from rlframe.commands.arguments import parse, prepare_process

    if isinstance(overrides, str):
        raise TypeError(f"train takes a list of words, as in train({overrides.split()}).")
    arguments = parse([str(word) for word in overrides])
    prepare_process(arguments.config_dirs)
    if arguments.help or arguments.show_config:
        raise ValueError("--help and --cfg train nothing. Use them on the command line.")
    folder = train.main(arguments)
    assert folder
    return folder


def load_runs(*folders: str | Path) -> DataFrame:
    """One row for each run in these runs and sweeps: its `folder`, its result and its `config.` keys."""
    import pandas

    from rlframe.training.run_folder import find_runs

    return pandas.json_normalize(
        [
            {"folder": run.path, **run.result(), "config": asdict(run.config())}
            for run in find_runs([Path(folder) for folder in folders])
        ]
    )


def load_policy(run: str | Path) -> Policy:
    """Load the policy of a run folder, or a policy file, for use in any control loop."""
    from rlframe.policy.file import load_actor  # torch takes seconds to import
    from rlframe.policy.policy import Policy

    return Policy(load_actor(Path(run)))
