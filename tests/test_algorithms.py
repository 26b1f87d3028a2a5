import json
import re

import gymnasium
import numpy as np
import pytest
import torch
from helpers import QUICK, TINY, rlframe, toy, train, weights

from rlframe import load_policy
from rlframe.training import tracing
from rlframe.training.run_folder import RunFolder


@pytest.mark.parametrize(
    ("algo", "actions", "more"),
    [
        ("ppo", "continuous", []),
        ("ppo", "discrete", []),
        ("reinforce", "continuous", ["algo.learning_rate=0.02"]),
        ("reinforce", "discrete", ["algo.learning_rate=0.02", "algo.baseline=false"]),
        ("sac", "continuous", []),
        ("sac_her", "continuous", ["algo.buffer.her_ratio=0.5"]),
        ("dqn", "discrete", []),
        ("dqn", "discrete", ["algo.n_step=3", "algo.prioritised=true"]),
        ("dqn_her", "discrete", []),
        ("q_learning", "discrete", []),
        ("double_q_learning", "discrete", []),
    ],
)
def test_a_time_limit_is_told_from_a_true_ending(algo, actions, more, tmp_path):
    settings = {"actions": actions, "goal": algo.endswith("her")}
    words = [*toy("Fork", **settings), f"algo={algo}", *TINY[algo], "algo.gamma=0.8", *more]
    if algo[:3] in ("sac", "dqn"):
        words += [
            "algo.learning_rate=0.01",
            "algo.tau=0.2",
            "algo.history=0",
            "algo.warmup=512",
            "algo.updates=16",
        ]
    assert_goes_high_only_where_time_runs_out(train(tmp_path, *words), settings)


def test_value_iteration_tells_them_apart_too(tmp_path):
    assert (
        rlframe(*toy("Fork"), "algo=value_iteration", "logger=csv", f"hydra.run.dir={tmp_path}")
        == 0
    )
    assert_goes_high_only_where_time_runs_out(tmp_path, {})


def assert_goes_high_only_where_time_runs_out(run, settings):
    policy, env = load_policy(run), gymnasium.make("toy_envs:Fork-v0", **settings)
    for seed in range(6):
        observation, _ = env.reset(seed=seed)
        policy.reset()
        action = policy(observation)
        assert env.action_space.contains(action)
        assert (action > 3.5) == (observation["room"] == 0)


PENDULUM = ["task=gymnasium", "task.id=Pendulum-v1", "task.max_steps=30", "noise=[drift,delay]"]
SHORT_REACH = ["task=reach", "task.seconds=0.5", "noise=x_uniform_0.01"]
WRAPS = "algo.buffer_size=300"


@pytest.mark.parametrize(
    ("algo", "words"),
    [
        ("ppo", ["task=gymnasium"]),
        ("reinforce", [*PENDULUM, "algo.rollout_steps=4"]),
        ("sac", [*PENDULUM, "algo.n_step=3", "algo.prioritised=true"]),
        ("sac", ["algo.repeat=1", "algo.warmup=640"]),  # stopped during its scripted warm-up
        ("sac_her", [*SHORT_REACH, "reward=sparse", WRAPS]),
        ("dqn", ["task=gymnasium", "algo.n_step=1", WRAPS]),
        ("dqn_her", [*SHORT_REACH, "action=binned", "algo.prioritised=true", WRAPS]),
        ("double_q_learning", ["task=gridworld", "task.slip=0.2"]),
    ],
)
def test_a_run_resumes_to_the_same_weights_then_scores_and_reports(algo, words, tmp_path, capsys):
    saving = ["checkpoints.every_seconds=1e-9", "checkpoints.keep=4", "steps=768"]
    run = train(tmp_path / "run", f"algo={algo}", *TINY[algo], *words, *saving)
    whole = weights(run)
    for checkpoint in sorted(run.glob("checkpoints/checkpoint-*"))[1:]:
        checkpoint.unlink()
    RunFolder(run).mark("interrupted")
    assert rlframe("resume", run) == 0
    assert "from step 576" in capsys.readouterr().out
    assert weights(run) == whole
    assert rlframe("evaluate", run, "episodes=8", f"out={tmp_path / 'score.json'}") == 0
    score = json.loads((tmp_path / "score.json").read_text())
    assert score == RunFolder(run).result()["evaluation"]


