"""Steps a second, learning included, beside Stable-Baselines3's PPO on two stock robosuite workers.

python benchmarks/throughput.py     (about 3 minutes on two idle cores)
"""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import MAIN_JOB, judge, read, rlframe

from rlframe.sim.referee import import_robosuite

PEER_STEPS = 8192  # two whole rounds of collecting and learning at its default settings


def stock_lift() -> Any:
    robosuite = import_robosuite()
    from robosuite.wrappers import GymWrapper

    settings = {"has_offscreen_renderer": False, "use_camera_obs": False, "reward_shaping": True}
    return GymWrapper(robosuite.make("Lift", robots="Panda", **settings))


def peer_steps_a_second(threads: int) -> float:
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import SubprocVecEnv

    torch.set_num_threads(threads)
    workers = SubprocVecEnv([stock_lift, stock_lift])
    model = PPO("MlpPolicy", workers, seed=0, device="cpu")
    workers.reset()
    workers.step(workers.action_space.sample()[None].repeat(2, axis=0))  # compiles its controller
    started = time.monotonic()
    model.learn(PEER_STEPS)
    seconds = time.monotonic() - started
    workers.close()
    return PEER_STEPS / seconds


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or the peer's two workers would fight over the cores
    peer = max(peer_steps_a_second(threads) for threads in (1, 2))  # whichever suits it
    with tempfile.TemporaryDirectory() as folder:
        rlframe(*MAIN_JOB, "evaluation.referee=null", f"hydra.run.dir={folder}")
        result = read(Path(folder, "result.json"))
    steps, seconds, physics = (
        result[name] for name in ("env_steps", "train_seconds", "physics_seconds")
    )
    print(f"Stable-Baselines3  {peer:8,.0f} steps/s")
    print(f"rlframe            {steps / seconds:8,.0f} steps/s, {steps / seconds / peer:.0f} times")
    print(
        f"its bare physics   {steps / physics:8,.0f} steps/s, {physics / seconds:.0%} of its time"
    )
    judge({"at least 40 times the peer": steps / seconds >= 40 * peer})


if __name__ == "__main__":
    main()
