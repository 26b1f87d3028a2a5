"""Starting Python helpers that import the same code as this process."""

import os
import signal
import sys


def python_command(module: str) -> list[str]:
    # -P: the working directory must not come before a sweep's snapshot of the code.
    return [sys.executable, "-P", "-m", module]


def python_environment() -> dict[str, str]:
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    return {**os.environ, **one_thread, "PYTHONPATH": os.pathsep.join(sys.path)}


def leave_signals_to_parent() -> None:
    """Slurm signals every process of a job. A helper lives on until its parent has saved."""
    for number in (signal.SIGTERM, signal.SIGUSR2):
        signal.signal(number, signal.SIG_IGN)
