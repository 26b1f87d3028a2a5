import json
import shutil
import signal
import subprocess

import pandas
import pytest
import torch
from helpers import QUICK, finish, reward_term, rlframe, rows_in, spawn, train, wait_until, weights
from tensordict import TensorDict
from torchrl.data import LazyTensorStorage, ReplayBuffer

from rlframe.training.checkpoints import Checkpoints

# Every kind of state: noise with memory, and a curriculum that is still moving.
STATEFUL = [
    "steps=3840",
    "noise=[y_uniform_0.05,drift,delay]",
    "curriculum.pregrasp.span=1",
    "curriculum.pregrasp.signal=steps",
    "task.seconds=1",
]


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return train(folder / "run", *STATEFUL, reward_term("orders", folder=folder))


def start_held(run, orders, *overrides):
    (orders / "hold").touch()
    process = spawn(
        *QUICK, *STATEFUL, reward_term("orders", folder=orders), *overrides, f"hydra.run.dir={run}"
    )
    wait_until(lambda: rows_in(run) >= 2)
    return process


def assert_same_as(uninterrupted, run):
    assert weights(run) == weights(uninterrupted)
    tables = [
        pandas.read_csv(each / "metrics.csv").drop(columns=["train_seconds", "physics_seconds"])
        for each in (run, uninterrupted)
    ]
    pandas.testing.assert_frame_equal(*tables)


@pytest.mark.parametrize("cause", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_resume_ends_with_the_same_weights(
    cause, tmp_path, uninterrupted, capsys
):
    run = tmp_path / "run"
    process = start_held(run, tmp_path)
    assert rlframe("resume", run) == 2  # two processes never write one run
    assert "is running" in capsys.readouterr().err
    process.send_signal(cause)
    code, output = finish(process)
    assert code == 128 + cause and "rlframe resume" in output and "Traceback" not in output
    result = json.loads((run / "result.json").read_text())
    assert result["status"] == "interrupted" and result["env_steps"] == 192 * rows_in(run)
    (tmp_path / "hold").unlink()
    assert rlframe("resume", run) == 0
    assert f"from step {result['env_steps']}" in capsys.readouterr().out
    assert_same_as(uninterrupted, run)


def test_after_kill_and_a_torn_checkpoint_no_row_is_lost_or_repeated(
    tmp_path, uninterrupted, capsys
):
    run = tmp_path / "run"
    process = start_held(run, tmp_path, "checkpoints.every_seconds=1e-9")
    wait_until(lambda: rows_in(run) >= 3)
    process.kill()
    finish(process)
    (tmp_path / "hold").unlink()
    *_, newest = sorted(run.glob("checkpoints/checkpoint-*"))
    newest.write_bytes(newest.read_bytes()[:5000])
    with (run / "metrics.csv").open("a") as metrics:
        metrics.write("768,0.3")
    assert rlframe("status", run) == 0
    assert "killed" in capsys.readouterr().out
    assert rlframe("resume", run) == 0
    assert_same_as(uninterrupted, run)
    assert len(list(run.glob("checkpoints/checkpoint-*"))) == 2


def test_a_full_disk_stops_the_run_with_a_message_and_loses_nothing(tmp_path, uninterrupted):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        process = start_held(disk / "run", tmp_path, "checkpoints.every_seconds=1e-9")
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(40 * 2**20))
        code, output = finish(process)
        assert code != 0 and "Error: " in output and "Traceback" not in output, output
        (disk / "filler").unlink(), (tmp_path / "hold").unlink()
        assert rlframe("resume", disk / "run") == 0
        assert_same_as(uninterrupted, disk / "run")
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_training_on_keeps_the_earlier_policy_and_result(trained, tmp_path, capsys):
    run = shutil.copytree(trained, tmp_path / "run")
    assert rlframe("resume", run) == 0
    assert "Nothing to resume" in capsys.readouterr().out
    assert rlframe("resume", run, "steps=100") == 2
    assert rlframe("resume", run, "algo.epochs=9") == 2
    assert rlframe("resume", run, "steps=3840") == 0
    earlier = run / "earlier" / "1920"
    assert weights(earlier) == weights(trained) != weights(run)
    assert (earlier / "result.json").read_text() == (trained / "result.json").read_text()
    assert pandas.read_csv(run / "metrics.csv")["env_steps"].tolist() == list(range(192, 3841, 192))


def test_a_replay_buffer_is_saved_in_pieces_and_comes_back_whole(tmp_path):
    def fresh():
        buffer = ReplayBuffer(storage=LazyTensorStorage(1000), batch_size=8)
        return buffer, Checkpoints(tmp_path, 2, {"replay": buffer})

    def add(buffer, start):
        numbers = torch.arange(start, start + 150)
        buffer.extend(
            TensorDict({"n": numbers, "next": {"image": numbers[:, None].repeat(1, 100)}}, [150])
        )

    buffer, checkpoints = fresh()
    for start in range(0, 3000, 150):
        add(buffer, start)
        checkpoints.save(start)
    sizes = [file.stat().st_size for file in tmp_path.glob("replay/*")]
    whole = 1000 * 101 * 8
    assert max(sizes) < whole / 5 and sum(sizes) < 1.6 * whole
    restored, checkpoints = fresh()
    assert checkpoints.restore()
    add(buffer, 3000), add(restored, 3000)
    assert len(restored) == 1000 and (restored[:] == buffer[:]).all()
