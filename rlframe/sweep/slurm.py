"""Submitting job arrays to Slurm, and asking each cluster about its own jobs."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from submitit import SlurmExecutor
from submitit.core.utils import FailedJobError, FailedSubmissionError

from rlframe.errors import UserError
from rlframe.files import write_json
from rlframe.sweep.cluster import Cluster
from rlframe.sweep.folder import SweepFolder
from rlframe.sweep.job import Job
from rlframe.training.run_folder import RunFolder

_ENDED = (
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
)


def submit(runs: Sequence[RunFolder], sweep: SweepFolder, cluster: Cluster, python: str) -> None:
    """One array a cluster. `sbatch --clusters=a,b` would send the whole array to just one of them."""
    names: Sequence[str | None] = cluster.clusters or [None]
    for index, name in enumerate(names):
        if share := runs[index :: len(names)]:
            # A folder each, since two clusters hand out the same job ids.
            array = _submit_array(share, sweep.new_submission(), cluster, name, python)
            place = f"Slurm cluster {name}" if name else "Slurm"
            print(f"Submitted {len(share)} job(s) to {place} as {array}.", flush=True)


def _submit_array(
    runs: Sequence[RunFolder], folder: Path, cluster: Cluster, name: str | None, python: str
) -> str:
    job_name = f"rlframe-{folder.name}"
    executor = SlurmExecutor(folder, max_num_timeout=cluster.max_requeues, python=python)
    executor.update_parameters(
        job_name=job_name,
        partition=cluster.partition,
        account=cluster.account,
        cpus_per_task=cluster.cpus,
        srun_args=[f"--cpus-per-task={cluster.cpus}"],  # Slurm 22.05 does not pass it on
        gpus_per_node=cluster.gpus or int(any(run.needs_gpu() for run in runs)) or None,
        mem=f"{round(cluster.memory_gb * 1024)}M",
        time=cluster.minutes,
        signal_delay_s=cluster.warning_seconds,
        setup=cluster.setup,
        stderr_to_stdout=True,
        wckey=None,
        additional_parameters={"requeue": True}
        | ({"clusters": name} if name else {})
        | cluster.sbatch,
    )
    try:
        jobs = executor.map_array(Job(), [str(run.path.resolve()) for run in runs])
    except (FailedJobError, FailedSubmissionError) as error:
        reason = " ".join(str(error).split())
        raise UserError(
            f"Slurm refused the jobs: {reason} Put that right, then use the resume command."
        ) from error
    finally:
        for script in folder.glob("*.sh"):  # holds the set-up lines; Slurm keeps its own copy
            script.unlink()
    for run, job in zip(runs, jobs, strict=True):
        record = {"launcher": "slurm", "cluster": name, "name": job_name, "id": job.job_id}
        write_json(run.job, record | {"log": str(job.paths.stdout)})
    return str(jobs[0].job_id.split("_")[0])


def queue(cluster: str | None, job_name: str) -> dict[str, str] | None:
    """The states of the jobs that a cluster still remembers, by id. None if it does not answer."""
    lines = _ask(
        cluster,
        "squeue",
        "--noheader",
        "--array",
        "--states=all",
        f"--name={job_name}",
        "--format=%i|%T",
    )
    return None if lines is None else dict(line.split("|") for line in lines if "|" in line)


def accounted_state(cluster: str | None, job_id: str) -> str | None:
    """How a job that has left the queue ended, where the cluster keeps accounts."""
    lines = _ask(
        cluster,
        "sacct",
        "--noheader",
        "--allocations",
        "--parsable2",
        f"--jobs={job_id}",
        "--format=State",
    )
    return lines[-1] if lines else None


def is_active(state: str | None) -> bool:
    return state is not None and state not in _ENDED


def _ask(cluster: str | None, *command: str) -> list[str] | None:
    where = [f"--clusters={cluster}"] if cluster else []
    try:
        answer = subprocess.run(
            [*command, *where], capture_output=True, text=True, timeout=30, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return answer.stdout.splitlines()
