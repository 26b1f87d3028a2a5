"""The camera's lift, the study of senses beside it, and the article.

python benchmarks/camera.py DIR study     (about 40 minutes on two cores)
python benchmarks/camera.py DIR speed     (about 5 minutes on two idle cores)
python benchmarks/camera.py DIR article   (about 30 minutes)
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from lanes import Measured, evaluate, python, train
from measure import judge, lift_and_force, rate, read, rlframe, row

from rlframe.sim.gl import gl_backend
from rlframe.sim.referee import import_robosuite

NOISE = "noise=xy_uniform_0.10"
SENSES, SEEDS = ("camera", "touch", "position"), (0, 1)
SIZES = "sizes=0,0.025,0.05,0.1,0.15"
PEER_STEPS = 1024  # one round of collecting and learning


def study(root: Path) -> None:
    sweep, script = root / "senses", root / "script"
    if not sweep.exists():
        swept = [f"observation={','.join(SENSES)}", f"seed={','.join(map(str, SEEDS))}"]
        rlframe("-m", NOISE, *swept, "cluster=local", f"hydra.sweep.dir={sweep}")
    train(script, f"algo=scripted {NOISE}")
    names = [f"{sense}, seed {seed}" for sense in SENSES for seed in SEEDS]
    folders = {name: sweep / str(job) for job, name in enumerate(names)} | {"script": script}
    runs = {name: Measured(each, 0, read(each / "result.json")) for name, each in folders.items()}
    row("Policy", "robosuite", "cpu", "Time to lift", "Peak force", "Training")
    for name, run in runs.items():
        cpu, seconds = run.result["evaluations"]["cpu"], run.result["train_seconds"]
        row(name, rate(run.score), rate(cpu), *lift_and_force(run.score), f"{seconds:.0f} s")
    cameras = [runs[name] for name in names[: len(SEEDS)]]
    for run in cameras:
        shuffled = evaluate(run, "observation.camera.shuffled=true", cores=2)
        print(f"Seed {run.result['seed']} on another episode's pictures: {rate(shuffled)}")
    if not (script / "robustness.json").exists():
        python("-m", "rlframe", "robustness", sweep, script, SIZES, "episodes=200", cores=2)
    rlframe("report", sweep, script, f"out={root / 'study.html'}")
    judge(
        {
            "90% on robosuite's pictures": min(run.score["success_rate"] for run in cameras) >= 0.9,
            "30 minutes of training": max(run.result["train_seconds"] for run in cameras) <= 1800,
        }
    )


class StockLift(gymnasium.Env):
    """robosuite's Lift with the same readings."""

    def __init__(self) -> None:
        picture = {"camera_names": "frontview", "camera_heights": 128, "camera_widths": 128}
        robosuite = import_robosuite(gl_backend())
        self._env = robosuite.make("Lift", robots="Panda", reward_shaping=True, **picture)
        self.action_space = gymnasium.spaces.Box(*self._env.action_spec)
        self.observation_space = gymnasium.spaces.Dict(
            image=gymnasium.spaces.Box(0, 255, (128, 128, 3), np.uint8),
            state=gymnasium.spaces.Box(-np.inf, np.inf, (8,)),
        )

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        return self._seen(self._env.reset()), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, done, _ = self._env.step(action)
        return self._seen(observation), reward, False, done, {}

    def _seen(self, observation: dict[str, Any]) -> dict[str, Any]:
        state = [observation[key] for key in ("cube_pos", "robot0_eef_pos", "robot0_gripper_qpos")]
        return {"image": observation["frontview_image"], "state": np.concatenate(state)}


def speed(root: Path) -> None:
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import SubprocVecEnv

    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "LP_NUM_THREADS": "0"}  # a core for each worker
    torch.set_num_threads(2)
    workers = SubprocVecEnv([StockLift, StockLift])
    model = PPO("MultiInputPolicy", workers, n_steps=PEER_STEPS // 2, seed=0, device="cpu")
    model.learn(0)  # resets the workers
    workers.step(np.zeros((2, 7)))  # compiles its controller
    started = time.monotonic()
    model.learn(PEER_STEPS, reset_num_timesteps=False)
    peer = PEER_STEPS / (time.monotonic() - started)
    workers.close()
    row("", "Steps a second", "Times the peer", "Peak memory")
    row("Stable-Baselines3", f"{peer:.1f}", "", "")
    measured = {}
    for every, steps in ((10, 100_000), (2, 30_000)):
        with tempfile.TemporaryDirectory() as folder:
            words = [f"observation.camera.every={every}", f"steps={steps}", "evaluation.episodes=2"]
            words += ["evaluation.training_engine_episodes=2", f"hydra.run.dir={folder}"]
            peak = rlframe("observation=camera", NOISE, *words).peak_gb
            result = read(Path(folder, "result.json"))
        ours = result["env_steps"] / result["train_seconds"]
        measured[every] = ours / peer, peak
        row(f"rlframe, every={every}", f"{ours:,.0f}", f"{ours / peer:.0f}", f"{peak:.1f} GB")
    judge({"20 times the peer": measured[10][0] >= 20, "under 6 GB": measured[10][1] < 6})


def article(root: Path) -> None:
    run = train(root / "article", "experiment=article", cores=2)
    print((run.folder / "epilogue.txt").read_text())
    for engine, score in run.result["evaluations"].items():
        print(f"{engine}: {rate(score)} of {score['episodes']} episodes")
    judge({f"30 minutes ({run.seconds:.0f} s)": run.seconds <= 1800})


if __name__ == "__main__":
    {"study": study, "speed": speed, "article": article}[sys.argv[2]](Path(sys.argv[1]).resolve())
