"""`python -m rlframe resume RUN_OR_SWEEP [steps=N] [cluster...]`"""

from pathlib import Path

from pydantic import PositiveInt

from rlframe.commands.arguments import Arguments
from rlframe.commands.train import run_here
from rlframe.config.check import check
from rlframe.config.compose import compose, hydra_session, section_of
from rlframe.config.validation import validate
from rlframe.errors import UserError
from rlframe.sweep.cluster import Cluster, cluster_of
from rlframe.sweep.folder import SweepFolder
from rlframe.sweep.status import statuses
from rlframe.sweep.submission import conclude, submit
from rlframe.training.code import Code
from rlframe.training.run_folder import RunFolder, find_runs


def main(arguments: Arguments) -> None:
    path = arguments.take_path("resume RUN_OR_SWEEP")
    given = arguments.take("steps")
    steps = None if given is None else validate(given, PositiveInt, "steps")
    sweep = SweepFolder(path)
    for word in arguments.words:
        if not (sweep.holds_sweep() and section_of(word) == "cluster"):
            raise UserError(
                f"resume cannot change '{word}'. It takes steps=N, and cluster settings for a sweep."
            )
    if not sweep.holds_sweep():
        RunFolder(path).manifest()
    cluster = _cluster(sweep, arguments) if sweep.holds_sweep() else None
    runs = _runs_to_resume(find_runs([path]), steps, alone=cluster is None)
    if not runs:
        print("Nothing to resume. To train a finished run further, give a larger steps=N.")
        return
    configs = [run.config() for run in runs]
    for config in configs:
        check(config, runs_here=False)
    code = Code(configs)
    for run, config in zip(runs, configs, strict=True):
        with run.locked():
            if steps and steps != config.steps:
                run.train_on(steps)
            run.mark("queued")
            run.record_versions(code)
            run.job.unlink(missing_ok=True)
    if cluster is None:
        run_here(runs[0])
        return
    submit(runs, sweep, cluster, code)
    if cluster.wait:
        conclude(sweep)


def _runs_to_resume(runs: list[RunFolder], steps: int | None, alone: bool) -> list[RunFolder]:
    chosen = []
    for run, status in zip(runs, statuses(runs), strict=True):
        # With Slurm silent, as on another machine, the lock still keeps a second writer out.
        if status.state == "damaged" or (
            status.alive and not (alone and status.state == "unknown")
        ):
            message = f"{run.path} is {status.state}. {status.detail}".strip()
            if alone:
                raise UserError(message)
            print(f"Left alone: {message}")
            continue
        planned, finished = run.config().steps, status.state == "finished"
        if steps and planned and steps < planned:
            raise UserError(
                f"steps={steps} is less than the {planned:,} that {run.path} was given."
            )
        if not finished or (steps and planned and steps > run.result()["env_steps"]):
            chosen.append(run)
    return chosen


def _cluster(sweep: SweepFolder, arguments: Arguments) -> Cluster:
    """The sweep's own cluster settings, unless another profile is named."""
    manifest = sweep.manifest()
    kept = [word for word in manifest["cluster"] if not word.startswith("cluster.wait")]
    if any(word.startswith("cluster=") for word in arguments.words):
        kept = []
    folders = [Path(folder) for folder in manifest["config_dirs"] if Path(folder).is_dir()]
    setup_typed = "cluster.setup=???" in kept
    if setup_typed and not any("cluster.setup" in word for word in arguments.words):
        raise UserError(
            "This sweep's cluster.setup was typed and not saved, as it may hold keys. Give it again."
        )
    with hydra_session([*arguments.config_dirs, *folders]) as session:
        return cluster_of(compose(session, [*kept, *arguments.words]))
