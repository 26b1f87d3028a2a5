"""What has become of each run. The folder says how it ended; the scheduler, whether it still lives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rlframe.errors import UserError
from rlframe.evaluation.measure import measure_of
from rlframe.files import is_locked, read_mapping
from rlframe.sweep import slurm
from rlframe.training.metrics import read_rows
from rlframe.training.run_folder import RunFolder

Queue = Callable[[str | None, str], dict[str, str] | None]


@dataclass(frozen=True)
class Status:
    # queued, running or unknown while it may still change by itself; then finished, failed,
    # interrupted, killed or damaged.
    state: str
    detail: str = ""

    @property
    def alive(self) -> bool:
        return self.state in ("queued", "running", "unknown")


def statuses(runs: Sequence[RunFolder]) -> list[Status]:
    queue = cache(slurm.queue)  # one question an array, however many jobs it has
    found = []
    for run in runs:
        try:
            found.append(_status(run, queue))
        except UserError as error:
            found.append(Status("damaged", str(error)))
    return found


def steps_done(run: RunFolder) -> int:
    rows = read_rows(run.metrics, -1)
    return int(rows[0]["env_steps"]) if rows else 0


def _status(run: RunFolder, queue: Queue) -> Status:
    result = run.result()
    if result["status"] not in ("finished", "failed"):
        job = read_mapping(run.job) if run.job.exists() else {"launcher": None}
        if living := _living(run, result, job, queue):
            return living
        result = run.result()  # it may have ended while we asked
        if result["status"] in ("queued", "running", "interrupted"):
            return _stopped(result, job, queue)
    if result["status"] == "failed":
        where = f" See {run.traceback}" if run.traceback.exists() else ""
        return Status("failed", " ".join(result["error"].split()) + where)
    score = result["evaluation"]
    measure = measure_of(score)
    return Status(
        "finished",
        f"{measure.name} {measure.show(measure.of(score))} in {score['episodes']} episodes "
        f"on {score['engine']}",
    )


def _living(
    run: RunFolder, result: dict[str, Any], job: dict[str, Any], queue: Queue
) -> Status | None:
    if job["launcher"] == "slurm":
        states = queue(job["cluster"], job["name"])
        if states is None and not run.in_use():
            return Status("unknown", f"{_name(job)}: Slurm does not answer")
        if states and slurm.is_active(states.get(job["id"])):
            return Status("queued" if states[job["id"]] == "PENDING" else "running", _name(job))
    if run.in_use():
        return Status("running")
    if (
        job["launcher"] == "local"
        and result["status"] != "interrupted"
        and is_locked(Path(job["alive"]))
    ):
        return Status(result["status"])
    return None


def _stopped(result: dict[str, Any], job: dict[str, Any], queue: Queue) -> Status:
    state = "killed" if result["status"] == "running" else "interrupted"
    detail = result.get("error") or (
        "died without saving" if state == "killed" else "never started"
    )
    if job["launcher"] == "slurm":
        ending = (queue(job["cluster"], job["name"]) or {}).get(job["id"])
        ending = ending or slurm.accounted_state(job["cluster"], job["id"]) or "gone"
        detail += f"; {_name(job)} is {ending}. See {job['log']}"
        state = "failed" if ending == "FAILED" and result["status"] == "queued" else state
    return Status(state, detail)


def _name(job: dict[str, Any]) -> str:
    return f"Slurm job {job['id']}" + (f" on {job['cluster']}" if job["cluster"] else "")
