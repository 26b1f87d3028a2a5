import re
import shlex
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from helpers import config_of, rlframe

from rlframe.config.build import while_training
from rlframe.config.check import check
from rlframe.config.compose import hydra_session, recompose

MISTAKES = {
    "tsak=noisy_lift": "Did you mean 'task'",
    "task=noisy_lfit": "Did you mean 'noisy_lift'",
    "algo=pp0": "Did you mean 'ppo'",
    "noise=y_unifrom_0.03": "Did you mean 'y_uniform_0.03'",
    "noise=w_uniform_0.03": "<axes>_<uniform|gaussian>_<metres>",
    "noise=[x_uniform_0.01,y_gaussian_0.02]": "two offsets",
    "noise=yy_uniform_0.03": "distinct letters",
    "noise=y_uniform_-0.05": "negative",
    "noise.offset.size=-1": "noise.offset.size=-1 is not valid",
    "noise.offset.size=nan": "finite",
    "noise.offset.distribution=gausian": "'gaussian'",
    "noise.offset.reading=cube_poss": "Did you mean 'cube_pos'",
    "noise.offset.axes=[7]": "has 3 values",
    "algo.learning_rat=1": "Did you mean 'algo.learning_rate'",
    "hydra.run.dri=here": "Did you mean 'hydra.run.dir'",
    "algo.lose.loss_critic_type=l1": "Did you mean 'algo.loss.loss_critic_type'",
    "+algo.learning_rat=1": "Did you mean 'algo.learning_rate'",
    "algo.learning_rate=-1": "greater than 0",
    "algo.epochs=many": "algo.epochs=many",
    "algo.minibatches=7": "must divide",
    "algo.worlds=100000000": "65536",
    "algo.core.hidden_size=-3": "cannot be built",
    "algo.encoder.activation_class.path=torch.nn.Softsign": "cannot hold a Softsign",
    "algo.encoder.activation_class.path=torch.nn.Relu": "torch.nn.Relu",
    "+algo.loss.entropy_bonus=maybe": "algo.loss.entropy_bonus",
    "steps=-5": "steps=-5",
    "seed=1.5": "seed=1.5",
    "seed=0,1": "Add -m",
    "+sede=1": "Unknown key 'sede'",
    "reward.reach.sharpness=0": "reward.reach.sharpness",
    "reward.reach._target_=os.system": "not a function of `state`",
    "observation.readings=[cube_pos,wrench]": "Unknown reading 'wrench'",
    "curriculum.pregrasp.key=task.pregrap_share": "Did you mean 'task.pregrasp_share'",
    "curriculum.pregrasp.start=-1": "curriculum.pregrasp.start",
    "reward=lesson": "does not fit this task",
    "noise=blur": "Add observation=camera",
    "observation.readings=[image,eef_pos]": "Add observation=camera",
    "task._target_=nowhere.Task": "cannot be imported",
    "task.seconds=${nothing}": "nothing",
    "steps==3": "Cannot read",
    "evalute": "Did you mean 'evaluate'",
    "--sed": "--help",
    "--config-dir=nowhere": "does not exist",
}


@pytest.mark.parametrize(("word", "message"), MISTAKES.items())
def test_a_mistake_gets_one_message_and_leaves_nothing_behind(word, message, capsys, tmp_path):
    assert rlframe(word, f"hydra.run.dir={tmp_path / 'run'}") == 2
    output, error = capsys.readouterr()
    assert message in error
    assert error.startswith("Error: ") and error.count("\n") == 1 and not output
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("words", "unloaded"),
    [
        (["--help"], ["torch", "mujoco"]),
        (["list"], ["torch", "mujoco"]),
        (["noise.offset.size=-1"], ["torch", "mujoco"]),
        (["algo.learning_rate=0"], ["torch", "mujoco"]),
        (["task=bin_picking", "task.half_width=[1,2]"], ["torch", "mujoco"]),
        (["reward.reach.sharpness=0"], ["torch", "mujoco"]),
        (["algo.gama=1"], ["torch", "mujoco"]),
        (["algo=dqn"], ["torch", "mujoco"]),
        (["task=peg_in_hole", "observation=touch"], ["torch", "mujoco"]),
        (["noise.offset.reading=cube_poss"], ["torch", "mujoco"]),
        (["algo.minibatches=7"], ["rlframe.tasks.noisy_lift.scene", "robosuite"]),
    ],
)
def test_answers_come_before_anything_slow_loads(words, unloaded):
    program = f"import sys, rlframe.cli; rlframe.cli.main({words})"
    program += f"; sys.exit(any(map(sys.modules.get, {unloaded})))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


