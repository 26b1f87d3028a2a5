"""Warp runs the GPU engine's kernels on the CPU too. Only its graphs and its speed need a GPU."""

import json
import os

import pytest
import torch
from gpu_rules import ENGINE, Misplaced, SeparateMemories, Waits
from helpers import QUICK, TINY, config_of, rlframe, train, worlds_of

from rlframe import devices
from rlframe.config.build import build_algorithm
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.errors import UserError
from rlframe.gpus import allotted_gpus
from rlframe.policy.actor import script_for
from rlframe.sim import gpu

WARP = ["engine=gpu", f"engine.device={'cuda' if torch.cuda.is_available() else 'cpu'}"]


@pytest.fixture
def gpu_rules(monkeypatch):
    """Without a GPU, the engine still has a memory of its own and takes the GPU's branches."""
    if torch.cuda.is_available():
        yield
        return
    monkeypatch.setitem(gpu.DEVICES, "cpu", ENGINE)
    monkeypatch.setattr(devices, "on_gpu", lambda: torch.get_default_device() == ENGINE)
    monkeypatch.setattr(devices, "_copied", {})
    with SeparateMemories():
        yield


def mean_returns(policy, out, *overrides):
    """On the cpu engine, then on Warp."""
    for engine in (["engine=cpu"], WARP):
        assert rlframe("evaluate", policy, *engine, *overrides, "episodes=4", f"out={out}") == 0
        yield json.loads(out.read_text())["mean_return"]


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


def test_the_bins_shapes_are_grasped_as_on_the_cpu_engine():
    cpu, warp = (scripted_states("task=bin_picking", *engine, steps=30) for engine in ([], WARP))
    assert warp["gripped"][-1].all()
    for name in ("object_pos", "eef_pos"):
        torch.testing.assert_close(warp[name], cpu[name], atol=2e-3, rtol=0)


def test_a_policy_trained_on_either_engine_scores_on_the_other(tmp_path, trained, gpu_rules):
    short = ["task.seconds=0.3", "evaluation.validation_episodes=1"]
    run = train(tmp_path / "run", *WARP, *TINY["ppo"], *short, "steps=256")
    assert rlframe("resume", run, "steps=384") == 0
    result = json.loads((run / "result.json").read_text())
    assert 0 < result["physics_seconds"] < result["train_seconds"]
    for policy in (run, trained):
        cpu, warp = mean_returns(policy, tmp_path / "score.json", short[0])
        assert warp == pytest.approx(cpu, rel=0.01)


@pytest.mark.parametrize(
    ("algo", "more"),
    [
        ("sac_her", ["algo.prioritised=true"]),
        ("dqn", ["action=binned", "algo.n_step=3"]),
        ("reinforce", []),
    ],
)
def test_every_learner_trains_and_resumes_on_a_model_without_geoms(algo, more, tmp_path, gpu_rules):
    task = ["task=reach", "task.seconds=0.3", "randomize=physics"]
    run = train(tmp_path / "run", *task, *WARP, f"algo={algo}", *TINY[algo], *more, "steps=256")
    assert rlframe("resume", run, "steps=384") == 0
    cpu, warp = mean_returns(run, tmp_path / "score.json")
    assert warp == pytest.approx(cpu, rel=0.01)


def test_the_tutorials_task_runs_although_it_has_no_sensors(tmp_path, tutorial, gpu_rules):
    own = ["--config-dir", tutorial]
    task = ["task=push", "randomize=physics"]
    run = train(tmp_path / "run", *own, *task, *WARP, *TINY["ppo"], "steps=128")
    cpu, warp = mean_returns(run, tmp_path / "score.json", *own)
    assert warp == pytest.approx(cpu, rel=0.01)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda near, far: near + far,
        lambda near, far: torch.cat([near, far]),
        lambda near, far: near[far.long()],
        lambda near, far: (far * 2).numpy(),
    ],
)
def test_the_rules_catch_what_cuda_would_refuse(mistake):
    with SeparateMemories():
        near, far = torch.zeros(2), torch.zeros(2).to(ENGINE)
        mistake(near, far.cpu())
        with pytest.raises(Misplaced):
            mistake(near, far)


def test_too_little_room_for_constraints_is_an_error_that_names_the_setting():
    with pytest.raises(UserError, match=r"Run again with engine\.constraints=\d\d"):
        scripted_states(*WARP, "engine.constraints=4", steps=3)


@pytest.mark.parametrize("task", ["noisy_lift", "peg_in_hole", "bin_picking", "reach"])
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


@pytest.fixture
def two_gpus_listed(tmp_path, monkeypatch):
    smi = tmp_path / "nvidia-smi"
    smi.write_text("#!/bin/sh\necho 0; echo 1\n")
    smi.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
@pytest.mark.parametrize(
    ("cuda", "cause"), [(None, "has no CUDA"), ("13.0", "built for CUDA 13.0")]
)
def test_a_torch_that_cannot_use_the_gpu_is_named(
    cuda, cause, two_gpus_listed, monkeypatch, capsys
):
    monkeypatch.setattr(torch.version, "cuda", cuda)
    assert rlframe("engine=gpu") == 2
    assert cause in capsys.readouterr().err


def test_a_cpu_run_beside_a_gpu_mentions_it_once(tmp_path, two_gpus_listed, capsys):
    assert allotted_gpus() == ["1"]
    assert rlframe(*QUICK, "steps=1", f"hydra.run.dir={tmp_path / 'run'}") == 0
    assert capsys.readouterr().out.count("engine=gpu") == 1
