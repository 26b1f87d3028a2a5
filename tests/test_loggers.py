import json
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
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
    train,
    wait_until,
    weights,
)
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from wandb_mock import WandbServer

STEPS = list(range(192, 1921, 192))
KEY = "k" * 40


@pytest.fixture
def server(monkeypatch):
    server = WandbServer()
    for name in ("WANDB_BASE_URL", "WANDB_X_STATS_COREWEAVE_METADATA_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.setenv("WANDB_API_KEY", KEY)
    yield server
    server.close()


def logged_steps(server, run):
    rows = server.history[json.loads((run / "run.json").read_text())["id"]]
    return [row["env_steps"] for row in rows if "video/failure" not in row]


def test_without_a_login_the_run_is_offline_and_the_printed_command_uploads_it(
    server, tmp_path, monkeypatch, capsys
):
    monkeypatch.delenv("WANDB_API_KEY")
    run = train(tmp_path / "my run", "logger=wandb", "evaluation.videos=true")
    assert not server.received
    command = shlex.split(capsys.readouterr().out.split("is offline. To upload this run: ")[1])
    monkeypatch.setenv("WANDB_API_KEY", KEY)
    subprocess.run([sys.executable, "-m", *command], check=True, timeout=40)
    assert logged_steps(server, run) == STEPS
    assert server.files["artifact/policy.safetensors"] == weights(run)
    assert (run / "failure.mp4").read_bytes() in server.files.values()


def test_a_resumed_job_carries_on_in_the_same_wandb_run(server, tmp_path, capsys):
    (tmp_path / "hold").touch()
    run, job = tmp_path / "run", [*QUICK, "logger=wandb", reward_term("orders", folder=tmp_path)]
    process = spawn(*job, SETUP_WITH_SECRET, f"hydra.run.dir={run}")
    wait_until(lambda: rows_in(run) >= 2)
    process.send_signal(signal.SIGTERM)
    finish(process)
    assert 2 <= len(logged_steps(server, run)) < 10
    (tmp_path / "hold").unlink()
    assert rlframe("resume", run) == 0
    assert f"W&B: {server.url}" in capsys.readouterr().out
    assert logged_steps(server, run) == STEPS
    [record] = server.runs.values()
    config = json.loads(record["config"])
    assert config["noise.offset.size"]["value"] == 0.05 and "env_steps" in json.dumps(
        config["_wandb"]
    )
    assert server.files["artifact/policy.safetensors"] == weights(run)
    assert SECRET.encode() not in server.received
    assert not files_holding(KEY, run)


def test_an_outage_neither_stops_training_nor_loses_the_run(server, tmp_path, trained, capsys):
    server.hanging.set()
    run = train(tmp_path / "run", "logger=wandb", "logger.patience_seconds=1")
    assert weights(run) == weights(trained)
    assert "could not be reached. To upload this run: wandb sync" in capsys.readouterr().out


def test_tensorboard_gets_every_row(tmp_path):
    run = train(tmp_path / "run", "logger=tensorboard")
    events = EventAccumulator(str(run / "tensorboard")).Reload()
    assert [event.step for event in events.Scalars("algo/kl_approx")] == STEPS


def test_a_wandb_report_syncs_updates_keeps_the_users_words_and_is_private_until_shared(
    server, tmp_path, trained
):
    def report(*words):
        return finish(spawn("report", tmp_path, "wandb=true", *words))

    def blocks():
        [view] = server.views.values()
        return json.loads(view["spec"])["blocks"]

    first = shutil.copytree(trained, tmp_path / "a")
    code, output = report()
    assert code == 0 and f"W&B report: {server.url}/lab/rlframe/reports/" in output, output
    assert logged_steps(server, first) == STEPS and not server.tokens
    assert "1 of 1" in json.dumps(blocks())

    [view] = server.views.values()
    spec = json.loads(view["spec"])
    note = {"type": "paragraph", "children": [{"text": "My conclusion", "strong": True}]}
    spec["blocks"].insert(1, note)
    findings = next(block for block in spec["blocks"] if "## Findings" in block.get("content", ""))
    findings["content"] += "\n\nMy remark"
    view.update(spec=json.dumps(spec), displayName="My title")
    second = train(tmp_path / "b", "seed=1")
    assert report()[0] == 0
    text = json.dumps(blocks())
    assert (
        blocks()[1] == note
        and "My remark" in text
        and "2 of 2" in text
        and text.count("## Results") == 1
    )
    assert [view["displayName"] for view in server.views.values()] == ["My title"]
    assert logged_steps(server, first) == logged_steps(server, second) == STEPS
    assert len({run["groupName"] for run in server.runs.values() if run["jobType"] == "train"}) == 1

    code, output = report("share=true")
    assert code == 0 and "accessToken=public-token" in output
    shared = blocks()
    shutil.rmtree(second)
    code, output = report()
    assert code == 2 and "share=true" in output and blocks() == shared


def test_a_report_is_not_put_in_a_public_project_unasked(server, tmp_path, trained):
    server.project_access = "USER_READ"
    code, output = finish(spawn("report", shutil.copytree(trained, tmp_path / "a"), "wandb=true"))
    assert code == 2 and "is public" in output
    assert not server.views and not server.runs


def test_a_wandb_report_without_a_login_says_so_and_still_writes_the_page(tmp_path, trained):
    code, output = finish(spawn("report", trained, "wandb=true", f"out={tmp_path / 'page.html'}"))
    assert code == 2 and "wandb login" in output and (tmp_path / "page.html").exists()
