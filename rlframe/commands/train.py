"""`python -m rlframe [overrides] [-m]`"""

from pathlib import Path

from hydra.types import RunMode

from rlframe.commands.arguments import Arguments
from rlframe.config.check import check
from rlframe.config.compose import compose, hydra_session, repeatable_arguments, typed
from rlframe.errors import UserError
from rlframe.training.code import Code
from rlframe.training.run_folder import RunFolder, as_yaml
from rlframe.training.stopping import Stopped, StopRequest


def main(arguments: Arguments) -> Path | None:
    """Returns the folder of the run or the sweep."""
    # Hydra's grammar would refuse a folder name with an accent or a bracket.
    run_dir, sweep_dir = arguments.take("hydra.run.dir"), arguments.take("hydra.sweep.dir")
    with hydra_session(arguments.config_dirs) as session:
        composed = compose(session, arguments.words, multirun=arguments.multirun)
        if arguments.show_config:
            print(as_yaml(typed(composed)), end="")
            return None
        if (
            arguments.multirun
            or composed.hydra.mode == RunMode.MULTIRUN
            or composed.cluster.launcher == "slurm"
        ):
            from rlframe.sweep.launch import Sweep

            if run_dir:
                raise UserError(
                    "A sweep's folder is chosen with hydra.sweep.dir, not hydra.run.dir."
                )
            if sweep_dir:
                composed.hydra.sweep.dir = sweep_dir
            return Sweep(session, composed, arguments.config_dirs).run()
        if sweep_dir:
            raise UserError(
                "hydra.sweep.dir needs -m. One run's folder is chosen with hydra.run.dir."
            )
        config = typed(composed)
        if run_dir:
            composed.hydra.run.dir = run_dir
        folder = RunFolder(Path(composed.hydra.run.dir).expanduser())
    folder.refuse_if_taken()
    check(config)
    folder.create(
        config, repeatable_arguments(arguments.words, arguments.config_dirs), Code([config])
    )
    print(f"Run folder: {folder.path}", flush=True)
    run_here(folder)
    return folder.path


def run_here(folder: RunFolder) -> None:
    with StopRequest() as stop:
        from rlframe.training.run import run

        try:
            run(folder, stop)
        except Stopped as stopped:
            raise Stopped(stopped.cause, folder.path) from None
