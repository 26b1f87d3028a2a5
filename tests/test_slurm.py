"""Against real Slurm daemons on loopback."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from helpers import (
    QUICK,
    SECRET,
    files_holding,
    finish,
    reward_term,
    rlframe,
    rows_in,
    spawn,
    train,
    wait_until,
    weights,
)

from rlframe.sweep.slurm import accounted_state

TOOLS = Path(__file__).parent / "tools"


@contextmanager
def daemons(tool, needs, **settings):
    if os.geteuid() != 0 or not all(map(shutil.which, needs)):
        pytest.skip(f"needs root and {', '.join(needs)}")
    with tempfile.TemporaryDirectory() as folder:  # pytest's paths are too long for a socket
        subprocess.run(
            [TOOLS / tool, "start", folder],
            env=os.environ | settings,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        try:
            yield folder
        finally:
            subprocess.run([TOOLS / tool, "stop", folder], check=True)


def cluster(**settings):
    return daemons("local-slurm", ["slurmctld", "munged"], **settings)


def slurm(*command):
    return subprocess.check_output(list(map(str, command)), text=True).strip()


def job_of(run):
    return json.loads((run / "job.json").read_text())


def status_of(run):
    return json.loads((run / "result.json").read_text())["status"]


def test_five_seeds_survive_pre_emption_a_time_limit_and_a_failure(tmp_path, monkeypatch, capsys):
    sweep, profile = tmp_path / "five seeds", tmp_path / "site" / "cluster" / "mysite.yaml"
    profile.parent.mkdir(parents=True)
    profile.write_text(
        f"partition: low\ncpus: 1\nsetup:\n  - export KEY={SECRET}\n  - touch {tmp_path}/set-up-ran\n"
    )
    for order in ("fail2", "hold3", "hold4"):
        (tmp_path / order).touch()
    job = ["steps=19200", reward_term("orders", folder=tmp_path)]
    with cluster() as folder:
        monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        site = ["--config-dir", tmp_path / "site", "cluster=mysite"]
        submitter = spawn(*QUICK, *job, *site, "-m", "seed=0,1,2,3,4", f"hydra.sweep.dir={sweep}")
        runs = [sweep / str(seed) for seed in range(5)]
        wait_until(lambda: rows_in(runs[3]) and rows_in(runs[4]))
        ids = [job_of(run)["id"] for run in runs]
        assert ids == [f"{ids[0].split('_')[0]}_{index}" for index in range(5)]  # one array

        slurm("scontrol", "update", f"JobId={ids[4]}", "TimeLimit=1")
        wait_until(lambda: "Restarts=1" in slurm("scontrol", "show", "job", ids[4]))
        slurm("scontrol", "update", f"JobId={ids[4]}", "TimeLimit=60")
        slurm(
            "sbatch", "--partition=high", "--cpus-per-task=8", "--output=/dev/null", "--wrap=true"
        )
        wait_until(lambda: status_of(runs[3]) == "interrupted")
        (tmp_path / "hold3").unlink(), (tmp_path / "hold4").unlink()

        code, output = finish(submitter)
        assert code == 2 and "to Slurm" in output and "4 finished, 1 failed" in output, output
        assert output.index("Job 2 failed: told to fail") < output.index("Job 3 finished")
        wait_until(lambda: not slurm("squeue", "--noheader"))
        endings = [
            slurm("squeue", "--noheader", "--states=all", "--format=%T", f"--jobs={each}")
            for each in ids
        ]
        assert endings == ["COMPLETED", "COMPLETED", "FAILED", "COMPLETED", "COMPLETED"]
        assert "ZeroDivisionError" in (runs[2] / "traceback.txt").read_text()
        for run, cause in ((runs[3], "SIGTERM"), (runs[4], "SIGUSR2")):
            log = (run / "log.txt").read_text()
            assert f"Saved and stopped by {cause}" in log and "Carrying on from step" in log

        (tmp_path / "fail2").unlink()
        assert rlframe("resume", sweep) == 0
        assert "Submitted 1 job" in capsys.readouterr().out
    assert (tmp_path / "set-up-ran").exists()
    assert not files_holding(SECRET, sweep)
    for seed in (3, 4):
        assert weights(runs[seed]) == weights(
            train(tmp_path / f"whole{seed}", *job, f"seed={seed}")
        )
        assert rows_in(runs[seed]) == 100


def test_one_sweep_spans_two_clusters_and_each_is_asked_about_its_own_jobs(
    tmp_path, monkeypatch, capsys
):
    def status():
        assert rlframe("status", sweep) == 0
        return capsys.readouterr().out.splitlines()[1:3]

    sweep = tmp_path / "sweep"
    (tmp_path / "hold").touch()
    with ExitStack() as stack:
        accounts = stack.enter_context(
            daemons("local-slurmdbd", ["slurmdbd", "mariadbd", "munged"])
        )
        home, _ = (
            stack.enter_context(
                cluster(LOCAL_SLURM_NAME=name, LOCAL_SLURM_PORT=port, LOCAL_SLURM_ACCOUNTS=accounts)
            )
            for name, port in (("north", "16831"), ("south", "16841"))
        )
        monkeypatch.setenv("SLURM_CONF", f"{home}/slurm.conf")
        assert (
            rlframe(
                *QUICK, "-m", "cluster.partition=nowhere", f"hydra.sweep.dir={tmp_path / 'refused'}"
            )
            == 2
        )
        assert "Slurm refused the jobs" in capsys.readouterr().err

        words = [
            *QUICK,
            "steps=19200",
            reward_term("orders", folder=tmp_path),
            "cluster.wait=false",
        ]
        assert (
            rlframe(
                *words, "-m", "seed=0,1", "--clusters", "north,south", f"hydra.sweep.dir={sweep}"
            )
            == 0
        )
        capsys.readouterr()
        north, south = job_of(sweep / "0"), job_of(sweep / "1")
        assert (north["cluster"], south["cluster"]) == ("north", "south")
        wait_until(lambda: rows_in(sweep / "0") and rows_in(sweep / "1"))
        slurm("scancel", "--clusters=south", south["id"])
        wait_until(lambda: "CANCELLED" in status()[1])
        first, second = status()
        assert "running" in first and "on north" in first and "interrupted" in second

        (tmp_path / "hold").unlink()
        assert rlframe("resume", sweep, "cluster.clusters=[south]") == 0
        wait_until(lambda: [status_of(sweep / name) for name in "01"] == ["finished"] * 2)
        assert accounted_state("south", south["id"]).startswith("CANCELLED")


def test_a_profile_that_chooses_the_gpu_engine_asks_slurm_for_a_gpu(tmp_path, monkeypatch, capsys):
    (tmp_path / "cluster").mkdir()
    (tmp_path / "cluster" / "mine.yaml").write_text(
        "defaults:\n  - override /engine@_global_.engine: gpu\ncpus: 1\n"
    )
    with cluster() as folder:  # which has none
        monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        words = ["--config-dir", tmp_path, "cluster=mine", f"hydra.sweep.dir={tmp_path / 'sweep'}"]
        assert rlframe("-m", *words) == 2
    assert "generic resource" in capsys.readouterr().err
    assert "worlds: 16384" in (tmp_path / "sweep" / "0" / "config.yaml").read_text()
