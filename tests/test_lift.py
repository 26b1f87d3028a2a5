import pytest
import torch
from helpers import config_of, worlds_of

from rlframe.config.build import build_rules
from rlframe.env.draws import Draws
from rlframe.env.reward import rewards_by_term
from rlframe.env.state import State
from rlframe.evaluation.episodes import play
from rlframe.policy.actor import script_for


def final_state(steps, rules=None):
    """`steps` are (height above rest, gripped, wrist force)."""
    task = (rules or build_rules(config_of())).task

    def measured(height, gripped, force):
        position = torch.tensor([[0, 0, 0.821 + height]])
        return State(
            cube_pos=position,
            eef_pos=position,
            eef_vel=torch.zeros(1, 3),
            cube_half_size=torch.full((1, 3), 0.021),
            gripper_qpos=torch.tensor([[0.021, -0.021]]),
            gripped=torch.tensor([gripped]),
            wrist_force=torch.tensor([float(force)]),
            action=torch.ones(1, 4),
        )

    state = task.begin(measured(0, False, 5), Draws.of("test", torch.arange(1)))
    for step in steps:
        state = task.advance(state, measured(*step))
    return state


HELD = (0.21, True, 6)


@pytest.mark.parametrize(
    ("steps", "success"),
    [
        pytest.param([HELD] * 11, True, id="held for half a second"),
        pytest.param([HELD] * 10, False, id="held for less"),
        pytest.param([(0.3, False, 5)] * 20, False, id="thrown"),
        pytest.param([(0.195, True, 6)] * 20, False, id="too low"),
        pytest.param(
            [HELD] * 20 + [(0.21, False, 5)] + [HELD] * 5, False, id="slipped near the end"
        ),
        pytest.param([(0, False, 50.5)] + [HELD] * 20, False, id="one hard knock"),
        pytest.param([(0, False, 49.5)] + [HELD] * 20, True, id="a knock within the limit"),
    ],
)
def test_success_is_a_gentle_lift_that_is_held(steps, success):
    assert bool(final_state(steps).success) is success


def test_the_articles_reward_adds_up_as_it_is_printed():
    rules = build_rules(config_of("reward=article"))
    first, second = (
        rewards_by_term(rules.reward, final_state([HELD] * n, rules)).sum() for n in (1, 2)
    )
    assert second == pytest.approx(10 * 0.21 + 1 + 2, abs=1e-4)
    assert first - second == pytest.approx(500)


def test_the_sparse_reward_pays_only_success():
    rules = build_rules(config_of("reward=sparse"))
    assert [
        rewards_by_term(rules.reward, final_state([HELD] * n, rules)).item() for n in (5, 11)
    ] == [0, 1]


def test_starts_cover_the_stated_ranges():
    with worlds_of(count=250) as worlds:
        state = worlds.state
        assert 0.095 < state.cube_pos[:, :2].abs().amax(dim=0).min() <= 0.1
        assert (
            0.020 <= state.cube_half_size.min() < 0.0201
            and 0.0219 < state.cube_half_size.max() <= 0.022
        )
        assert (state.eef_pos[:, 2] > 0.95).all()  # never a pregrasp


def test_the_script_lifts_nearly_every_cube_without_noise_and_far_fewer_with_it():
    rates = []
    for noise in ("none", "y_uniform_0.05"):
        with worlds_of(f"noise={noise}", count=100) as worlds:
            table = play(worlds, script_for(worlds.rules), 100)
            rates.append(table["success"].float().mean())
    assert rates[0] >= 0.95 and rates[1] < 0.8


def test_a_pregrasp_start_is_straight_above_the_cube_and_half_need_only_close_and_lift():
    with worlds_of("+task.pregrasp_share=1", count=40) as worlds:
        assert (worlds.state.eef_pos - worlds.state.cube_pos)[:, :2].abs().max() < 0.015
        worlds.step(torch.tensor([0.0, 0, 0, 1]).expand(40, 4), repeat=15)
        worlds.step(torch.tensor([0.0, 0, 0.6, 1]).expand(40, 4), repeat=45)
        assert worlds.state.success.float().mean() > 0.45
