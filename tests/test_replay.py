from contextlib import ExitStack, contextmanager

import pytest
import torch
from helpers import QUICK, TINY, config_of, toy

from rlframe.training.run_folder import RunFolder
from rlframe.training.trainer import Trainer


@contextmanager
def filled(folder, *words, batches=12):
    """An algorithm whose buffer has wrapped round, and the steps that went into it."""
    config = config_of(*QUICK, *words, "algo.buffer_size=500")
    with ExitStack() as stack:
        algorithm = Trainer(config, RunFolder(folder), stack).algorithm
        seen = []
        for _, batch in zip(range(batches), algorithm.batches(), strict=False):
            algorithm.update(batch, 0.0)
            seen.append(batch.reshape(-1))
        yield algorithm, torch.cat(seen)


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    words = [*toy("Walk"), "algo=sac_her", *TINY["sac_her"], "noise=xy_uniform_0.4"]
    with filled(tmp_path_factory.mktemp("walks"), *words) as (algorithm, _):
        return algorithm._replay.sample(8, 200)


def relabelled(rows):
    return (rows["new_goal"] != rows["state", "desired_goal"]).any(dim=-1)


def test_a_new_goal_comes_from_later_in_the_same_episode_of_the_same_world(walks):
    rows = walks[relabelled(walks)]
    (tag, step), (goal_tag, goal_step) = rows["state", "achieved_goal"].T, rows["new_goal"].T
    assert (goal_tag == tag).all() and (goal_step > step).all()
    assert len(tag.unique()) > 50 and (goal_step - step).max() > 5


def test_every_minibatch_mixes_new_goals_and_real_ones(walks):
    shares = relabelled(walks).float().mean(dim=1)
    assert shares.min() > 0.5 and shares.max() <= 0.8


def test_reward_and_termination_are_recomputed(walks):
    after = walks["next"]
    arrived = (after["state", "achieved_goal"] == walks["new_goal"]).all(dim=-1)
    fell = after["state", "env/terminated"] & (after["state", "env/reward"] == 0)
    assert (arrived & relabelled(walks)).sum() > 100 and (fell & ~arrived).sum() > 10
    assert after["reward"][..., 0].equal(arrived.float())
    assert after["terminated"][..., 0].equal(arrived | fell)


def test_the_policy_reads_a_new_goal_with_its_episodes_error_and_the_critic_sees_it(walks):
    for step in (walks, walks["next"]):
        error = step["readings", "desired_goal"] - walks["new_goal"]
        assert (error.abs().amax(dim=-1) > 0.005).all() and error.abs().max() <= 0.41
        for episode in walks["episode"].unique():
            own = error[walks["episode"] == episode]
            assert torch.allclose(own, own[0], atol=0.005)
        assert step["truth"][..., 2:4].equal(walks["new_goal"])
        assert torch.allclose(step["truth"][..., 4:], error)


def test_hindsight_does_not_reveal_an_axis_that_the_sensor_lacks(tmp_path):
    words = ["task=reach", "task.seconds=0.5", "algo=sac_her", *TINY["sac_her"], "noise=y_blank"]
    with filled(tmp_path, *words, "reward=sparse", batches=4) as (algorithm, _):
        rows = algorithm._replay.sample(1, 200)[0]
    assert (rows["readings", "target_pos"][:, 1] == 0).all()
    assert torch.allclose(rows["readings", "target_pos"][:, 0], rows["new_goal"][:, 0], atol=1e-6)
    distance = (rows["next", "state", "eef_pos"] - rows["new_goal"]).norm(dim=1)
    assert rows["next", "reward"][:, 0].equal((distance <= 0.01).float())


def test_n_step_returns_cross_batches_and_stop_where_the_episode_does(tmp_path):
    words = ["task=gymnasium", "task.max_steps=18", "algo=dqn", *TINY["dqn"], "algo.n_step=3"]
    with filled(tmp_path, *words, "algo.gamma=0.5") as (algorithm, seen):
        rows = algorithm._replay.buffer[:]
    assert (
        rows["next", "terminated"].any()
        and (rows["next", "done"] & ~rows["next", "terminated"]).any()
    )
    for row in rows[::3]:
        episode = seen[seen["episode"] == row["episode"]]
        same = (episode["readings", "observation"] == row["readings", "observation"]).all(dim=1)
        ahead = episode[same.nonzero().item() :][:3]
        assert len(ahead) == 3 or ahead["next", "done"][-1]
        assert row["steps_to_next_obs"] == len(ahead)
        assert row["next", "reward"] == sum(0.5**step for step in range(len(ahead)))
        for key in ("terminated", ("readings", "observation"), "memory", "truth"):
            assert row["next"][key].equal(ahead["next"][key][-1])


def test_prioritised_replay_favours_what_was_predicted_badly(tmp_path):
    words = ["task=gymnasium", "algo=dqn", *TINY["dqn"], "algo.prioritised=true"]
    with filled(tmp_path, *words, "algo.n_step=1", batches=25) as (algorithm, _):
        weights = algorithm._replay.sample(1, 2000)["priority_weight"]
    assert weights.max() <= 1 and weights.std() > 0.01 and len(weights.unique()) > 100
