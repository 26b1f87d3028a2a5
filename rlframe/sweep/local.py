"""Local sweeps. A detached dispatcher hands jobs to Submitit, as many at a time as there are cores,
or GPUs if the jobs need one.
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from submitit import LocalExecutor

from rlframe.cores import allotted_cores
from rlframe.files import lock, write_json
from rlframe.gpus import allotted_gpus
from rlframe.processes import python_command, python_environment
from rlframe.sweep.folder import SweepFolder
from rlframe.sweep.job import Job
from rlframe.training.run_folder import RunFolder
from rlframe.training.stopping import StopRequest

_NO_TIME_LIMIT = 10**8  # minutes


def submit(runs: Sequence[RunFolder], sweep: SweepFolder, python: str) -> subprocess.Popen[bytes]:
    """Returns the dispatcher. TERM makes it stop every job cleanly."""
    folder = sweep.new_submission()
    gpus = _gpus_for(runs)
    plan = {"python": python, "gpus": gpus, "runs": [str(run.path.resolve()) for run in runs]}
    write_json(folder / "plan.json", plan)
    alive = lock(folder / "alive")  # the dispatcher inherits it, and holds it while it lives
    assert alive
    with alive, (folder / "dispatcher.log").open("ab") as log:
        for run in runs:
            write_json(run.job, {"launcher": "local", "alive": alive.name})
        dispatcher = subprocess.Popen(
            [*python_command("rlframe.sweep.local"), folder],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=python_environment(frugal=False),
            pass_fds=[alive.fileno()],
            start_new_session=True,
        )
    cores = allotted_cores()
    together = min(cores, len(gpus) or cores, len(runs))
    print(
        f"Running {len(runs)} job(s) locally, {together} at a time on {cores} core(s) "
        f"(process {dispatcher.pid}).",
        flush=True,
    )
    return dispatcher


def _gpus_for(runs: Sequence[RunFolder]) -> list[str]:
    return allotted_gpus() if any(run.needs_gpu() for run in runs) else []


def dispatch(folder: Path) -> None:
    plan = json.loads((folder / "plan.json").read_bytes())
    waiting = [RunFolder(Path(path)) for path in plan["runs"]]
    executor = LocalExecutor(folder, python=plan["python"])
    executor.update_parameters(timeout_min=_NO_TIME_LIMIT, stderr_to_stdout=True)
    free = allotted_cores()
    slots: list[str | None] = plan["gpus"] or [None] * free
    running: list[tuple[RunFolder, Any, int, str | None]] = []
    with StopRequest() as stop:
        while running or (waiting and not stop.cause):
            while waiting and free and slots and not stop.cause:
                cores = max(1, free // min(len(waiting), len(slots)))
                os.environ["LOKY_MAX_CPU_COUNT"] = str(cores)  # read by the job's allotted_cores
                run, gpu, free = waiting.pop(0), slots.pop(), free - cores
                running.append((run, executor.submit(Job(), str(run.path), gpu), cores, gpu))
            time.sleep(0.2)
            for run, job, cores, gpu in list(running):
                if job.done():
                    running.remove((run, job, cores, gpu))
                    slots.append(gpu)
                    free += cores
                    _note_silent_death(run, job, stop)
                elif stop.cause:  # again and again: a job that is starting up ignores it
                    os.kill(int(job.job_id), signal.SIGTERM)


def _note_silent_death(run: RunFolder, job: Any, stop: StopRequest) -> None:
    if not stop.cause and not run.in_use() and run.result()["status"] in ("queued", "running"):
        run.mark(
            "failed", error=f"The process was killed, perhaps for memory. See {job.paths.stdout}"
        )


if __name__ == "__main__":
    dispatch(Path(sys.argv[1]))
