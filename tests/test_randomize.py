import json
import shutil

import numpy as np
import pytest
import torch
from helpers import config_of, rlframe, worlds_of

from rlframe.config.build import on_referee, while_training


@pytest.mark.parametrize("task", ["noisy_lift", "peg_in_hole", "reach", "grasp_orientation"])
def test_mass_friction_and_gain_are_drawn_for_each_episode_within_their_ranges(task):
    ranges = ["randomize.mass=[2,3]", "randomize.friction=[0.5,0.6]", "randomize.gain=[1.2,1.3]"]
    with worlds_of(f"task={task}") as plain, worlds_of(f"task={task}", *ranges) as varied:
        for _ in range(2):  # a factor is never applied on top of the last episode's
            plain.reset(), varied.reset()
        load = varied.engine.scene.loads[0]
        for look, low, high in [
            (lambda model: model.body(load).mass[0], 2, 3),
            (lambda model: model.actuator_gainprm[-1, 0], 1.2, 1.3),
            *[(lambda model: model.geom_friction[-1, 0], 0.5, 0.6)] * (task != "reach"),
        ]:
            pairs = zip(varied.engine._models, plain.engine._models, strict=True)
            factors = np.array([look(ours) / look(nominal) for ours, nominal in pairs])
            assert low <= factors.min() < factors.max() <= high


def test_a_larger_cube_rests_higher():
    with worlds_of("randomize.size=[1.4,1.6]") as worlds:
        for _ in range(5):
            worlds.step(torch.zeros(8, 4))
        assert (
            worlds.state.cube_pos[:, 2] > 0.8275
        ).all() and worlds.state.cube_height.abs().max() < 1e-3


def test_latency_delays_each_episodes_actions_by_its_own_whole_number_of_steps():
    with worlds_of("task=reach", "randomize.latency=[1,3]", count=32) as worlds:
        for step in range(1, 9):
            worlds.step(torch.full((32, 7), step / 8))
        lags = 8 - 8 * worlds.state.action
    assert set(lags.flatten().tolist()) == {1, 2, 3} and (lags == lags[:, :1]).all()


def test_held_out_ranges_do_not_overlap_trainings_and_robosuite_keeps_its_physics():
    config = config_of("randomize=held_out")
    for name, tested in vars(config.randomize).items():
        trained = getattr(while_training(config).randomize, name)
        assert trained[1] <= tested[0] or tested[1] <= trained[0]
    assert on_referee(config).randomize.mass is None
    assert on_referee(config_of("task=peg_in_hole", "randomize=held_out")).randomize.mass == (2, 3)


def test_robustness_sweeps_physics_as_it_sweeps_noise(scripted, tmp_path, capsys):
    run = shutil.copytree(scripted, tmp_path / "run")
    assert rlframe("robustness", run, "vary=mass", "sizes=1,200", "episodes=8", "noise=none") == 0
    points = json.loads((run / "robustness.json").read_text())["points"]
    assert [point["success_rate"] for point in points if point["policy"] == "run"] == [1, 0]
    assert rlframe("report", run) == 0
    assert "mass varied" in (run / "report.html").read_text()
    for words, message in {
        "vary=mas": "Did you mean 'mass'",
        "vary=latency sizes=0.5": "randomize.latency",
        "vary=size sizes=3": "at most 2",
        "vary=mass engine=robosuite": "keeps its own physics",
    }.items():
        assert rlframe("robustness", run, *words.split()) == 2
        assert message in capsys.readouterr().err
    assert rlframe("evaluate", run, "randomize=held_out", "episodes=4") == 0
