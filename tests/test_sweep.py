import json
import os
import shutil
import signal
import subprocess
from datetime import datetime
from pathlib import Path

import pandas
import pytest
import yaml
from helpers import (
    QUICK,
    SECRET,
    SETUP_WITH_SECRET,
    files_holding,
    finish,
    reward_term,
    rlframe,
    rows_in,
    spawn,
    wait_until,
    weights,
)

from rlframe.sweep import cluster

LOCAL = [*QUICK, "cluster=local"]


def states(sweep):
    return [json.loads(file.read_text())["status"] for file in sorted(sweep.glob("*/result.json"))]


def test_one_failure_stops_no_other_job_and_resume_reruns_only_that_one(tmp_path, trained, capsys):
    sweep, fixed = tmp_path / "my sweep é", tmp_path / "fixed"
    term = reward_term("fails_if", seed="${seed}", unlucky=1, unless=fixed)
    assert (
        rlframe(*LOCAL, term, "-m", "seed=0,1,2", SETUP_WITH_SECRET, f"hydra.sweep.dir={sweep}")
        == 2
    )
    output, error = capsys.readouterr()
    assert "locally" in output and "Job 1 failed: an unlucky seed" in output
    assert output.index("Job 1 failed") < output.index("Job 2 finished")
    assert "2 finished, 1 failed" in error
    assert "ZeroDivisionError" in (sweep / "1" / "traceback.txt").read_text()
    assert weights(sweep / "0") == weights(trained)
    assert not files_holding(SECRET, sweep)
    assert rlframe("status", sweep) == 0
    assert "seed=1     failed    0 of 1,920      an unlucky seed" in capsys.readouterr().out

    fixed.touch()
    untouched = (sweep / "0" / "result.json").stat().st_mtime_ns
    assert rlframe("resume", sweep) == 2  # the set-up lines were not saved
    assert rlframe("resume", sweep, SETUP_WITH_SECRET) == 0
    assert states(sweep) == ["finished"] * 3
    assert (sweep / "0" / "result.json").stat().st_mtime_ns == untouched


def test_queued_jobs_run_the_code_and_config_of_the_moment_they_were_submitted(tmp_path):
    module, noise = tmp_path / "mine.py", tmp_path / "conf" / "noise" / "mine.yaml"
    module.write_text(
        "def pay(state):\n    from later import ZERO\n    return ZERO * state.distance + 1\n"
    )
    (tmp_path / "later.py").write_text("ZERO = 0")
    (tmp_path / "unrelated.py").write_text(f"KEY = {SECRET!r}")
    noise.parent.mkdir(parents=True)
    noise.write_text("lag: {_target_: rlframe.env.noise.Delay, steps: 1}")
    for command in (
        "init -q",
        "add .",
        "-c user.name=t -c user.email=t@example.com commit -qm first",
    ):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    module.write_text(module.read_text().replace("+ 1", "+ 2"))
    words = [
        *LOCAL,
        "+reward.mine={_target_:mine.pay}",
        "--config-dir=conf",
        "noise=mine",
        "cluster.wait=false",
    ]
    one_core = os.environ | {"LOKY_MAX_CPU_COUNT": "1"}
    code, output = finish(
        spawn(*words, "seed=0,1", "-m", "hydra.sweep.dir=out", cwd=tmp_path, env=one_core)
    )
    assert code == 0 and "1 at a time" in output, output
    assert states(tmp_path / "out")[1] == "queued"
    module.write_text("raise RuntimeError('edited')")
    (tmp_path / "later.py").unlink()
    noise.write_text("broken: [")
    most_at_once = []
    wait_until(
        lambda: (
            most_at_once.append((now := states(tmp_path / "out")).count("running"))
            or not {"queued", "running"} & set(now)
        )
    )
    assert states(tmp_path / "out") == ["finished"] * 2 and max(most_at_once) == 1
    assert not files_holding(SECRET, tmp_path / "out")
    run = tmp_path / "out" / "1"
    assert set(pandas.read_csv(run / "episodes.csv")["reward/mine"]) == {200}
    recorded = json.loads((run / "run.json").read_text())["versions"][0]["code"]["mine"]
    assert (
        recorded["commit"]
        == subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=tmp_path, text=True).strip()
    )
    assert (
        json.loads((run / "run.json").read_text())["versions"][0]["project_commit"]
        == recorded["commit"]
    )
    assert "+    return ZERO * state.distance + 2" in (run / "code-1.diff").read_text()


