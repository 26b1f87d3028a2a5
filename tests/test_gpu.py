"""Warp runs the GPU engine's kernels on the CPU too. Only its graphs and its speed need a GPU."""

import json
import os

import pytest
import torch
from helpers import QUICK, TINY, config_of, rlframe, train, worlds_of
from torch.utils._python_dispatch import TorchDispatchMode

from rlframe import devices
from rlframe.config.build import build_algorithm
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.errors import UserError
from rlframe.gpus import allotted_gpus
from rlframe.policy.actor import script_for

WARP = ["engine=gpu", f"engine.device={'cuda' if torch.cuda.is_available() else 'cpu'}"]


def scripted_states(*overrides, steps):
    with worlds_of(*overrides, count=3) as worlds:
        script = script_for(worlds.rules)
        memory, states = torch.zeros(worlds.count, script.memory_size), [worlds.state]
        for _ in range(steps):
            action, memory = script(worlds.seen, memory)
            worlds.step(action)
            states.append(worlds.state)
        worlds.engine.settle()
    return {name: torch.stack([each[name] for each in states[1:]]).cpu() for name in states[-1]}


def test_a_whole_pick_with_random_physics_goes_as_on_the_cpu_engine():
    task = ["noise=none", "randomize=physics", "randomize.latency=null"]
    cpu, warp = (scripted_states(*task, *engine, steps=85) for engine in ([], WARP))
    assert warp["success"][-1].all()
    for name, tolerance in {"cube_pos": 2e-3, "eef_pos": 2e-3, "peak_force": 1.0}.items():
        torch.testing.assert_close(warp[name], cpu[name], atol=tolerance, rtol=0)


def test_the_peg_meets_each_worlds_own_hole_as_on_the_cpu_engine():
    cpu, warp = (scripted_states("task=peg_in_hole", *engine, steps=14) for engine in ([], WARP))
    assert (warp["wrench"][-1, :, 2] > 1).all()
    torch.testing.assert_close(
        warp["hole_offset"][..., :3], cpu["hole_offset"][..., :3], atol=2e-4, rtol=0
    )


def test_a_policy_trained_on_either_engine_scores_on_the_other(tmp_path, trained):
    short = ["task.seconds=0.3", "evaluation.validation_episodes=1"]
    run = train(tmp_path / "run", *WARP, *TINY["ppo"], *short, "steps=256")
    assert rlframe("resume", run, "steps=384") == 0
    for policy in (run, trained):
        returns = []
        for engine in (["engine=cpu"], WARP):
            out = tmp_path / "score.json"
            assert rlframe("evaluate", policy, *engine, short[0], "episodes=4", f"out={out}") == 0
            returns.append(json.loads(out.read_text())["mean_return"])
        assert returns[1] == pytest.approx(returns[0], rel=0.01)


def test_too_little_room_for_constraints_is_an_error_that_names_the_setting():
    with pytest.raises(UserError, match=r"Run again with engine\.constraints=\d\d"):
        scripted_states(*WARP, "engine.constraints=4", steps=3)


class Waits(TorchDispatchMode):
    """Notes what would make the host wait for a GPU: reading a value, or sending Python's."""

    def __init__(self):
        super().__init__()
        self.found = []

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        name = function.__name__.partition(".")[0]
        sent = name == "lift_fresh" and arguments[0].ndim > 0
        masked = name in ("index", "index_put_") and any(
            each is not None and each.dtype == torch.bool for each in arguments[1]
        )
        if sent or masked or name in ("_local_scalar_dense", "nonzero", "_linalg_check_errors"):
            self.found.append(name)
        return function(*arguments, **keywords or {})


@pytest.mark.parametrize("task", ["noisy_lift", "peg_in_hole"])
def test_collecting_never_makes_the_host_wait(task, monkeypatch):
    monkeypatch.setattr(devices, "on_gpu", lambda: True)
    overrides = [f"task={task}", *WARP, "algo.worlds=4", "algo.rollout_steps=1", "safety=envelope"]
    with worlds_of(*overrides, count=4) as worlds:
        algorithm = build_algorithm(config_of(*overrides), worlds.rules)
        algorithm.attach(TorchRLEnv(worlds, algorithm.repeat, algorithm.actor.memory_size))
        batches = algorithm.batches()
        next(batches)
        with Waits() as waits:
            next(batches)
    assert waits.found == []


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_without_a_gpu_it_says_so_before_making_a_folder(tmp_path, capsys):
    assert rlframe("engine=gpu", f"hydra.run.dir={tmp_path / 'run'}") == 2
    assert "needs an NVIDIA GPU" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_a_cpu_run_beside_a_gpu_mentions_it_once(tmp_path, monkeypatch, capsys):
    smi = tmp_path / "nvidia-smi"
    smi.write_text("#!/bin/sh\necho 0; echo 1\n")
    smi.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    assert allotted_gpus() == ["1"]
    assert rlframe(*QUICK, "steps=1", f"hydra.run.dir={tmp_path / 'run'}") == 0
    assert capsys.readouterr().out.count("engine=gpu") == 1
