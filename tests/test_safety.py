import json

import numpy as np
import pandas
import pytest
import torch
from helpers import TINY, rlframe, train, worlds_of
from hypothesis import given
from hypothesis import strategies as st

from rlframe import load_policy
from rlframe.config.schema import ForceStop, Safety
from rlframe.env.safety import Envelope
from rlframe.policy.file import load_actor

GUARDED = [
    "task=peg_in_hole",
    "safety.action_limit=0.001",
    "safety.smoothing_seconds=0.1",
    "task.seconds=0.6",
]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    return train(tmp_path_factory.mktemp("guarded"), *GUARDED, *TINY["ppo"], "steps=384")


def test_a_loaded_policy_sends_what_the_worlds_let_through(guarded):
    actor, policy = load_actor(guarded), load_policy(guarded)
    with worlds_of(*GUARDED, count=1) as worlds:
        memory, held_back = torch.zeros(1, actor.memory_size), False
        for _ in range(10):
            sent = policy({name: value[0] for name, value in worlds.readings.items()})
            wanted, memory = actor(worlds.readings, memory)
            worlds.step(wanted)
            assert np.allclose(sent, 0.01 * worlds.state.action[0], atol=1e-9)
            held_back |= bool(wanted.abs().max() > 0.001)
    assert held_back and 0 < np.abs(sent).max() <= 1.001e-5


def test_the_stop_runs_at_the_sensors_rate_and_latches_until_reset(guarded):
    policy = load_policy(guarded)
    calm = {name: np.full(size, 0.1) for name, size in policy.readings.items()}
    calm["joint_pos"] = [0, -1.3, 2.1, -2.3, -1.6, -1.6]
    assert policy.sample_hz == 500 and policy(calm).any()
    assert not policy.check_force(
        [40, 0, 900, 0, 0, 0]
    )  # one spike is 4 N over 20 ms; z is not watched
    assert not any(policy.check_force(np.zeros(6)) for _ in range(10))
    assert [policy.check_force([0, 6, 0, 0, 0, 0]) for _ in range(9)] == [False] * 8 + [True]
    for _ in range(20):
        policy.check_force(np.zeros(6))
    assert policy.stopped and not policy(calm).any()
    policy.reset()
    assert not policy.stopped and policy(calm).any()
    assert not policy(calm | {"wrench": [4, 4, 0, 0, 0, 0]}).any() and policy.stopped
    with pytest.raises(ValueError, match="not finite"):
        policy.check_force([np.nan] * 6)


def test_action_sizes_and_stops_are_logged(guarded):
    metrics = pandas.read_csv(guarded / "metrics.csv")
    assert (
        0 < metrics["train/largest_action_%"].max() <= 0.1 and metrics["train/stopped"].max() == 0
    )
    assert json.loads((guarded / "result.json").read_text())["evaluation"]["stops"] == 0


@given(st.lists(st.floats(0, 12, width=32), min_size=1, max_size=60), st.integers(1, 25))
def test_the_stop_does_not_depend_on_how_the_samples_are_grouped(forces, group):
    envelope = Envelope(Safety(force_stop=ForceStop("f", 5.05, seconds=0.02)), 1, 20, 500)
    memory = envelope.begin(1)
    for samples in torch.tensor(forces).split(group):
        memory = envelope.watch_samples(samples[None, :, None], memory)
    assert memory["stopped"] == (np.convolve(forces, np.ones(10) / 10).max() > 5.05)


def test_the_filter_has_its_time_constant():
    envelope = Envelope(Safety(smoothing_seconds=0.2), 1, 20, None)
    memory = envelope.begin(1)
    for _ in range(4):
        memory = envelope.restrain(torch.ones(1, 1), {}, memory)
    assert memory["sent"].item() == pytest.approx(1 - 1 / np.e)


@pytest.mark.parametrize(
    ("task", "push", "axis", "bound"),
    [("noisy_lift", [0, 0, 1, 0], 2, 1.2), ("reach", [0, 1, 0, 0, 0, 0, 0], 2, 0.02)],
)
def test_the_hand_stops_at_the_workspaces_edge_and_can_come_back(task, push, axis, bound):
    push = torch.tensor([push]) / 2
    with worlds_of(f"task={task}", "safety=envelope", count=1) as worlds:
        for _ in range(50):
            worlds.step(push)
        assert abs(worlds.state.eef_pos[0, axis] - bound) < 0.03 and not worlds.state.action.any()
        for _ in range(20):
            worlds.step(-push)
        assert abs(worlds.state.eef_pos[0, axis] - bound) > 0.08


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("safety=envelope observation=position", "must be observed"),
        ("safety=envelope safety.workspace.low=[0,0]", "needs 3 values"),
        ("safety=envelope safety.force_stop.axes=[6]", "does not fit"),
        ("safety.action_limit=2", "less than or equal to 1"),
        ("task=grasp_orientation safety.action_limit=0.5", "choices"),
        ("task=gymnasium safety=envelope", "no safety=envelope"),
    ],
)
def test_an_envelope_that_cannot_work_is_refused(words, message, tmp_path, capsys):
    assert rlframe(*words.split(), "steps=1", f"hydra.run.dir={tmp_path}") == 2
    assert message in capsys.readouterr().err