def test_ctrl_c_saves_and_stops_a_local_sweep(tmp_path, capsys):
    (tmp_path / "hold").touch()
    sweep = tmp_path / "sweep"
    words = [
        *LOCAL,
        reward_term("orders", folder=tmp_path),
        "-m",
        "seed=0,1",
        f"hydra.sweep.dir={sweep}",
    ]
    process = spawn(*words, env=os.environ | {"LOKY_MAX_CPU_COUNT": "1"})
    wait_until(lambda: rows_in(sweep / "0"))
    process.send_signal(signal.SIGINT)
    code, output = finish(process)
    assert code == 130 and "rlframe resume" in output, output
    assert rlframe("status", sweep) == 0
    status = capsys.readouterr().out
    assert (
        "stopped by SIGTERM" in status and "never started" in status and "2 interrupted" in status
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["algo.epochs=1,0"], "algo.epochs=0"),
        (["noise=none,y_unifrom_0.05"], "Did you mean 'y_uniform_0.05'"),
        (["seed=range(0,1000000000)"], "at most 1,000 jobs"),
        (["cluster.partition='a b'"], "cluster.partition"),
        (["cluster.cpus=1,2"], "cannot be swept"),
        (["cluster.partiton=a"], "Did you mean 'cluster.partition'"),
    ],
)
def test_one_bad_config_stops_a_sweep_before_anything_is_submitted(
    words, message, tmp_path, capsys
):
    assert rlframe(*LOCAL, "-m", *words, f"hydra.sweep.dir={tmp_path / 'sweep'}") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "sweep").exists()


@pytest.fixture
def unsubmitted(monkeypatch):
    """Sweeps are frozen in their folders, and go no further."""
    monkeypatch.setattr("rlframe.sweep.launch.submit", lambda *arguments: None)


def test_sweeps_started_in_the_same_second_get_separate_folders(unsubmitted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "hydra.core.utils.datetime", type("Frozen", (), {"now": lambda: datetime(2027, 1, 1)})
    )
    for _ in range(2):
        assert rlframe(*LOCAL, "-m", "cluster.wait=false") == 0
    assert len(list(Path("outputs").glob("2027-01-01_00-00-00*"))) == 2


def test_the_ablation_is_five_runs_that_meet_the_stated_noise(unsubmitted, tmp_path):
    assert (
        rlframe(
            "experiment=ablation",
            "cluster=local",
            "cluster.wait=false",
            f"hydra.sweep.dir={tmp_path}",
        )
        == 0
    )
    configs = [yaml.safe_load(file.read_text()) for file in sorted(tmp_path.glob("*/config.yaml"))]
    assert [(config["algo"]["name"], list(config["noise"])) for config in configs] == [
        ("ppo", ["offset"]),
        ("ppo", ["offset"]),
        ("ppo", ["blank"]),
        ("ppo", []),
        ("scripted", ["offset"]),
    ]
    assert configs[1]["training"]["noise"]["offset"] is None


def test_without_sbatch_a_sweep_is_local_and_slurm_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert not cluster._slurm_is_set_up()
    assert rlframe("-m", "cluster=slurm") == 2
    assert "cluster=local" in capsys.readouterr().err


def test_a_search_steers_by_validation_episodes(tmp_path):
    words = [*LOCAL, "experiment=search", "hydra.sweeper.n_trials=2", "evaluation.objective=return"]
    code, output = finish(spawn(*words, f"hydra.sweep.dir={tmp_path / 'search'}"))
    assert code == 0, output
    best = yaml.safe_load((tmp_path / "search" / "optimization_results.yaml").read_text())
    results = [json.loads(file.read_text()) for file in tmp_path.glob("search/*/result.json")]
    assert len(results) == 2 and best["best_value"] == max(
        result["validation"]["return"] for result in results
    )
    repeat = json.loads((tmp_path / "search" / "0" / "run.json").read_text())["arguments"]
    assert rlframe(*repeat, f"hydra.run.dir={tmp_path / 'again'}") == 0
    assert weights(tmp_path / "again") == weights(tmp_path / "search" / "0")
    assert set(best["best_params"]) == {"algo.learning_rate", "algo.gamma", "algo.epochs"}
