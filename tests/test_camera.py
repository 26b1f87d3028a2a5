import json

import numpy as np
import pytest
import torch
from helpers import TINY, rlframe, train, weights, worlds_of
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from safetensors.torch import load_file
from scipy.ndimage import center_of_mass

from rlframe import load_policy
from rlframe.env.draws import Draws
from rlframe.env.image_noise import Blur, Occlusion
from rlframe.sim import gl

CAMERA = ["observation=camera", "observation.camera.size=32", "observation.camera.every=2"]
SHORT = ["task.seconds=0.5", "algo.worlds=8", "steps=256"]
END_TO_END = [f"observation.camera.vision.{key}" for key in ("end_to_end=true", "locate=false")]


def centre_of_red(picture):
    return center_of_mass((picture[..., 0].float() - picture[..., 1] - 40).clamp(min=0).numpy())


def test_the_fast_picture_shows_the_cube_where_robosuites_does():
    with worlds_of("observation=camera", "engine=robosuite", count=1) as referee:
        theirs, state = referee.seen["image"], referee.state
    with worlds_of("observation=camera", count=1) as worlds:
        cube = torch.cat([state.cube_pos, state.cube_quat], dim=1)
        start = worlds.engine.scene.start_from(
            state.joint_pos, state.gripper_qpos[:, :1], cube, state.cube_half_size
        )
        worlds.engine.place(torch.ones(1, dtype=torch.bool), start)
        ours = worlds.engine.pictures(torch.arange(1), worlds.state)
    assert theirs.shape == ours.shape == (1, 128, 128, 3) and ours.dtype == torch.uint8
    above_the_floor = slice(0, 100), slice(25, 103)
    assert (theirs[0][above_the_floor].float() - ours[0][above_the_floor]).abs().mean() < 10
    assert centre_of_red(ours[0, :100]) == pytest.approx(centre_of_red(theirs[0, :100]), abs=0.3)


@pytest.mark.parametrize("task", ["peg_in_hole", "bin_picking", "reach", "grasp_orientation"])
def test_each_robot_tasks_picture_shows_its_own_episode(task):
    with worlds_of(f"task={task}", "observation=camera", count=2) as worlds:
        first, second = worlds.seen["image"].float()
    assert first.std() > 10
    assert ((first - second).abs() > 50).any()


def test_a_picture_stands_until_the_next_is_due_and_shuffling_swaps_them():
    with worlds_of(*CAMERA, count=2) as worlds:
        pictures = [worlds.seen["image"]]
        for _ in range(2):
            worlds.step(torch.ones(2, 4))
            pictures.append(worlds.seen["image"])
    assert pictures[1].equal(pictures[0]) and not pictures[2].equal(pictures[0])
    with worlds_of(*CAMERA, "observation.camera.shuffled=true", count=2) as worlds:
        assert worlds.seen["image"].equal(pictures[0].flip(0))


def test_dropped_frames_and_occlusion_reach_the_reading():
    noise = ["noise=[occlusion,dropped_frames]", "noise.dropped_frames.probability=1"]
    with worlds_of(*CAMERA, *noise, count=2) as worlds:
        first = worlds.seen["image"]
        worlds.step(torch.ones(2, 4), repeat=2)
        assert worlds.seen["image"].equal(first)
    assert (first.amax(dim=3) == 0).sum(dim=(1, 2)).tolist() == [64, 64]


@given(st.floats(0.3, 2), st.integers(0, 16), st.integers(0, 1000))
def test_blur_spreads_a_point_by_its_size_and_occlusion_hides_its_share(size, side, episode):
    draws, point = Draws.of("test", torch.tensor([episode])), torch.zeros(1, 16, 16, 3)
    point[0, 8, 8] = 1
    blurred, _ = Blur(size=size).corrupt(point.flatten(1), point, draws)
    profile = blurred.view(16, 16, 3)[..., 0].sum(dim=0)
    assert float(profile @ (torch.arange(16) - 8.0).square()) == pytest.approx(size**2, abs=0.1)
    term, white = Occlusion(size=side / 16), torch.ones(1, 768)
    assert (term.corrupt(white, term.begin(white, draws), draws)[0] == 0).sum() == 3 * side**2


