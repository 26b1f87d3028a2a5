"""An object that lives in a process of its own. Imports no torch.

A plain subprocess: multiprocessing would import the user's script, and torch, into each.
"""

import gc
import os
import pickle
import pkgutil
import subprocess
import traceback
from collections.abc import Iterator
from io import BufferedReader
from typing import Any

from rlframe.processes import leave_signals_to_parent, python_command, python_environment


class Worker:
    """Builds `target(*arguments)` there. Every `send` is answered by one `receive`."""

    def __init__(self, target: str, *arguments: Any) -> None:
        self._process = subprocess.Popen(
            python_command(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=python_environment(),
            start_new_session=True,  # Ctrl-C is the parent's to handle; the worker ends with its pipe
        )
        self.send(target, *arguments)

    def send(self, method: str, *arguments: Any) -> None:
        assert self._process.stdin
        pickle.dump((method, arguments), self._process.stdin)
        self._process.stdin.flush()

    def receive(self) -> Any:
        assert self._process.stdout
        try:
            reply = pickle.load(self._process.stdout)
        except EOFError:
            raise RuntimeError(
                f"A simulator's worker died with exit code {self._process.wait()}."
            ) from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


def serve() -> None:
    leave_signals_to_parent()
    # Replies get the real stdout; whatever a library prints goes to stderr.
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    for reply in _replies(requests):
        pickle.dump(reply, replies)
        replies.flush()
    os._exit(0)  # the parent has died, and GL contexts complain as Python tidies up


def _replies(requests: BufferedReader) -> Iterator[Any]:
    try:
        target, arguments = pickle.load(requests)
        served = pkgutil.resolve_name(target)(*arguments)
        gc.collect()
        gc.freeze()  # shortens the collection that robosuite makes at every reset
        while requests.peek(1):
            method, arguments = pickle.load(requests)
            yield getattr(served, method)(*arguments)
    except Exception as error:
        # As text, since not every exception can be pickled.
        failure = RuntimeError(f"A simulator's worker failed: {type(error).__name__}: {error}")
        failure.add_note(traceback.format_exc())
        yield failure
        requests.read()  # or the parent's next send would hide the cause behind a broken pipe


if __name__ == "__main__":
    serve()
