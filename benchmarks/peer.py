"""One Stable-Baselines3 run, as a process of its own: train, then play the given episodes.

Reads its job as JSON on stdin, and prints the mean return and the training time.
"""

import json
import sys
import time
from typing import Any

import gymnasium
import numpy as np
import stable_baselines3
import torch
from stable_baselines3.common.env_util import make_vec_env

# From hyperparams/{ppo,dqn,sac}.yml of RL Baselines3 Zoo.
ZOO: dict[tuple[str, str], dict[str, Any]] = {
    ("CartPole-v1", "ppo"): {
        "n_envs": 8,
        "n_steps": 32,
        "batch_size": 256,
        "gae_lambda": 0.8,
        "gamma": 0.98,
        "n_epochs": 20,
        "learning_rate": lambda left: 1e-3 * left,
        "clip_range": lambda left: 0.2 * left,
    },
    ("CartPole-v1", "dqn"): {
        "learning_rate": 2.3e-3,
        "batch_size": 64,
        "buffer_size": 100_000,
        "learning_starts": 1000,
        "target_update_interval": 10,
        "train_freq": 256,
        "gradient_steps": 128,
        "exploration_fraction": 0.16,
        "exploration_final_eps": 0.04,
        "policy_kwargs": {"net_arch": [256, 256]},
    },
    ("Pendulum-v1", "ppo"): {
        "n_envs": 4,
        "n_steps": 1024,
        "gamma": 0.9,
        "learning_rate": 1e-3,
        "use_sde": True,
        "sde_sample_freq": 4,
    },
    ("Pendulum-v1", "sac"): {"learning_rate": 1e-3},
}


def mean_return(model: Any, name: str, seeds: list[int]) -> float:
    """All episodes at once, so that scoring costs the peer no more than it costs rlframe."""
    envs = [gymnasium.make(name) for _ in seeds]
    playing = {env: env.reset(seed=seed)[0] for env, seed in zip(envs, seeds, strict=True)}
    total = 0.0
    while playing:
        actions, _ = model.predict(np.array([*playing.values()]), deterministic=True)
        for env, action in zip(list(playing), actions, strict=True):
            playing[env], reward, terminated, truncated, _ = env.step(action)
            total += float(reward)
            if terminated or truncated:
                del playing[env]
    return total / len(seeds)


def main(name: str, algo: str, seed: int, steps: int, episodes: list[int]) -> None:
    torch.set_num_threads(1)  # it has one core, as rlframe has
    settings = dict(ZOO.get((name, algo), {}))
    env = make_vec_env(name, settings.pop("n_envs", 1), seed)
    model = getattr(stable_baselines3, algo.upper())("MlpPolicy", env, seed=seed, **settings)
    started = time.monotonic()
    model.learn(steps)
    seconds = time.monotonic() - started
    print(json.dumps({"train_seconds": seconds, "mean_return": mean_return(model, name, episodes)}))


if __name__ == "__main__":
    main(**json.load(sys.stdin))
