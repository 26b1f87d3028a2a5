"""`logger=wandb`. W&B runs in a process of its own, so that no outage can reach training."""

import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, PositiveFloat

from rlframe.files import read_mapping
from rlframe.loggers.logger import Logger
from rlframe.processes import python_command, python_environment
from rlframe.training.run_folder import RunFolder

NOT_LOGGED_IN = 3  # the mirror's exit code
UPLOADED = "wandb/uploaded.json"  # in the run folder, once W&B has all of it
_OFFLINE_SECONDS = 120
Name = Annotated[str, Field(pattern=r"^[^/\\#?%:]{1,128}$")]  # W&B's rule


@dataclass
class WandbLogger(Logger):
    project: Name
    entity: Name | None
    patience_seconds: PositiveFloat

    def __post_init__(self) -> None:
        self._live: subprocess.Popen[bytes] | None = None

    def start(self, folder: RunFolder, env_steps: int) -> None:
        if os.environ.get("WANDB_MODE") != "disabled":
            self._folder = folder
            (folder.path / UPLOADED).unlink(missing_ok=True)
            self._live = self._mirror("online")

    def finish(self) -> None:
        if self._live is None:
            return
        folder = self._folder
        if _wait(self._live, self.patience_seconds) == 0:
            print(f"W&B: {read_mapping(folder.path / UPLOADED)['url']}")
            return
        if folder.result()["status"] == "interrupted":
            return  # time is short, and the attempt that ends the run will mirror all of it
        reason = "is offline" if self._live.returncode == NOT_LOGGED_IN else "could not be reached"
        with suppress(OSError):  # a full disk
            for earlier in folder.path.glob("wandb/offline-run-*"):
                shutil.rmtree(earlier)
            if _wait(self._mirror("offline"), _OFFLINE_SECONDS) == 0:
                [saved] = folder.path.glob("wandb/offline-run-*")
                print(f"W&B {reason}. To upload this run: wandb sync {shlex.quote(str(saved))}")
                return
        print(f"W&B {reason}, and no offline copy was made. See {folder.path}/wandb/mirror.log")

    def _mirror(self, mode: str) -> subprocess.Popen[bytes]:
        (self._folder.path / "wandb").mkdir(exist_ok=True)
        with (self._folder.path / "wandb" / "mirror.log").open("ab") as log:
            return subprocess.Popen(
                [*python_command("rlframe.loggers.wandb_mirror"), self._folder.path, mode],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=python_environment(),
                start_new_session=True,
            )


def _wait(mirror: subprocess.Popen[bytes], seconds: float) -> int:
    try:
        mirror.communicate(timeout=seconds)  # closing its stdin says that the run has ended
    except subprocess.TimeoutExpired:
        os.killpg(mirror.pid, signal.SIGKILL)
    return mirror.wait()
