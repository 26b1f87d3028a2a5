import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from helpers import TINY, rlframe, train, worlds_of

from rlframe import load_policy
from rlframe.training.run_folder import RunFolder

PEG = ["task=peg_in_hole", "task.seconds=1"]
KINDS = {
    "recurrent, with repeats and an envelope": [
        *TINY["ppo"],
        "safety=envelope",
        "safety.smoothing_seconds=0.1",
    ],
    "history and a fast force stop": [*PEG, "algo=sac", *TINY["sac"], "steps=256"],
    "bins and kinematics": ["task=reach", "action=binned", "algo=dqn", *TINY["dqn"], "steps=256"],
    "a table": ["task=gridworld", "algo=q_learning"],
    "a camera": [*TINY["ppo"], "observation=camera", "observation.camera.size=32", "steps=256"],
    "a script": [*PEG, "algo=scripted"],
    "a Gymnasium choice": ["task=gymnasium", "task.id=FrozenLake-v1", *TINY["ppo"], "steps=256"],
}


def exported(run):
    assert rlframe("export", run) == 0
    session = onnxruntime.InferenceSession(run / "policy.onnx")
    described = session.get_modelmeta().custom_metadata_map
    return session, {key: json.loads(text) for key, text in described.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_onnx_acts_as_the_policy_does_over_a_whole_episode(kind, tmp_path):
    run = train(tmp_path / "run", *KINDS[kind])
    (session, about), policy = exported(run), load_policy(run)
    memory = np.zeros(about["memory_size"], np.float32)
    assert about["hz"] == policy.hz and list(about["readings"]) == list(policy.readings)
    with worlds_of(*KINDS[kind], count=1) as worlds:
        steps = min(worlds.rules.task.horizon, 100)
        for step in range(steps):
            readings = {name: worlds.seen[name][0].numpy() for name in policy.readings}
            inputs = readings | {"memory": memory}
            if "wrench" in readings:
                inputs["wrench_samples"] = np.full((25, 6), 9.0 * (step == steps - 3), np.float32)
                for sample in inputs["wrench_samples"]:
                    policy.check_force(sample)
            action, memory, stopped = session.run(None, inputs)
            expected = policy(readings)
            assert (action.dtype, action.shape, stopped) == (
                expected.dtype,
                expected.shape,
                policy.stopped,
            )
            np.testing.assert_allclose(action, expected, atol=2e-5)
            worlds.step(torch.full((1, worlds.rules.task.action_size), 0.05 * (-1) ** (step // 7)))
    assert policy.stopped == ("wrench" in readings)


def test_the_example_lifts_in_plain_robosuite_without_torch(scripted):
    _, about = exported(scripted)
    assert about["readings"]["cube_pos"] == {"shape": [3], "unit": "m"}
    assert os.fsencode(Path(__file__).parents[1]) not in (scripted / "policy.onnx").read_bytes()
    example = Path(__file__).parents[1] / "examples" / "robosuite_onnx.py"
    program = (
        "import runpy, sys, types; sys.modules.update(torch=None, cv2=types.ModuleType('cv2'))"
    )
    program += f"; import mujoco; runpy.run_path({str(example)!r})['main'](sys.argv[1], 2)"
    done = subprocess.run(
        [sys.executable, "-c", program, scripted / "policy.onnx"],
        env=os.environ | {"MUJOCO_GL": "disable"},
        capture_output=True,
        text=True,
    )
    assert "lifted 0.2" in done.stdout, done.stderr


def test_export_never_replaces_a_runs_own_file(scripted, capsys):
    assert rlframe("export", scripted, f"out={RunFolder(scripted).policy}") == 2
    assert "never overwritten" in capsys.readouterr().err
