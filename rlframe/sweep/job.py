"""What Submitit runs on a worker: one run folder, whose config is already frozen."""

import os
import signal
import sys
from pathlib import Path

from submitit.helpers import Checkpointable

from rlframe.training.run_folder import RunFolder
from rlframe.training.stopping import Stopped, StopRequest


class Job(Checkpointable):
    """Submitit requeues only a Checkpointable. There is no state to carry: it is all in the folder."""

    def __call__(self, path: str, gpu: str | None = None) -> None:
        if gpu:
            os.environ["CUDA_VISIBLE_DEVICES"] = gpu  # Submitit's local executor hides them all
        folder = RunFolder(Path(path))
        with folder.log.open("ab") as log:
            for stream in (sys.stdout, sys.stderr):
                stream.flush()
                os.dup2(log.fileno(), stream.fileno())
        requeue = signal.getsignal(signal.SIGUSR2)  # Submitit's handler
        try:
            with StopRequest() as stop:
                from rlframe.training.run import run

                run(folder, stop)
        except Stopped as stopped:
            print(f"Saved and {stopped}.", flush=True)
            if stopped.cause == signal.SIGUSR2 and callable(requeue):
                requeue(signal.SIGUSR2, None)
            # After TERM, Slurm decides whether to requeue. Returning would report success.
            sys.exit(stopped.exit_code)
