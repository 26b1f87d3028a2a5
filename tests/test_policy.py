import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import safetensors.torch
import torch
from helpers import worlds_of
from hypothesis import given
from hypothesis import strategies as st

import rlframe
from rlframe.errors import UserError
from rlframe.policy.file import load_actor
from rlframe.policy.normaliser import Normaliser

READINGS = {
    "cube_pos": np.zeros(3),
    "eef_pos": np.ones(3),
    "gripper_qpos": [0, 0],
    "wrist_wrench": np.zeros(6),
}


@pytest.mark.parametrize("run", ["trained", "scripted"])
def test_a_loaded_policy_at_20_hz_acts_as_it_did_in_evaluation(run, request):
    folder = request.getfixturevalue(run)
    policy, actor = rlframe.load_policy(str(folder)), load_actor(folder)
    assert policy.hz == 20
    with worlds_of(count=1) as worlds:
        for _ in range(2):
            policy.reset()
            memory = torch.zeros(1, actor.memory_size)
            for _ in range(15):
                expected, memory = actor(worlds.readings, memory)
                for _ in range(actor.interface.repeat):
                    action = policy(
                        {name: value[0].numpy() for name, value in worlds.readings.items()}
                    )
                    assert np.array_equal(action, expected[0].numpy())
                    worlds.step(expected)
            worlds.reset()


def test_a_policy_ignores_extra_readings_and_refuses_bad_ones_without_harm(trained):
    policy = rlframe.load_policy(trained)
    expected = policy(READINGS)
    policy.reset()
    with pytest.raises(KeyError, match="cube_pos"):
        policy({name: value for name, value in READINGS.items() if name != "cube_pos"})
    with pytest.raises(ValueError, match="'eef_pos' is not finite"):
        policy(READINGS | {"eef_pos": [0, np.inf, 0]})
    with pytest.raises(ValueError, match="shape"):
        policy(READINGS | {"eef_pos": np.zeros((1, 3))})
    assert np.array_equal(policy(READINGS | {"image": "anything"}), expected)


def test_a_policy_runs_without_hydra_or_a_simulator(trained, scripted):
    program = f"""
import sys, rlframe
rlframe.load_policy({str(trained)!r}), rlframe.load_policy({str(scripted)!r})
print([name for name in ("hydra", "mujoco", "robosuite", "torchrl") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


class Trap:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return open, (str(self.marker), "w")


def test_a_pickle_is_never_unpickled(tmp_path):
    (tmp_path / "policy.safetensors").write_bytes(pickle.dumps(Trap(tmp_path / "ran")))
    with pytest.raises(UserError, match="damaged"):
        rlframe.load_policy(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"script": "planted:Script"}, "import planted first"),
        ({"script": "builtins:print"}, "not a Script"),
        ({"head": [["DataParallel", {}]]}, "unknown layer"),
        ({"format": 99}, "newer rlframe"),
    ],
)
def test_a_policy_file_cannot_name_code_to_run(trained, tmp_path, monkeypatch, change, message):
    (tmp_path / "planted.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    with safetensors.safe_open(trained / "policy.safetensors", "pt") as file:
        description = json.loads(file.metadata()["rlframe"]) | change
    safetensors.torch.save_file(
        {}, tmp_path / "policy.safetensors", {"rlframe": json.dumps(description)}
    )
    with pytest.raises(UserError, match=message):
        rlframe.load_policy(tmp_path)


@given(st.lists(st.integers(1, 20), min_size=1, max_size=5))
def test_the_normaliser_matches_the_statistics_of_all_it_has_seen(sizes):
    generator = torch.Generator().manual_seed(0)
    batches = [torch.randn(size, 3, generator=generator) * size + size for size in sizes]
    normaliser = Normaliser(3)
    for batch in batches:
        normaliser.update(batch)
    variance, mean = torch.var_mean(torch.cat(batches), dim=0, correction=0)
    assert torch.allclose(normaliser.mean, mean, atol=1e-4)
    assert torch.allclose(normaliser.variance, variance, rtol=1e-3, atol=1e-5)
