import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from rlframe.cli import main
from rlframe.config.compose import compose, hydra_session, typed
from rlframe.evaluation.episodes import open_worlds

SECRET = f"key-{6 * 7}"  # not spelt out: a sweep copies the code that is loaded, tests included
SETUP_WITH_SECRET = f"cluster.setup=['export KEY={SECRET}']"

# A whole run in about a second.
QUICK = [
    "steps=1920",
    "algo.worlds=16",
    "evaluation.referee=null",
    "evaluation.training_engine_episodes=8",
    "evaluation.validation_episodes=2",
    "evaluation.videos=false",
    "logger=csv",
]

_SMALL = ["algo.encoder.out_features=16", "algo.head.num_cells=[16]", "algo.critic.num_cells=[32]"]
_REPLAYING = [
    *_SMALL,
    "algo.rollout_steps=4",
    "algo.updates=8",
    "algo.batch_size=32",
    "algo.warmup=64",
]
# Settings with which each algorithm takes about a second, beside QUICK.
TINY = {
    "ppo": [*_SMALL, "algo.rollout_steps=4"],
    "reinforce": [*_SMALL, "algo.rollout_steps=2"],
    **dict.fromkeys(("sac", "sac_her", "dqn", "dqn_her"), _REPLAYING),
    "q_learning": [],
    "double_q_learning": [],
}


def toy(name, **kwargs):
    """The overrides that choose an environment of tests/toy_envs.py."""
    settings = [f"+task.kwargs.{key}={value}" for key, value in kwargs.items()]
    return ["task=gymnasium", f"task.id=toy_envs:{name}-v0", *settings]


def config_of(*overrides):
    with hydra_session() as session:
        return typed(compose(session, overrides))


@contextmanager
def worlds_of(*overrides, count=8, stream="test"):
    config = config_of(*overrides)
    with open_worlds(config, config.engine, stream, count) as worlds:
        worlds.reset()
        yield worlds


def rlframe(*words):
    """The command line, in this process. Returns the exit code."""
    return main([str(word) for word in words])


def train(folder, *overrides):
    quick = [word for word in QUICK if not ("algo=scripted" in overrides and "algo." in word)]
    assert rlframe(*quick, *overrides, f"hydra.run.dir={folder}") == 0
    return Path(folder)


def spawn(*words, **options):
    """The command line, in a process of its own."""
    command = [sys.executable, "-m", "rlframe", *map(str, words)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def finish(process):
    output, _ = process.communicate(timeout=300)
    return process.returncode, output


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)


def rows_in(run):
    metrics = Path(run, "metrics.csv")
    return len(metrics.read_text().splitlines()[1:]) if metrics.exists() else 0


def weights(run):
    return Path(run, "policy.safetensors").read_bytes()


def files_holding(text, folder):
    return [
        file for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()
    ]


def reward_term(function, **parameters):
    """The override that adds a term from tests/user_code.py."""
    settings = "".join(f",{name}:'{value}'" for name, value in parameters.items())
    return f"+reward.extra={{_target_:user_code.{function}{settings}}}"
