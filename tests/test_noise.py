import pytest
import torch
from helpers import config_of, worlds_of
from hypothesis import given
from hypothesis import strategies as st

from rlframe.env import noise
from rlframe.env.corruption import corrupt
from rlframe.env.draws import Draws

WORLDS, STEPS = 2000, 12
RAMP = torch.arange(STEPS).float()[:, None, None].expand(STEPS, WORLDS, 3) * 0.013


def read(*terms, truth=RAMP):
    """The readings of `truth`, as (steps, worlds, axes)."""
    for term in terms:
        term.reading = "position"
    named = {f"term{index}": term for index, term in enumerate(terms)}
    draws, memory, readings = Draws.of("test", torch.arange(WORLDS)), None, []
    for step, value in enumerate(truth):
        signals, memory = corrupt(named, {"position": value}, memory, draws.at(torch.tensor(step)))
        readings.append(signals.position)
    return torch.stack(readings)


@given(st.sampled_from(["x", "y", "xz", "zyx"]), st.floats(0.001, 1))
def test_an_offset_is_held_fills_its_range_and_stays_on_its_axes(axes, size):
    error = read(noise.Offset(axes=axes, size=size)) - RAMP
    assert torch.allclose(error, error[0], atol=1e-6)
    for axis, column in zip("xyz", error[0].T, strict=True):
        reach = size * (axis in axes)
        assert column.max() == pytest.approx(reach, rel=0.01, abs=1e-6)
        assert column.min() == pytest.approx(-reach, rel=0.01, abs=1e-6)


def test_jitter_is_fresh_every_step_with_the_stated_deviation():
    error = read(noise.Jitter(size=0.002, distribution="gaussian")) - RAMP
    assert error.std() == pytest.approx(0.002, rel=0.02)
    assert error.mean(dim=0).std() == pytest.approx(0.002 / STEPS**0.5, rel=0.05)


def test_drift_starts_at_zero_and_grows_as_a_random_walk():
    error = read(noise.Drift(size=0.001, distribution="gaussian")) - RAMP
    assert not error[0].any()
    assert error[9].std() == pytest.approx(0.003, rel=0.05)


@given(st.integers(0, 15))
def test_a_delayed_reading_is_that_many_steps_old(steps):
    expected = RAMP[(torch.arange(STEPS) - steps).clamp(min=0)]
    assert torch.equal(read(noise.Delay(steps=steps)), expected)


def test_a_dropped_update_leaves_the_last_value():
    readings = read(noise.Dropout(probability=0.3))
    stale = readings[1:] != RAMP[1:]
    assert stale.float().mean() == pytest.approx(0.3, abs=0.02)
    assert torch.equal(readings[1:][stale], readings[:-1][stale])


def test_outliers_strike_at_their_rate():
    error = read(noise.Outliers(size=0.1, probability=0.05)) - RAMP
    assert error.any(dim=2).float().mean() == pytest.approx(0.05, abs=0.01)
    assert 0.09 < error.abs().max() <= 0.1001


def test_terms_apply_in_order():
    rounded_last = read(noise.Offset(size=0.05), noise.Quantisation(size=0.005)) / 0.005
    rounded_first = read(noise.Quantisation(size=0.005), noise.Offset(size=0.05)) / 0.005
    assert torch.allclose(rounded_last, rounded_last.round(), atol=1e-3)
    assert not torch.allclose(rounded_first, rounded_first.round(), atol=1e-3)


@given(
    st.sampled_from(["y", "xy", "xyz"]),
    st.sampled_from(["uniform", "gaussian"]),
    st.sampled_from(["0.013", "2", "1e-3", "0"]),
)
def test_any_well_formed_name_is_a_noise_config(axes, distribution, size):
    offset = config_of(f"noise={axes}_{distribution}_{size}").noise["offset"]
    assert (offset["axes"], offset["distribution"], offset["size"]) == (
        axes,
        distribution,
        float(size),
    )


def test_adding_a_term_leaves_the_episodes_and_the_other_terms_draws_alone():
    with (
        worlds_of() as plain,
        worlds_of("noise=[y_uniform_0.05,jitter,delay]", "noise.jitter.axes=x") as more,
    ):
        assert torch.equal(plain.state.cube_pos, more.state.cube_pos)
        assert torch.equal(plain.readings.cube_pos[:, 1], more.readings.cube_pos[:, 1])
        assert not torch.equal(plain.readings.cube_pos[:, 0], more.readings.cube_pos[:, 0])


def test_action_noise_moves_a_robot_that_was_told_to_stand_still():
    moved = []
    for name in ("none", "action_jitter"):
        with worlds_of(f"noise={name}") as worlds:
            start = worlds.state.eef_pos
            worlds.step(torch.zeros(8, 4), repeat=20)
            moved.append((worlds.state.eef_pos - start).norm(dim=1).mean())
    assert moved[0] < 1e-3 < moved[1]


def test_a_new_episode_forgets_the_last_ones_readings():
    with worlds_of("noise=delay", "noise.delay.steps=5") as worlds:
        worlds.step(torch.zeros(8, 4), repeat=3)
        worlds.reset(torch.arange(8) == 2)
        assert torch.equal(worlds.readings.cube_pos[2], worlds.state.cube_pos[2])
        assert not torch.equal(worlds.readings.cube_pos[3], worlds.state.cube_pos[3])
