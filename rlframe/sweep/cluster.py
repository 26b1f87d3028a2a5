"""Where a sweep runs. These settings stay out of run configs, because set-up lines often hold keys."""

import shutil
import subprocess
from dataclasses import dataclass
from typing import Annotated, Literal

from omegaconf import DictConfig
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, with_config

from rlframe.config.compose import resolved
from rlframe.config.schema import STRICT
from rlframe.config.validation import validate
from rlframe.errors import UserError

Word = Annotated[str, Field(pattern=r"^\S+$", coerce_numbers_to_str=True)]


@with_config(STRICT)
@dataclass
class Cluster:
    launcher: Literal["auto", "local", "slurm"]
    wait: bool
    clusters: list[Word]
    partition: Word | None
    account: Word | None
    cpus: PositiveInt
    gpus: NonNegativeInt
    memory_gb: PositiveFloat
    minutes: PositiveInt
    warning_seconds: PositiveInt
    max_requeues: NonNegativeInt
    setup: list[str]
    sbatch: dict[Word, Annotated[str, Field(pattern=r"^.*$")] | int | bool]


def cluster_of(composed: DictConfig) -> Cluster:
    """With `auto` decided."""
    cluster: Cluster = validate(resolved(composed, ["cluster"])["cluster"], Cluster, "cluster")
    if cluster.launcher == "auto":
        cluster.launcher = "slurm" if _slurm_is_set_up() else "local"
    if cluster.launcher == "slurm":
        if not shutil.which("sbatch"):
            raise UserError("There is no sbatch here. Use cluster=local, or log in to the cluster.")
        if cluster.warning_seconds >= 60 * cluster.minutes:
            raise UserError(
                f"cluster.warning_seconds={cluster.warning_seconds} must be less than the time "
                f"limit, cluster.minutes={cluster.minutes}."
            )
    return cluster


def _slurm_is_set_up() -> bool:
    """An sbatch that belongs to no cluster cannot even print its version."""
    sbatch = shutil.which("sbatch")
    return bool(
        sbatch and subprocess.run([sbatch, "--version"], capture_output=True).returncode == 0
    )
