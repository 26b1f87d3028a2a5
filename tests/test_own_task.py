"""The tutorial's own files, and the ways in which a user reaches rlframe from Python."""

from pathlib import Path

import gymnasium
import nbformat
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import QUICK, finish, rlframe, spawn, weights
from nbclient import NotebookClient
from stable_baselines3 import PPO

import rlframe as library
import rlframe.gym as environments
from rlframe.errors import UserError

ROOT = Path(__file__).parents[1]


def test_the_tutorials_task_learns_in_a_sweep_and_is_reported_filmed_and_exported(
    tutorial, tmp_path
):
    words = ["--config-dir", tutorial, "task=push", "logger=csv"]
    sweep = library.train(
        [*words, "-m", "seed=0", "cluster=local", f"hydra.sweep.dir={tmp_path / 'sweep'}"]
    )
    [run] = library.load_runs(sweep).to_dict("records")
    assert run["evaluation.success_rate"] > 0.9 and run["config.task.name"] == "push"
    assert (run["folder"] / "success.mp4").exists()
    assert rlframe("report", sweep) == 0
    assert rlframe("export", run["folder"], "--config-dir", tutorial) == 0
    code, output = finish(spawn("evaluate", run["folder"]))
    assert code == 2 and "name its folder with --config-dir" in output


def test_an_installed_plugin_needs_no_option(tutorial, tmp_path, monkeypatch, capsys):
    package = tutorial.rename(tmp_path / "pushing")
    for file in package.rglob("*.yaml"):
        file.write_text(file.read_text().replace("_target_: push.", "_target_: pushing.push."))
    (about := tmp_path / "pushing-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: pushing\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[rlframe]\npushing = pushing\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert rlframe("list", "task") == 0
    assert "Push a puck" in capsys.readouterr().out
    assert rlframe("task=push", *QUICK, f"hydra.run.dir={tmp_path / 'run'}") == 0


MISTAKES = [
    (
        "push.py",
        '"pusher_pos": 2, "goal_pos": 2',
        '"pusher_pos": 2, "goal_pos": 2, "speed": 1',
        "lists 'speed', but the state has only",
    ),
    (
        "push.py",
        ".id][:, :2]",
        ".id][:, :1]",
        "'goal_pos' has shape (worlds, 1), not (worlds, 2)",
    ),
    ("push.py", '"pusher_x", "pusher_y"', '"pusher_x", "pusher_z"', "start failed at push.py:"),
    (
        "push.py",
        "state.distance / scale",
        "(-state.distance).log()",
        "reward.near_goal is not finite",
    ),
    (
        "push.py",
        "state.distance / scale",
        "state.puck_pos",
        "reward.near_goal has shape (worlds, 2)",
    ),
    (
        "push.py",
        "speed * action",
        "speed * action[:, :1]",
        "PushScene.control has shape (worlds, 1)",
    ),
    ("push.py", "    hz = 10.0\n", "", "Push must state hz"),
    ("push.py", "def truth", "def truht", "Push must define truth"),
    ("push.py", ":PushScene", ":Scenery", "Scenery"),
    ("push.py", "import torch\n", "import torch as\n", "invalid syntax"),
    ("push.xml", 'timestep="0.01"', 'timestep="0.03"', "must divide the control period"),
    ("push.xml", 'joint="pusher_y" kv', 'joint="pusher" kv', "Cannot load"),
]


@pytest.mark.parametrize(("file", "right", "wrong", "message"), MISTAKES)
def test_a_mistake_in_a_task_is_named_before_training(
    tutorial, file, right, wrong, message, capsys
):
    (tutorial / file).write_text((tutorial / file).read_text().replace(right, wrong))
    assert rlframe("--config-dir", tutorial, "task=push", f"hydra.run.dir={tutorial / 'run'}") == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
    assert not (tutorial / "run").exists()


def test_ones_own_noise_and_algorithm_need_only_a_target(tmp_path):
    words = ["+noise.stuck={_target_:user_code.Stuck}", "algo._target_=user_code.Frozen"]
    runs = [
        library.train([*QUICK, *words, f"steps={steps}", f"hydra.run.dir={tmp_path / str(steps)}"])
        for steps in (1, 400)
    ]
    assert weights(runs[0]) == weights(runs[1])


def test_train_raises_what_the_command_would_print():
    with pytest.raises(UserError, match="Did you mean 'ppo'"):
        library.train(["algo=pp0"])


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize(
    "name", ["NoisyLift", "PegInHole", "BinPicking", "Reach", "GraspOrientation"]
)
def test_our_tasks_pass_gymnasiums_checker(name):
    with gymnasium.make(f"rlframe/{name}-v0") as env:
        check_env(env.unwrapped)


def test_the_vectorised_env_restarts_in_the_same_step_and_keeps_the_last_observation():
    envs = gymnasium.make_vec("rlframe/NoisyLift-v0", 3, overrides=["task.seconds=0.2"], repeat=2)
    first, _ = envs.reset(seed=1)
    assert first in envs.observation_space
    for _ in range(2):
        seen, _, terminated, truncated, info = envs.step(np.ones((3, 4)))
    assert truncated.all() and not terminated.any() and not info["final_info"]["is_success"].any()
    assert info["final_obs"][0]["eef_pos"][2] > seen["eef_pos"][0, 2] + 0.01
    assert np.array_equal(envs.reset(seed=1)[0]["cube_pos"], first["cube_pos"])
    envs.close()


def test_stable_baselines3_trains_on_a_users_task(tutorial):
    with gymnasium.make(environments.register("push", config_dirs=[tutorial])) as env:
        model = PPO("MultiInputPolicy", env, n_steps=128, seed=0).learn(256)
    assert len(model.ep_success_buffer) == 5


@pytest.mark.parametrize("file", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda file: file.stem)
def test_a_notebook_runs_on_a_small_budget(file, tmp_path):
    notebook = nbformat.read(file, as_version=4)
    [budget] = [cell for cell in notebook.cells if "budget" in cell.metadata.get("tags", ())]
    small = [word for word in QUICK if not word.startswith("algo.")] + ["task.seconds=0.5"]
    budget.source += f"\nBUDGET = {small}\nEPISODES = 60\nCLUSTER = 'local'"
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)
