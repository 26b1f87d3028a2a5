import pytest
import torch
from helpers import config_of, rlframe, worlds_of

from rlframe.config.build import build_algorithm

STACK = ["task=robosuite", "task.id=Stack", "task.robot=UR5e", "task.controller=JOINT_POSITION"]
NOISY = [*STACK, "noise=xy_uniform_0.05", "task.max_steps=3"]


@pytest.fixture(scope="module")
def episodes():
    """The same two episodes, side by side in two processes and then one after the other."""
    played = []
    for count in (2, 1):
        with worlds_of(*NOISY, f"engine.processes={count}", count=count) as worlds:
            for _ in range(2 // count):
                outcomes = [worlds.step(torch.full((count, 7), 0.3)) for _ in range(3)]
                played.append((worlds.rules, worlds.state, worlds.readings, outcomes))
                if count == 1:
                    worlds.reset()
    return played


def test_a_seed_gives_the_same_episode_in_any_process(episodes):
    together, first, second = (state for _, state, _, _ in episodes)
    for name, value in together.items():
        assert value.equal(torch.cat([first[name], second[name]])), name
    assert not first.cubeA_pos.equal(second.cubeA_pos)


def test_the_time_limit_is_a_truncation(episodes):
    outcomes = episodes[0][3]
    assert [bool(outcome.truncated.all()) for outcome in outcomes] == [False, False, True]
    assert not any(outcome.terminated.any() for outcome in outcomes)


def test_nothing_derived_gives_away_a_noisy_position(episodes):
    rules, state, readings, _ = episodes[0]
    assert rules.task.located == "cubeA_pos" and not readings.cubeA_pos.equal(state.cubeA_pos)
    actor = build_algorithm(config_of(*NOISY), rules).actor
    seen = actor.perceive(readings, torch.zeros(2, actor.memory_size))[0][0]

    def holds(vector):
        return bool(((seen.unfold(0, 3, 1).abs() - vector[0].abs()).abs().amax(1) < 1e-5).any())

    assert holds(readings.cubeA_pos - readings.robot0_eef_pos)
    assert not any(
        holds(state.cubeA_pos - other) for other in (0, state.robot0_eef_pos, state.cubeB_pos)
    )


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("task.id=Stak", "Did you mean 'Stack'"),
        ("task.robot=UR5", "Did you mean 'UR5e'"),
        ("task.controller=OSC", "OSC_POSE"),
        ("task.id=TwoArmLift", "robosuite cannot make"),
    ],
)
def test_a_wrong_name_gets_one_message(word, message, tmp_path, capsys):
    assert rlframe("task=robosuite", word, "steps=1", f"hydra.run.dir={tmp_path}") == 2
    assert message in capsys.readouterr().err
