import os
import shutil
import sys
from pathlib import Path

import pytest
import torch
from helpers import rlframe, train
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test sees the user's logins, configs or cluster, and none can reach another host."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("WANDB_", "SLURM_"))]:
            patch.delenv(name)
        for name in ("XDG_CONFIG_HOME", "WANDB_CONFIG_DIR", "WANDB_CACHE_DIR", "WANDB_DATA_DIR"):
            patch.setenv(name, str(home))
        patch.setenv("NETRC", str(home / "netrc"))
        patch.setenv("WANDB_ERROR_REPORTING", "false")
        for name in ("WANDB_BASE_URL", "WANDB_X_STATS_COREWEAVE_METADATA_BASE_URL"):
            patch.setenv(name, "http://127.0.0.1:9")
        (home / "slurm.conf").write_text(
            "ClusterName=none\nSlurmctldHost=localhost\nSlurmctldPort=9\n"
        )
        patch.setenv("SLURM_CONF", str(home / "slurm.conf"))
        patch.setenv("PYTHONPATH", str(Path(__file__).parent))
        patch.chdir(home)
        yield


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A short finished run. Copy it before changing it."""
    return train(tmp_path_factory.mktemp("runs") / "y_uniform_0.05")


@pytest.fixture(scope="session")
def scripted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "script"
    quick = [
        "evaluation.referee=null",
        "evaluation.videos=false",
        "evaluation.training_engine_episodes=20",
        "logger=csv",
    ]
    assert rlframe("algo=scripted", *quick, f"hydra.run.dir={folder}") == 0
    return folder


@pytest.fixture
def tutorial(tmp_path, monkeypatch):
    """A copy of the tutorial's folder, which no other test has imported."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    original = Path(__file__).parents[1] / "examples" / "push"
    yield shutil.copytree(original, tmp_path / "mes tâches", ignore=lambda *_: ["__pycache__"])
    sys.modules.pop("push", None)
