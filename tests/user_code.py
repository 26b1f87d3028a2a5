"""Reward terms as a user might write them, made to misbehave on request."""

import os
import time
from pathlib import Path

import torch


def orders(state, folder: str):
    """Dawdles while FOLDER/hold exists, and raises while FOLDER/fail does. In Slurm, hold3 is job 3's."""
    job = os.environ.get("SLURM_ARRAY_TASK_ID", "")
    if Path(folder, f"fail{job}").exists():
        raise ZeroDivisionError("told to fail")
    if Path(folder, f"hold{job}").exists():
        time.sleep(0.2)
    return 0 * state.distance


def fails_if(state, seed: int, unlucky: int, unless: str):
    if seed == unlucky and not Path(unless).exists():
        raise ZeroDivisionError("an unlucky seed")
    return 0 * state.distance


def pays_late(state, amount: str):
    return torch.where(state.seconds > 1, float(amount), 0.0)
