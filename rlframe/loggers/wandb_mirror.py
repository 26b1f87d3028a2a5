"""Copies a run folder to W&B: `python -m rlframe.loggers.wandb_mirror RUN online|offline`.

It follows metrics.csv until its stdin closes. Row i is W&B step i, and W&B ignores steps that it
already has, so a requeued job carries on in the same W&B run with no row repeated.
"""

import os
import select
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from rlframe.config.identity import experiment_id, flatten, settings_of
from rlframe.files import write_json
from rlframe.loggers.wandb import NOT_LOGGED_IN, UPLOADED
from rlframe.processes import leave_signals_to_parent
from rlframe.training.metrics import read_rows
from rlframe.training.run_folder import RunFolder

_POLL_SECONDS = 2.0


def import_wandb() -> Any:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ["WANDB_SILENT"] = "true"
    import wandb

    return wandb


def logged_in() -> bool:
    """Never prompts. False also when the user has chosen W&B's offline mode."""
    return bool(import_wandb().login(prompt=False, verify=False))


def start_run(**arguments: Any) -> Any:
    """A W&B run that gets what we send and nothing else: no command line, code, diff or console."""
    wandb = import_wandb()
    settings = wandb.Settings(
        console="off",
        disable_code=True,
        disable_git=True,
        save_code=False,
        x_disable_meta=True,
        x_disable_stats=True,
        x_disable_machine_info=True,
        x_save_requirements=False,
        finish_timeout=120,
        finish_timeout_raises=True,
    )
    return wandb.init(settings=settings, reinit="create_new", **arguments)


def mirror(
    folder: RunFolder,
    mode: Literal["online", "offline"],
    project: str,
    entity: str | None,
    has_ended: Callable[[], bool] = lambda: True,
) -> None:
    config, manifest = folder.config(), folder.manifest()
    group = f"{config.task['name']}-{config.algo['name']}-{experiment_id(config, manifest)}"
    run = start_run(
        mode=mode,
        project=project,
        entity=entity,
        id=manifest["id"],
        resume="allow" if mode == "online" else None,
        name=f"{group}-seed{config.seed}",
        group=group,
        job_type="train",
        config=flatten(settings_of(config)) | {"seed": config.seed},
        allow_val_change=True,  # `steps` grows when a run trains on
        dir=folder.path,
    )
    run.define_metric("*", step_metric="env_steps")
    sent, ended = 0, False
    while not ended:
        ended = has_ended()
        for step, row in enumerate(read_rows(folder.metrics, sent), start=sent):
            run.log(
                {name: float(value) for name, value in row.items() if value}, step=step, commit=True
            )
            sent = step + 1
    result = folder.result()
    run.summary.update(
        {"status": result["status"]} | flatten(result.get("evaluations", {}), "test.")
    )
    if result["status"] == "finished":
        artifact = import_wandb().Artifact(f"policy-{manifest['id']}", type="model")
        artifact.add_file(str(folder.policy), policy="immutable", skip_cache=True)
        run.log_artifact(artifact)
        for outcome, file in folder.videos.items():
            if file.exists():
                run.log(
                    {f"video/{outcome}": import_wandb().Video(str(file), format="mp4")}, step=sent
                )
    place = (
        {"url": run.url, "entity": run.entity, "project": run.project} if mode == "online" else None
    )
    run.finish(exit_code=int(result["status"] != "finished"))
    if place:
        (folder.path / UPLOADED).parent.mkdir(exist_ok=True)
        write_json(folder.path / UPLOADED, place | {"status": result["status"]})


def _stdin_closed() -> bool:
    return bool(select.select([sys.stdin], [], [], _POLL_SECONDS)[0])


def main(path: str, mode: Any) -> int:
    leave_signals_to_parent()
    if mode == "online" and not logged_in():
        return NOT_LOGGED_IN
    folder = RunFolder(Path(path))
    settings = folder.config().logger
    mirror(folder, mode, settings["project"], settings["entity"], _stdin_closed)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
