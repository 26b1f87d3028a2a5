"""Turns signals into a request that the run answers when it can save."""

import signal
import threading
from pathlib import Path
from types import FrameType
from typing import Any, Self

# Ctrl-C, a closed terminal, pre-emption or scancel, and Slurm's warning of the time limit.
_SIGNALS = (signal.SIGINT, signal.SIGHUP, signal.SIGTERM, signal.SIGUSR2)


class Stopped(Exception):
    def __init__(self, cause: signal.Signals, resumable: Path | None = None) -> None:
        super().__init__(f"stopped by {cause.name}")
        self.cause, self.resumable = cause, resumable
        self.exit_code = 128 + cause


class StopRequest:
    """Unlike TorchRL's, it is in place before torch is imported, and bears Slurm's repeated signals."""

    def __init__(self) -> None:
        self.cause: signal.Signals | None = None
        self._replaced: dict[signal.Signals, Any] = {}

    def raise_if_requested(self) -> None:
        if self.cause:
            raise Stopped(self.cause)

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):  # nohup
                    self._replaced[number] = signal.signal(number, self._note)
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._replaced.items():
            signal.signal(number, handler)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if self.cause == number == signal.SIGINT:
            raise KeyboardInterrupt  # a second Ctrl-C does not wait
        if self.cause != signal.SIGTERM:  # a cancelled job must not requeue itself
            self.cause = signal.Signals(number)
