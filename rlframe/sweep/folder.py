"""The sweep folder: one run folder a job, the code that they run, and how to submit them again."""

import os
import secrets
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rlframe.errors import UserError
from rlframe.files import read_mapping, write_json
from rlframe.training.code import Code
from rlframe.training.run_folder import FORMAT, RunFolder


class SweepFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest = path / "sweep.json"

    def holds_sweep(self) -> bool:
        return self._manifest.exists()

    def refuse_if_taken(self) -> None:
        if self.holds_sweep() or RunFolder(self.path).holds_run():
            raise UserError(
                f"{self.path} already holds runs, and a run is never overwritten. "
                "Choose another folder, or carry them on with the resume command."
            )
        if "%" in str(self.path.resolve()):
            raise UserError(
                f"Slurm and Submitit read the % in {self.path} as a pattern. Rename it."
            )

    def create(self, cluster_overrides: Sequence[str], config_dirs: Sequence[Path]) -> None:
        try:
            self._manifest.touch(exist_ok=False)  # of two racing processes, one fails here
        except FileExistsError:
            self.refuse_if_taken()
        # Set-up lines typed on the command line are not kept: resume asks for them again.
        kept = [
            "cluster.setup=???" if "cluster.setup" in word or "cluster={" in word else word
            for word in cluster_overrides
        ]
        folders = [str(folder.resolve()) for folder in config_dirs]
        write_json(self._manifest, {"format": FORMAT, "cluster": kept, "config_dirs": folders})

    def manifest(self) -> dict[str, Any]:
        return read_mapping(self._manifest)

    def new_submission(self) -> Path:
        """A private folder for Submitit's files."""
        (self.path / "submitit").mkdir(mode=0o700, exist_ok=True)
        submission = self.path.resolve() / "submitit" / secrets.token_hex(4)
        submission.mkdir()
        return submission

    def python_with_snapshot(self, code: Code) -> str:
        """The shell command for a Python that imports the code as it is now."""
        snapshot = code.snapshot(self.path.resolve() / "code")
        path = filter(None, [str(snapshot), str(Path.cwd()), os.environ.get("PYTHONPATH")])
        return shlex.join(["env", f"PYTHONPATH={os.pathsep.join(path)}", sys.executable, "-P"])
