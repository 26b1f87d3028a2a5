import pytest
import torch
from helpers import worlds_of

from rlframe.evaluation.episodes import play
from rlframe.kinematics import frames, jacobian
from rlframe.policy.actor import script_for
from rlframe.tasks.peg_in_hole.geometry import CHAIN

PEG = "task=peg_in_hole"
BOTH_MODELS = pytest.mark.parametrize("engine", ["engine=cpu", "engine=second_model"])


def move(worlds, motion):
    """One control step that moves the servos' target by these metres and radians."""
    motion = torch.tensor(motion, dtype=torch.float32).expand(worlds.count, 6)
    deltas = torch.linalg.solve(jacobian(frames(worlds.state.joint_pos, CHAIN)), motion)
    return worlds.step(deltas / worlds.rules.task.max_delta)


def test_the_peg_starts_upright_3_mm_above_where_the_hole_is_believed_to_be():
    with worlds_of(PEG, count=64) as worlds:
        expected = torch.tensor([0, 0, -0.003, 0, 0, 0])
        assert torch.allclose(worlds.readings.hole_offset, expected, atol=1e-5)
        assert 0.0045 < worlds.state.hole_offset[:, :2].abs().max() <= 0.005
        holes = worlds.engine.state_dict()["model"][worlds.engine.scene._hole]
    assert ((holes.amax(0) - holes.amin(0))[:2] > 0.09).all()


@BOTH_MODELS
def test_a_peg_goes_in_only_if_it_is_off_centre_by_less_than_the_clearance(engine):
    with worlds_of(PEG, engine, "noise=xy_uniform_0.0012", count=24) as worlds:
        off_centre = worlds.state.off_axis
        for _ in range(30):
            move(worlds, [0, 0, -0.00015, 0, 0, 0])
        depth = worlds.state.depth
    centred, off = off_centre < 0.0004, off_centre > 0.0006  # the gap is 0.5 mm all round
    assert centred.any() and (depth[centred] > 0.001).all()
    assert off.sum() > 10 and (depth[off] < 0.0001).all()


def test_a_blind_push_seats_the_peg_only_if_the_reading_is_true():
    for noise, expected in (("none", 1), ("xy_uniform_0.005", 0)):
        with worlds_of(PEG, f"noise={noise}", "task.seconds=4") as worlds:
            table = play(worlds, script_for(worlds.rules, "push"), 8)
        assert table["success"].float().mean() == expected


def test_rocking_finds_the_hole_by_touch():
    with worlds_of(PEG) as worlds:
        table = play(worlds, script_for(worlds.rules, "rocking"), 8)
    assert table["success"].sum() >= 7 and table["figure/peak_lateral_force_N"].median() < 5


@BOTH_MODELS
def test_the_wrench_is_zero_in_free_air_and_shows_where_the_rim_presses(engine):
    with worlds_of(PEG, engine, "noise=x_uniform_0.005") as worlds:
        for motion in [[0, 0, 0.0002, 0, 0.003, 0]] * 5 + [[0] * 6] * 8:
            move(worlds, motion)
        assert worlds.state.wrench.abs().max() < 0.002
        for _ in range(25):
            move(worlds, [0, 0, -0.0002, 0, 0, 0])
        over_metal = worlds.state.hole_offset[:, 0] < -0.001
        _, _, up, _, about_y, _ = worlds.state.wrench[over_metal].T
    assert over_metal.any() and (up > 0.5).all()
    assert torch.allclose(-about_y / up, torch.tensor(0.01), atol=0.001)  # the lowered edge


@pytest.mark.parametrize("safety", ["safety=envelope", "safety=none"])
def test_pressing_on_a_wall_fires_the_hard_stop_and_fails(safety):
    with worlds_of(PEG, "noise=none", safety, count=1) as worlds:
        for _ in range(15):
            assert not move(worlds, [0, 0, -0.001, 0, 0, 0]).done
        steps = next(n for n in range(100) if move(worlds, [0.001, 0, 0, 0, 0, 0]).terminated)
        episode = worlds.episodes(torch.tensor([True]))
    assert steps > 1 and 5 < episode["figure/peak_lateral_force_N"] < 8 and not episode["success"]
    assert episode.get("stopped", True)


def test_the_clearance_can_be_widened():
    with worlds_of(
        PEG, "task.clearance=0.01", "noise=xy_uniform_0.003", "task.seconds=4"
    ) as worlds:
        assert play(worlds, script_for(worlds.rules, "push"), 8)["success"].all()
