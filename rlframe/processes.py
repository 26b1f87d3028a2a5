"""Starting Python helpers that import the same code as this process."""

import os
import signal
import sys

_FRUGAL = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "LP_NUM_THREADS": "0",  # OSMesa's
    # glibc would keep 100 MB that each robosuite worker frees after compiling a model.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "1000000",
    "MALLOC_TRIM_THRESHOLD_": "1000000",
}


def python_command(module: str) -> list[str]:
    # -P: the working directory must not come before a sweep's snapshot of the code.
    return [sys.executable, "-P", "-m", module]


def python_environment(frugal: bool = True) -> dict[str, str]:
    """Frugal settings suit helpers, but would slow the training that a dispatcher starts."""
    return {**os.environ, **(_FRUGAL if frugal else {}), "PYTHONPATH": os.pathsep.join(sys.path)}


def leave_signals_to_parent() -> None:
    """Slurm signals every process of a job. A helper lives on until its parent has saved."""
    for number in (signal.SIGTERM, signal.SIGUSR2):
        signal.signal(number, signal.SIG_IGN)
