"""`logger=tensorboard`"""

import math
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from rlframe.errors import UserError
from rlframe.loggers.logger import Logger
from rlframe.training.run_folder import RunFolder


class TensorBoardLogger(Logger):
    def __init__(self) -> None:
        if not find_spec("tensorboard"):
            raise UserError("logger=tensorboard needs TensorBoard. Run: pip install tensorboard")
        self._writer: Any = None

    def start(self, folder: RunFolder, env_steps: int) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self._writer = SummaryWriter(folder.path / "tensorboard", purge_step=env_steps + 1)

    def log(self, row: Mapping[str, float]) -> None:
        for name, value in row.items():
            if name != "env_steps" and not math.isnan(value):
                self._writer.add_scalar(name, value, row["env_steps"])

    def finish(self) -> None:
        if self._writer:
            self._writer.close()
