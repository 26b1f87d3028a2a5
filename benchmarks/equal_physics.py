"""Time to 90% on the lift, for our PPO and for Stable-Baselines3's on our vectorised environment.

python benchmarks/equal_physics.py     (about 7 minutes on two idle cores)

The peer gets every aid that it can take: the curriculum, the training settings, repeated actions and
the derived features. A stack of observations stands in for memory. Its validation is not timed.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pandas
import torch
from measure import MAIN_JOB, judge, rlframe, row
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecEnv, VecFrameStack, VecNormalize

from rlframe.config.compose import compose, hydra_session, typed
from rlframe.config.schema import enabled
from rlframe.env.curriculum import Curriculum
from rlframe.gym import Batch
from rlframe.policy.actor import interface_for
from rlframe.policy.features import Features

GOAL, PATIENCE = 0.9, 240  # success on 128 episodes; seconds
WORLDS, ROLLOUT, REPEAT, STACK = 256, 16, 2, 4
PEER = {"gamma": 0.92, "gae_lambda": 0.8, "learning_rate": 1e-3, "n_epochs": 4, "batch_size": 512}
PEER |= {"ent_coef": 0.005, "policy_kwargs": {"net_arch": [128, 128], "log_std_init": -0.7}}
with hydra_session() as _session:
    CONFIG = typed(compose(_session, MAIN_JOB))


class Lift(VecEnv):
    def __init__(self, worlds: int, training: bool) -> None:
        self.batch = Batch("noisy_lift", worlds, repeat=REPEAT, training=training)
        rules = self.batch.worlds.rules
        interface = interface_for(rules, rules.readings, REPEAT)
        self._features = Features(interface, enabled(CONFIG.observation.features))
        self.successes: list[bool] = []
        seen = gymnasium.spaces.Box(-np.inf, np.inf, (self._features.size,))
        super().__init__(worlds, seen, self.batch.single_action_space)

    def reset(self) -> Any:
        self._action = torch.zeros(self.num_envs, 4)
        self._memory = torch.zeros(self.num_envs, self._features.memory_size)
        seen, self._memory = self._derive(self.batch.reset(seed=self._seeds[0] or 1)[0])
        return seen

    def step_async(self, actions: Any) -> None:
        self._action = torch.from_numpy(np.sign(actions) * actions**2)  # our action_exponent

    def step_wait(self) -> Any:
        readings, reward, terminated, truncated, info = self.batch.advance(self._action)
        last, memory = self._derive(readings)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if not (done := terminated | truncated).any():
            self._memory = memory
            return last, reward, done, infos
        for world in done.nonzero()[0]:
            infos[world]["terminal_observation"] = last[world]
            infos[world]["TimeLimit.truncated"] = truncated[world]
            infos[world]["is_success"] = info["is_success"][world]
        self.successes += info["is_success"][done].tolist()
        self.batch.worlds.reset(mask := torch.from_numpy(done))
        self._memory[mask] = self._action[mask] = 0
        seen, self._memory = self._derive(self.batch.worlds.seen)
        return seen, reward, done, infos

    def _derive(self, readings: dict[str, Any]) -> tuple[Any, torch.Tensor]:
        signals = {name: torch.as_tensor(values) for name, values in readings.items()}
        features, memory = self._features(signals | {"action": self._action}, self._memory)
        return features.numpy(), memory

    def close(self) -> None:
        self.batch.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.batch, attr_name)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    set_attr = env_method = None


def validate(model: PPO, training: VecNormalize, held_out: Lift) -> float:
    envs = VecNormalize(VecFrameStack(held_out, STACK), training=False)
    envs.obs_rms, outcomes = training.obs_rms, []

    def note(step: dict[str, Any], _: Any) -> None:
        outcomes.extend([step["info"]["is_success"]] if step["done"] else [])

    evaluate_policy(model, envs, held_out.num_envs, callback=note, warn=False)
    return float(np.mean(outcomes))


def peer(seed: int) -> tuple[float, int, float]:
    """Seconds, steps and success, when it reached the goal or patience ran out."""
    torch.set_num_threads(1)  # a second thread would spin on the physics' cores
    lift, held_out = Lift(WORLDS, training=True), Lift(128, training=False)
    curriculum = Curriculum(enabled(CONFIG.curriculum), lift.batch.worlds.rules)
    envs = VecNormalize(VecFrameStack(lift, STACK), gamma=PEER["gamma"])
    model = PPO("MlpPolicy", envs, n_steps=ROLLOUT, seed=seed, device="cpu", **PEER)
    model.learn(0)
    lift.batch.worlds.stagger()
    seconds = success = 0.0
    while seconds < PATIENCE and success < GOAL:
        started = time.monotonic()
        for _ in range(8):
            model.learn(WORLDS * ROLLOUT, reset_num_timesteps=False)
            steps, recent, lift.successes = lift.batch.worlds.steps, lift.successes, []
            curriculum.advance(steps / CONFIG.steps, torch.tensor(recent))
        seconds += time.monotonic() - started
        success = validate(model, envs, held_out)
        print(f"  {seconds:.0f} s, {steps:,} steps: {success:.0%}", file=sys.stderr, flush=True)
    return seconds, steps, success


def race(seed: int) -> float:
    """How many times as long the peer took."""
    with tempfile.TemporaryDirectory() as folder:
        words = ["validation_episodes=128", "validate_every=65536", "referee=null", "videos=false"]
        settings = [f"evaluation.{word}" for word in words]
        rlframe(*MAIN_JOB, f"seed={seed}", *settings, f"hydra.run.dir={folder}")
        metrics = pandas.read_csv(Path(folder, "metrics.csv"))
    ours = metrics[metrics["validation/success"] >= GOAL].iloc[0]
    seconds, steps, success = peer(seed)
    ours_cell = f"{ours.train_seconds:.0f} s, {ours.env_steps:,.0f} steps"
    peer_cell = f"{seconds:.0f} s, {steps:,} steps" + f", and only {success:.0%}" * (success < GOAL)
    row(seed, ours_cell, peer_cell, f"{seconds / ours.train_seconds:.1f}")
    return seconds / ours.train_seconds


if __name__ == "__main__":
    row("Seed", "rlframe", "Stable-Baselines3", "Ratio")
    judge({f"seed {seed} twice as fast": race(seed) >= 2 for seed in range(3)})
