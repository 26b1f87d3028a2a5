"""Submits run folders, and follows them to their end."""

import shlex
import time
from collections import Counter
from collections.abc import Sequence

from rlframe.errors import UserError
from rlframe.sweep import local, slurm
from rlframe.sweep.cluster import Cluster
from rlframe.sweep.folder import SweepFolder
from rlframe.sweep.status import Status, statuses
from rlframe.training.code import Code
from rlframe.training.progress import Progress
from rlframe.training.run_folder import RunFolder, find_runs
from rlframe.training.stopping import Stopped, StopRequest

_POLL_SECONDS = {"local": 0.5, "slurm": 10.0}  # a shared controller deserves some peace


def submit(runs: Sequence[RunFolder], sweep: SweepFolder, cluster: Cluster, code: Code) -> None:
    python = sweep.python_with_snapshot(code)
    with StopRequest() as stop:
        dispatcher = None
        if cluster.launcher == "slurm":
            slurm.submit(runs, sweep, cluster, python)
        else:
            dispatcher = local.submit(runs, sweep, python)
        print(f"Follow them with: {command('status', sweep)}", flush=True)
        if not cluster.wait:
            return
        try:
            _follow(runs, _POLL_SECONDS[cluster.launcher], stop)
        except Stopped as stopped:
            if dispatcher is None or stopped.cause.name == "SIGHUP":
                print("The jobs carry on.")
                raise KeyboardInterrupt from None
            dispatcher.terminate()
            raise Stopped(stopped.cause, sweep.path) from None
        finally:
            if dispatcher and (not stop.cause or stop.cause.name != "SIGHUP"):
                dispatcher.wait()


def conclude(sweep: SweepFolder) -> None:
    """Says what to do next. A sweep with unfinished jobs is an error."""
    counts = Counter(status.state for status in statuses(find_runs([sweep.path])))
    if set(counts) != {"finished"}:
        raise UserError(f"{tally(counts)}. To rerun what is unfinished: {command('resume', sweep)}")
    print(f"{tally(counts)}. Next: {command('report', sweep)}")


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {state}" for state, count in counts.most_common())


def command(name: str, sweep: SweepFolder) -> str:
    return f"python -m rlframe {name} {shlex.quote(str(sweep.path))}"


def _follow(runs: Sequence[RunFolder], poll_seconds: float, stop: StopRequest) -> None:
    latest = dict.fromkeys(runs, Status("queued"))
    with Progress("Sweep", len(runs), "jobs", periodic_lines=False) as progress:
        while alive := [run for run, status in latest.items() if status.alive]:
            for _ in range(round(poll_seconds / 0.1)):
                stop.raise_if_requested()
                time.sleep(0.1)
            for run, status in zip(alive, statuses(alive), strict=True):
                if status.state != latest[run].state:
                    progress.say(
                        f"Job {run.path.name} {status.state}"
                        + (f": {status.detail}" if status.detail else "")
                    )
                latest[run] = status
            progress.show(sum(not status.alive for status in latest.values()))