@pytest.mark.parametrize(("algo", "mode"), [("ppo", END_TO_END), ("sac", END_TO_END), ("sac", [])])
def test_training_reaches_the_convolutions(algo, mode, tmp_path):
    words = [*CAMERA, f"algo={algo}", *TINY[algo], *SHORT, *mode]
    words += ["algo.buffer_size=1000", "steps=384"] * (algo == "sac")
    before, after = (
        load_file(train(tmp_path / name, *words, *more) / "policy.safetensors")
        for name, more in (("before", ["steps=0"]), ("after", []))
    )
    kernel = "features.vision.convolutions.0.weight"
    assert not before[kernel].equal(after[kernel])


@pytest.fixture(scope="module")
def camera_run(tmp_path_factory):
    words = [*CAMERA, *TINY["ppo"], *SHORT, "noise=[y_uniform_0.05,dropped_frames]"]
    return train(tmp_path_factory.mktemp("camera") / "run", *words, "evaluation.videos=true")


def test_a_camera_policy_takes_bytes_only(camera_run):
    policy = load_policy(camera_run)
    readings = {name: np.zeros(size) for name, size in policy.readings.items()}
    upside_down = np.zeros((32, 32, 3), np.uint8)[::-1]
    assert policy(readings | {"image": upside_down}).shape == (4,)
    with pytest.raises(ValueError, match=r"not uint8 of shape \(32, 32, 3\)"):
        policy(readings | {"image": upside_down / 255})


def test_a_camera_run_resumes(camera_run):
    before = weights(camera_run)
    assert rlframe("resume", camera_run, "steps=384") == 0
    assert weights(camera_run) != before


def test_a_run_films_its_failure_and_the_report_shows_it(camera_run, tmp_path):
    assert json.loads((camera_run / "result.json").read_text())["evaluation"]["successes"] == 0
    assert [file.name for file in camera_run.glob("*.mp4")] == ["failure.mp4"]
    assert rlframe("report", camera_run, f"out={tmp_path / 'report.html'}") == 0
    assert (tmp_path / "report.html").read_text().count("data:video/mp4;base64,AAAA") == 1


def test_play_marks_the_true_and_the_believed_position(scripted, tmp_path):
    out = tmp_path / "é (1).gif"
    words = ["episodes=1", "task.seconds=1", "noise=y_uniform_0.1", f"out={out}"]
    assert rlframe("play", scripted, *words) == 0
    with Image.open(out) as film:
        assert film.n_frames == 21
        red, green, blue = np.moveaxis(np.array(film.convert("RGB"), int)[20:], 2, 0)
    assert (green > red + blue + 20).sum() > 20 and (blue > red + green + 20).sum() > 20


def test_without_gl_a_camera_names_the_package_and_state_runs_go_on(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(gl, "find_library", lambda name: None)
    assert rlframe("observation=camera", f"hydra.run.dir={tmp_path / 'run'}") == 2
    assert "apt-get install libosmesa6" in capsys.readouterr().err
    run = train(tmp_path / "run", *SHORT, "evaluation.videos=true")
    assert not list(run.glob("*.mp4"))


def test_the_article_starts_after_its_script_and_ends_with_its_table(tmp_path, capsys):
    words = ["experiment=article", "observation.camera.size=32", "task.seconds=33", "steps=1"]
    words += ["algo.worlds=4", "algo.rollout_steps=16", "algo.epochs=1"]
    run = train(tmp_path / "run", *words, "evaluation.training_engine_episodes=12")
    output = capsys.readouterr().out
    for part in ("true position", "explained variance", "The script followed by zero actions"):
        assert part in output
    result = json.loads((run / "result.json").read_text())
    assert result["env_steps"] == 64
    assert 0 < result["evaluation"]["successes"] < 12
