import json
import os
import pty
import shutil
import subprocess
import sys
import termios
from contextlib import suppress

import pandas
import pytest
import yaml
from helpers import QUICK, finish, reward_term, rlframe, spawn, train, weights
from hypothesis import given
from hypothesis import strategies as st

from rlframe.evaluation.summary import success_interval


def test_a_run_folder_holds_everything(trained):
    result = json.loads((trained / "result.json").read_text())
    assert {
        "task": "noisy_lift",
        "algo": "ppo",
        "seed": 0,
        "status": "finished",
        "env_steps": 1920,
    }.items() <= result.items()
    assert {"engine", "episodes", "success_rate", "success_ci95", "mean_return"} <= set(
        result["evaluation"]
    )
    metrics, config = (
        pandas.read_csv(trained / "metrics.csv"),
        yaml.safe_load((trained / "config.yaml").read_text()),
    )
    assert metrics["env_steps"].tolist() == list(range(192, 1921, 192))
    terms = metrics[[f"train/reward/{name}" for name in config["reward"]]].dropna()
    assert terms.sum(axis=1).tolist() == pytest.approx(
        metrics["train/return"].dropna().tolist(), rel=1e-3, abs=1e-3
    )
    assert "mujoco" in json.loads((trained / "run.json").read_text())["versions"][0]["packages"]
    assert len(pandas.read_csv(trained / "episodes.csv")) == 8


def test_the_same_seed_gives_the_same_weights_on_any_number_of_cores(trained, tmp_path):
    assert weights(train(tmp_path / "again", "engine.threads=1")) == weights(trained)
    assert weights(train(tmp_path / "other", "seed=1")) != weights(trained)


def test_ppo_learns_to_lift_and_triggers_no_finding(tmp_path, capsys):
    run = tmp_path / "run"
    quick = ["evaluation.referee=null", "evaluation.training_engine_episodes=100", "logger=csv"]
    assert rlframe(*quick, f"hydra.run.dir={run}") == 0
    assert json.loads((run / "result.json").read_text())["evaluation"]["success_rate"] > 0.9
    assert "Finding" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "overrides",
    [
        "algo.core=null algo.critic_sees_truth=false algo.error_weight=0",
        "observation.readings=[eef_pos] observation.features.last_action=null reward=sparse",
        "noise=[drift,dropout,outliers,quantisation,action_jitter] curriculum=noise reward=article",
    ],
)
def test_aids_switch_off_and_options_combine(overrides, tmp_path, trained):
    assert weights(train(tmp_path / "run", *overrides.split())) != weights(trained)


def test_the_main_job_is_quiet_and_needs_no_display(tmp_path):
    quick = [word for word in QUICK if "referee" not in word]
    environment = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "MUJOCO_GL")
    }
    (tmp_path / "cv2.py").write_text(
        "raise ImportError('libGL.so.1: cannot open shared object file')"
    )
    code, output = finish(
        spawn(*quick, "evaluation.episodes=2", "task.seconds=1", cwd=tmp_path, env=environment)
    )
    assert code == 0, output
    ours = (
        "Run folder: outputs/",
        "Training: ",
        "Testing on ",
        "Trained for",
        "cpu: success",
        "robosuite: success",
        "  time to lift",
        "  peak force",
        "Policy, ",
    )
    lines = [line for line in output.splitlines() if line and not line.startswith("Finding")]
    assert all(line.startswith(ours) for line in lines), output
    assert all(any(line.startswith(start) for line in lines) for start in ours)
    [result] = tmp_path.glob("outputs/*/result.json")
    assert json.loads(result.read_text())["evaluation"]["engine"] == "robosuite"


