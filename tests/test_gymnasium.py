import json

import gymnasium
import numpy as np
import pandas
import pytest
import torch
from helpers import QUICK, TINY, rlframe, train, weights, worlds_of

from rlframe import load_policy
from rlframe.env.draws import Draws
from rlframe.evaluation.episodes import TEST

PENDULUM = ["task=gymnasium", "task.id=Pendulum-v1", "task.max_steps=40", *TINY["ppo"], "steps=512"]


@pytest.fixture(scope="module")
def pendulum(tmp_path_factory):
    return train(tmp_path_factory.mktemp("pendulum"), *PENDULUM)


def test_the_reported_return_is_what_the_policy_earns_in_plain_gymnasium(pendulum):
    policy, env = load_policy(pendulum), gymnasium.make("Pendulum-v1", max_episode_steps=40)
    seeds = (Draws.of(TEST, torch.arange(8))["start"].keys % 2**32).tolist()
    returns = np.zeros(8)
    for episode, seed in enumerate(seeds):
        observation, _ = env.reset(seed=seed)
        policy.reset()
        for _ in range(40):
            observation, reward, *_ = env.step(policy(observation))
            returns[episode] += reward
    assert np.allclose(pandas.read_csv(pendulum / "episodes.csv")["return"], returns, rtol=1e-3)
    assert policy.hz == 20


def test_a_task_without_success_reports_null_and_an_interval_for_its_return(pendulum):
    score = json.loads((pendulum / "result.json").read_text())["evaluation"]
    assert score["success_rate"] is score["success_ci95"] is score["successes"] is None
    assert score["return_ci95"][0] < score["mean_return"] < score["return_ci95"][1] < 0


def test_worker_processes_change_no_result(pendulum, tmp_path):
    assert weights(train(tmp_path, *PENDULUM, "engine.processes=3")) == weights(pendulum)


def test_a_sweep_is_judged_by_return_and_shares_a_report_with_other_tasks(
    trained, tmp_path, capsys
):
    sweep = tmp_path / "sweep"
    words = [*QUICK, *PENDULUM, "algo=sac", *TINY["sac"], "noise=x_uniform_0.1", "cluster=local"]
    assert rlframe("-m", *words, "seed=0,1", f"hydra.sweep.dir={sweep}") == 0
    assert rlframe("robustness", sweep, "sizes=0,1", "episodes=4") == 0
    assert rlframe("status", sweep) == 0
    assert "return -" in capsys.readouterr().out
    assert rlframe("report", sweep, trained, f"out={tmp_path / 'both.html'}") == 0
    results = pandas.read_csv(next(tmp_path.glob("both*/results.csv")))
    assert results["mean return"][0] < 0 and results["mean %"].isna().tolist() == [True, False]
    assert pandas.read_csv(next(tmp_path.glob("both*/robustness.csv")))["size"].tolist() == [0, 1]


def test_noise_reaches_the_chosen_key_and_index_and_no_other():
    aimed = ["noise=x_gaussian_0.1", "noise.offset.reading=observation", "noise.offset.axes=[1,7]"]
    with worlds_of("task=gymnasium", "task.id=FetchReach-v4", *aimed, count=2) as worlds:
        worlds.step(torch.zeros(2, 4))
        wrong = {
            name: (value != worlds.state[name]).any(0) for name, value in worlds.readings.items()
        }
        assert worlds.rules.task.goal and "success" in worlds.state
    assert wrong.pop("observation").nonzero().flatten().tolist() == [1, 7]
    assert not any(map(any, wrong.values())) and len(wrong) == 2