OPTIONS = [
    f"{group}={file.name.removesuffix('.yaml')}"
    for group in (
        "task",
        "algo",
        "noise",
        "reward",
        "curriculum",
        "observation",
        "action",
        "safety",
        "randomize",
        "engine",
        "logger",
        "ablation",
    )
    for file in (files("rlframe.conf") / group).iterdir()
    if file.is_file()
]
# What an option needs beside it, if it does not fit the lift.
WITH = {
    "algo=dqn": ["action=binned"],
    "algo=sac_her": ["task=reach"],
    "algo=dqn_her": ["task=reach", "action=binned"],
    "algo=q_learning": ["task=gridworld"],
    "algo=double_q_learning": ["task=gridworld"],
    "algo=value_iteration": ["task=gridworld"],
    "observation=joints": ["task=reach"],
    **{
        option: ["task=peg_in_hole"]
        for option in ("observation=insertion", "curriculum=clearance", "engine=second_model")
    },
    "observation=object_pose": ["task=bin_picking"],
    "ablation=no_randomisation": ["task=bin_picking"],
    **{f"noise={name}": ["observation=camera"] for name in ("blur", "occlusion", "dropped_frames")},
    "engine=gymnasium": ["task=gymnasium"],
    "reward=own": ["task=gymnasium"],
    "reward=lesson": ["task=peg_in_hole"],
}


@pytest.mark.parametrize("option", OPTIONS)
def test_every_option_is_valid_and_listed(option, capsys):
    check(config_of(option, *WITH.get(option, ())), runs_here=False)
    group, name = option.split("=")
    assert rlframe("list", group) == 0
    assert re.search(rf"^  {name} +\w", capsys.readouterr().out, re.MULTILINE)


def test_every_tuned_file_names_a_real_pair():
    tasks, algos = (
        [option.split("=")[1] for option in OPTIONS if option.startswith(group)]
        for group in ("task", "algo")
    )
    pairs = {f"{task}_{algo}.yaml" for task in tasks for algo in algos}
    tuned = Path(str(files("rlframe.conf") / "tuned"))
    for folder, prefix in {".": "", "engine": "(cpu|gpu)_", "camera": "(cpu|gpu)_camera_"}.items():
        names = [file.name for file in (tuned / folder).glob("*.yaml")]
        assert {re.sub(f"^{prefix}", "", name) for name in names} <= pairs


def test_the_task_brings_defaults_and_the_user_overrides_them():
    default, mine = config_of(), config_of("noise=none", "algo.gamma=0.5", "steps=1e4")
    assert default.noise["offset"]["size"] == 0.05 and default.algo["repeat"] == 2
    assert (mine.noise, mine.algo["gamma"], mine.steps) == ({}, 0.5, 10_000)


@pytest.mark.parametrize(
    ("words", "trained_on"),
    [
        ([], (0.8, 1.6)),
        (["randomize.friction=[0.3,0.5]"], (0.3, 0.5)),
        (["randomize=held_out"], (0.7, 1.3)),
        (["+training.randomize.friction=null"], None),
    ],
)
def test_a_tuned_range_gives_way_to_the_users(words, trained_on):
    assert while_training(config_of("task=peg_in_hole", *words)).randomize.friction == trained_on


def test_naming_a_runs_own_engine_keeps_it():
    saved = config_of("task=robosuite", "engine.processes=1")
    with hydra_session() as session:
        assert recompose(session, saved, ["engine=robosuite"]).engine == saved.engine


def test_a_config_file_works_as_windows_saves_it(tmp_path, capsys):
    folder = tmp_path / "mes données (2)"
    (folder / "ablation").mkdir(parents=True)
    text = "# très lent\r\n---\r\n# @package _global_\r\nalgo:\r\n  learning_rate: 1e-4\r\n"
    (folder / "ablation" / "slow.yaml").write_bytes(text.encode("utf-8-sig"))
    assert rlframe("--config-dir", folder, "ablation=slow", "--cfg") == 0
    assert yaml.safe_load(capsys.readouterr().out)["algo"]["learning_rate"] == 0.0001


@pytest.mark.parametrize("content", [b"a: [1,\nb: }", "a: é".encode("utf-16"), b"- 1\n- 2"])
def test_a_broken_config_file_is_an_error_not_a_traceback(content, tmp_path, capsys):
    (tmp_path / "noise").mkdir()
    (tmp_path / "noise" / "mine.yaml").write_bytes(content)
    assert rlframe("--config-dir", tmp_path, "noise=mine", "--cfg") == 2
    assert "mine" in capsys.readouterr().err


def test_the_manuals_training_commands_compose(capsys):
    root = Path(__file__).parents[1]
    text = "".join(page.read_text() for page in (root / "README.md", *root.glob("docs/*.md")))
    commands = re.findall(r"^python -m rlframe ((?:-m |'?[\w.+]+=).*)", text, re.MULTILINE)
    runnable = [
        command for command in commands if "mysite" not in command and "--config-dir" not in command
    ]
    assert len(runnable) > 5
    for command in runnable:
        assert rlframe(*shlex.split(command, comments=True), "--cfg") == 0, capsys.readouterr().err