def test_a_terminal_gets_a_bar(tmp_path):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 120))
    command = [sys.executable, "-m", "rlframe", *QUICK, "steps=6000", f"hydra.run.dir={tmp_path}"]
    process, written = subprocess.Popen(command, stdout=theirs), b""
    os.close(theirs)
    with os.fdopen(ours, "rb", 0) as terminal, suppress(OSError):  # how Linux says end of file
        while chunk := terminal.read(4096):
            written += chunk
    assert process.wait() == 0
    screen = written.decode()
    assert "\rTraining" in screen and "steps/s, success" in screen and "left" in screen


def test_a_run_is_never_overwritten(trained, capsys):
    before = {file: file.read_bytes() for file in trained.rglob("*") if file.is_file()}
    assert rlframe(*QUICK, "seed=1", f"hydra.run.dir={trained}") == 2
    assert rlframe(*QUICK, "-m", "cluster=local", f"hydra.sweep.dir={trained}") == 2
    assert rlframe("evaluate", trained, f"out={trained / 'result.json'}") == 2
    assert capsys.readouterr().err.count("never overwritten") == 3
    assert before == {file: file.read_bytes() for file in trained.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("amount", "cause"), [("nan", "reward term 'extra'"), ("1e30", "loss_critic is inf")]
)
def test_a_non_finite_loss_stops_the_run_and_leaves_a_good_checkpoint(
    amount, cause, tmp_path, capsys
):
    words = [*QUICK, reward_term("pays_late", amount=amount), "checkpoints.every_seconds=1e-9"]
    assert rlframe(*words, f"hydra.run.dir={tmp_path}") == 2
    error = capsys.readouterr().err
    assert cause in error and "checkpoint-000000000192" in error
    assert json.loads((tmp_path / "result.json").read_text())["status"] == "failed"
    assert not (tmp_path / "policy.safetensors").exists()
    config = yaml.safe_load((tmp_path / "config.yaml").read_text())
    config["reward"]["extra"]["amount"] = "0"
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    assert rlframe("resume", tmp_path) == 0
    assert "from step 192" in capsys.readouterr().out


def test_evaluate_repeats_the_runs_own_score_and_takes_other_noise(scripted, tmp_path):
    out = tmp_path / "résultats (1)" / "score.json"
    assert rlframe("evaluate", scripted, "episodes=20", f"out={out}") == 0
    own = json.loads((scripted / "result.json").read_text())["evaluation"]
    assert json.loads(out.read_text()) == own
    for noise in ("noise=none", "noise.offset.size=0"):
        assert rlframe("evaluate", scripted, "episodes=20", noise, f"out={out}") == 0
        assert json.loads(out.read_text())["success_rate"] > max(0.9, own["success_rate"])


@pytest.mark.parametrize("name", ["run.json", "config.yaml", "policy.safetensors"])
@pytest.mark.parametrize("damage", [None, b"", b"\xff\x00{", b"{}"])
def test_a_damaged_run_folder_gets_one_message(trained, tmp_path, capsys, name, damage):
    run = shutil.copytree(trained, tmp_path / "run")
    (run / name).unlink() if damage is None else (run / name).write_bytes(damage)
    assert rlframe("evaluate", run, "episodes=1") == 2
    error = capsys.readouterr().err
    assert str(run) in error and error.count("\n") == 1


@pytest.mark.parametrize("command", ["evaluate", "resume", "status", "report", "robustness"])
def test_a_missing_folder_gets_one_message(command, capsys):
    assert rlframe(command, "nowhere") == 2
    assert rlframe(command) == 2
    first, second = capsys.readouterr().err.splitlines()
    assert "no run" in first and "nowhere" in first and "Name the folder" in second


def test_wilsons_interval_matches_a_worked_example():
    assert success_interval(2, 10) == pytest.approx([0.0567, 0.5098], abs=1e-4)


@given(st.integers(1, 5000), st.floats(0, 1))
def test_an_interval_holds_its_rate_and_is_never_a_point(episodes, rate):
    successes = round(rate * episodes)
    low, high = success_interval(successes, episodes)
    assert 0 <= low <= successes / episodes <= high <= 1 and low < high
