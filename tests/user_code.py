"""What a user might write. The reward terms are made to misbehave on request."""

import os
import time
from pathlib import Path

import torch

from rlframe.algos.ppo import PPO
from rlframe.env.noise import NoiseTerm


def past_the_trial(state):
    return (state.seconds > 0.2).any()


def orders(state, folder: str):
    """Dawdles while FOLDER/hold exists, and raises while FOLDER/fail does. In Slurm, hold3 is job 3's."""
    job = os.environ.get("SLURM_ARRAY_TASK_ID", "")
    if Path(folder, f"fail{job}").exists() and past_the_trial(state):
        raise ZeroDivisionError("told to fail")
    if Path(folder, f"hold{job}").exists():
        time.sleep(0.2)
    return 0 * state.distance


def fails_if(state, seed: int, unlucky: int, unless: str):
    if seed == unlucky and not Path(unless).exists() and past_the_trial(state):
        raise ZeroDivisionError("an unlucky seed")
    return 0 * state.distance


def pays_late(state, amount: str):
    return torch.where(state.seconds > 1, float(amount), 0.0)


class Stuck(NoiseTerm):
    def corrupt(self, value, memory, draws):
        return memory, memory


class Frozen(PPO):
    def update(self, batch, progress):
        return {}
