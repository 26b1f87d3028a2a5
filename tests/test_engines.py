from contextlib import closing

import numpy as np
import pytest
import torch
from helpers import config_of, worlds_of

from rlframe.config.build import build_rules
from rlframe.evaluation.episodes import TEST, open_worlds, play
from rlframe.policy.actor import script_for
from rlframe.sim.cpu import CpuEngine
from rlframe.sim.worker import Worker


@pytest.fixture(scope="module")
def replays():
    """Scripted picks in robosuite, half of them 35 mm off, and the same actions on the cpu engine."""
    config = config_of("engine=robosuite", "noise=none")
    task = build_rules(config).task
    script = script_for(build_rules(config))
    pairs = []
    with (
        open_worlds(config, config.engine, TEST, 2) as worlds,
        CpuEngine(task, worlds.count) as cpu,
    ):
        while len(pairs) < 8:
            worlds.reset()
            start = worlds.state
            pose = torch.cat([start.cube_pos, start.cube_quat], dim=1)
            placed = cpu.scene.start_from(
                start.joint_pos, start.gripper_qpos[:, :1], pose, start.cube_half_size
            )
            steps = [(start, cpu.place(torch.ones(worlds.count, dtype=torch.bool), placed))]
            memory, offset = (
                torch.zeros(worlds.count, 4),
                torch.tensor([0, 0.035 * (len(pairs) >= 4), 0]),
            )
            for _ in range(80):
                action, memory = script(
                    worlds.readings | {"cube_pos": start.cube_pos + offset}, memory
                )
                worlds.step(action)
                steps.append((worlds.state, cpu.step(action)[0]))
            for world in range(worlds.count):
                pairs.append(
                    [
                        {
                            name: torch.stack([step[side][name][world] for step in steps])
                            for name in steps[0][1]
                        }
                        for side in (0, 1)
                    ]
                )
    return pairs


def test_both_engines_start_with_the_same_readings(replays):
    for referee, cpu in replays:
        for name, tolerance in {
            "cube_pos": 1e-6,
            "eef_pos": 1e-5,
            "gripper_qpos": 1e-6,
            "wrist_wrench": 0.4,
        }.items():
            assert torch.allclose(referee[name][0], cpu[name][0], atol=tolerance), name


def test_the_same_actions_move_the_hand_and_lift_the_cube_alike(replays):
    for referee, cpu in replays[:4]:
        assert (referee["eef_pos"] - cpu["eef_pos"])[:20].abs().max() < 0.012  # of a 0.2 m approach
        assert (referee["gripper_qpos"] - cpu["gripper_qpos"])[:40].abs().max() < 0.003
        assert (referee["wrist_wrench"] - cpu["wrist_wrench"])[1:20].abs().mean() < 0.3
        assert referee["gripped"][-1] and cpu["gripped"][-1]
        assert referee["cube_pos"][-1, 2] > 1.02
        assert (referee["cube_pos"] - cpu["cube_pos"])[-1].abs().max() < 0.025


def test_a_finger_that_lands_on_the_cube_feels_alike(replays):
    for referee, cpu in replays[4:]:
        pressing = slice(34, 42)
        force, ours = (side["wrist_force"][pressing].mean().item() for side in (referee, cpu))
        assert force > 15 and ours == pytest.approx(force, rel=0.4)
        torques = [side["wrist_wrench"][pressing, 4].mean() for side in (referee, cpu)]
        assert torques[0] * torques[1] > 0  # which finger it is


def test_robosuite_draws_a_new_cube_for_each_episode(replays):
    assert len({tuple(referee["cube_half_size"][0].tolist()) for referee, _ in replays}) == len(
        replays
    )


@pytest.mark.parametrize(("engine", "counts"), [("cpu", (5, 2)), ("robosuite", (2, 1))])
def test_test_episodes_do_not_depend_on_how_many_worlds_play_them(engine, counts):
    tables = []
    for count in counts:
        with worlds_of(f"engine={engine}", "task.seconds=0.5", count=count) as worlds:
            tables.append(play(worlds, script_for(worlds.rules), 5))
    assert tables[0]["episode"].tolist() == [0, 1, 2, 3, 4]
    for name in ("true/x", "read/y", "return"):
        assert torch.allclose(tables[0][name], tables[1][name], atol=1e-5)


@pytest.mark.parametrize("velocity", [np.nan, 1e12, 1e5])
def test_a_world_that_blows_up_is_ended_and_counted_and_harms_no_other(velocity, capfd):
    with worlds_of() as worlds:
        worlds.engine._state[3, worlds.engine._qvel] = velocity
        outcome = worlds.step(torch.zeros(8, 4), repeat=2)
        assert outcome.terminated.tolist() == [index == 3 for index in range(8)]
        assert outcome.reward[3] == 0 and outcome.reward.isfinite().all()
        assert all(reading.isfinite().all() for reading in worlds.readings.values())
        assert worlds.episodes(outcome.done)["blew_up"].tolist() == [True]
        worlds.reset(outcome.done)
        assert not worlds.step(torch.zeros(8, 4)).done.any()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("target", "cause"),
    [("absent:Simulator", "No module named 'absent'"), ("builtins:list", "empty list")],
)
def test_a_workers_failure_reaches_the_run_with_its_cause(target, cause):
    with closing(Worker(target)) as worker:
        worker.send("pop")
        with pytest.raises(RuntimeError, match=f"worker failed: .*{cause}") as caught:
            worker.receive()
    assert "Traceback" in caught.value.__notes__[0]
