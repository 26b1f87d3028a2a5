"""Turns a GPU's lack of memory into a number of worlds that would fit."""

import gc
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import torch

from rlframe.config.schema import Config
from rlframe.errors import UserError
from rlframe.training.run_folder import RunFolder
from rlframe.training.trainer import Trainer

_SIGNS = ("out of memory", "Failed to allocate", "ALLOC_FAILED")  # torch's, Warp's and cuBLAS's
_ROUND = 64  # worlds
_MARGIN = 0.8


@contextmanager
def explaining_lack_of_memory(config: Config) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not _on_full_gpu(error):
            raise
        traceback.clear_frames(error.__traceback__)  # they hold the memory
        worlds = config.algo["worlds"]
        fitting = min(_worlds_that_fit(config), worlds // 2)
        advice = f"About {fitting:,} would: add algo.worlds={fitting}."
        raise UserError(
            f"algo.worlds={worlds} do not fit in the GPU's free memory. "
            + (advice if fitting else "Hardly any would. Is another program using it?")
        ) from error


def _on_full_gpu(error: RuntimeError) -> bool:
    return torch.cuda.is_available() and any(sign in str(error) for sign in _SIGNS)


def _worlds_that_fit(config: Config) -> int:
    """From what one batch of a sixteenth as many takes, learning included."""
    gc.collect()
    torch.cuda.empty_cache()
    few, (free, _) = (
        _ROUND * max(1, config.algo["worlds"] // 16 // _ROUND),
        torch.cuda.mem_get_info(),
    )
    try:
        with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
            smaller = replace(config, algo=config.algo | {"worlds": few})
            algorithm = Trainer(smaller, RunFolder(Path(scratch)), stack).algorithm
            algorithm.update(next(algorithm.batches()), 0.0)
            taken = max(1, free - torch.cuda.mem_get_info()[0])
    except RuntimeError as error:
        if _on_full_gpu(error):
            return 0
        raise
    return int(_MARGIN * few * free / taken) // _ROUND * _ROUND