@pytest.mark.parametrize("algo", ["ppo", "sac"])
def test_tracing_changes_no_number(algo, tmp_path, monkeypatch):
    words = [f"algo={algo}", *TINY[algo], *PENDULUM, "steps=320"]
    plain = train(tmp_path / "plain", *words)
    monkeypatch.setattr(tracing, "_CALLS_BEFORE_TRACING", 2)
    assert weights(train(tmp_path / "traced", *words)) == weights(plain)


def test_a_traced_function_is_called_again_when_a_branch_or_shape_changes():
    calls = []

    def function(values):
        calls.append(1)
        return [values * (2 if values.sum() > 0 else 3) + len(values)]

    traced = tracing.Traced(function)
    for _ in range(100):
        assert traced(torch.ones(2))[0].tolist() == [4, 4]
    assert len(calls) < 60
    assert traced(torch.ones(1))[0].tolist() == [3]
    assert traced(-torch.ones(2))[0].tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("algo", "actions", "best"),
    [
        ("dqn", "ragged", [0, 8]),
        ("ppo", "switches", [1, 1, 1]),
        ("sac", "matrix", [[1, -3], [9, 4]]),
    ],
)
def test_any_shape_and_bounds_of_action_are_learned(algo, actions, best, tmp_path):
    words = [
        *toy("Spaces", actions=actions),
        f"algo={algo}",
        *TINY[algo],
        "algo.learning_rate=0.02",
    ]
    action = load_policy(train(tmp_path, *words))({"grid": np.eye(2), "cards": (1, 3)})
    assert action.shape == np.shape(best) and np.allclose(action, best, atol=0.4)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("task=reach algo=dqn", "7 continuous ones. Add action=binned"),
        ("task=reach action=binned algo=sac", "Drop action=binned"),
        ("task=gridworld algo=sac", "Use algo=dqn"),
        ("task=gridworld action=binned", "discrete already"),
        ("task=gridworld algo.action_exponent=2", "algo.action_exponent=1"),
        ("task=noisy_lift algo=sac_her", "Use algo=sac."),
        ("task=reach algo=sac_her algo.n_step=3", "algo.n_step=1"),
        ("task=reach algo=sac_her +observation.features.a={of:to_target,since:start}", "null"),
        ("task=reach algo=sac algo.buffer_size=10", "must be at least"),
        ("task=gymnasium algo=q_learning", "needs discrete readings"),
        ("task=gymnasium task.id=Blackjack-v1 algo=value_iteration", "Use algo=q_learning"),
        ("task=reach algo=scripted", "no scripted baseline"),
        ("task=gymnasium engine=cpu", "does not run on engine=cpu"),
        ("task=reach engine=robosuite", "does not run on engine=robosuite"),
        ("task=gymnasium reward=shaped", "no reward=shaped"),
        ("task=gymnasium task.id=CartPol-v1", "Did you mean 'CartPole-v1'"),
        ("task=gymnasium task.id=CartPole-v9", "v1"),
        ("task=gymnasium task.id=nowhere:Thing-v0", "No module named 'nowhere'"),
        ("task=gymnasium task.id=LunarLander-v3", 'pip install "gymnasium[box2d]"'),
        ("task=gymnasium +task.kwargs.colour=red", "colour"),
        ("task=gymnasium noise=x_uniform_1 noise.offset.axes=[4]", "has 4 values"),
        ("task=gridworld task.walls=[[9,9]]", "the goal"),
        (" ".join(toy("Spaces", actions="unbounded")), "finite bounds"),
        (" ".join(toy("Spaces", observations="picture")), "limit is 4,096"),
        (" ".join(toy("Spaces", observations="text")), "rlframe reads Box"),
    ],
)
def test_what_cannot_work_gets_one_message_with_the_fix(words, message, tmp_path, capsys):
    assert rlframe(*QUICK[:1], *words.split(), f"hydra.run.dir={tmp_path / 'run'}") == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("task=reach algo=sac algo.buffer_size=1e11", r"takes [\d,]{6}\.\d GB.* Lower it to \d+"),
        ("task=gymnasium curriculum=noise", r"curriculum\.noise\.signal=steps"),
    ],
)
def test_what_takes_a_simulator_to_see_is_refused_before_training(words, message, tmp_path, capsys):
    assert rlframe(*QUICK, *words.split(), f"hydra.run.dir={tmp_path}") == 2
    assert re.search(message, capsys.readouterr().err)
    assert RunFolder(tmp_path).result()["env_steps"] == 0
