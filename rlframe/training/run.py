"""A whole run: train, save the policy, score it, and record how it went."""

import pkgutil
import traceback
from contextlib import ExitStack, suppress
from typing import Any

from rlframe.config.build import build_logger, build_rules, on_referee
from rlframe.config.schema import Config
from rlframe.env.task import RobotTask
from rlframe.evaluation.episodes import Table, score, write_episodes
from rlframe.evaluation.findings import findings
from rlframe.evaluation.summary import describe, summarise
from rlframe.files import write_atomically
from rlframe.gpus import allotted_gpus
from rlframe.loggers.logger import Logger
from rlframe.policy.file import load_actor, save_actor
from rlframe.sim.gl import NoRenderer
from rlframe.threads import one_torch_thread
from rlframe.training.device_memory import explaining_lack_of_memory
from rlframe.training.metrics import read_rows, read_table
from rlframe.training.run_folder import RunFolder
from rlframe.training.stopping import Stopped, StopRequest
from rlframe.training.trainer import Trainer


def run(folder: RunFolder, stop: StopRequest) -> dict[str, Any]:
    """Starts or carries on the run that a folder describes. Returns its result.json."""
    with folder.locked(), one_torch_thread(), ExitStack() as logging:
        if (result := folder.result())["status"] == "finished":
            return result
        config, details = folder.config(), dict[str, Any]()
        try:
            folder.mark("running")
            folder.traceback.unlink(missing_ok=True)
            logger = build_logger(config)
            logging.callback(logger.finish)  # last, when result.json is final
            if config.engine["name"] == "cpu" and config.steps and allotted_gpus():
                print("This machine has a GPU. Add engine=gpu to train on it.", flush=True)
            with explaining_lack_of_memory(config):
                _train(config, folder, logger, stop, details)
            details |= _evaluate(config, folder, stop)
        except (Stopped, KeyboardInterrupt) as interruption:
            folder.mark("interrupted", **details, error=str(interruption) or "stopped by Ctrl-C")
            raise
        except Exception as error:
            with suppress(OSError):  # on a full disk, the first error is the one to show
                folder.mark("failed", **details, error=str(error) or type(error).__name__)
                folder.traceback.write_text(traceback.format_exc(), encoding="utf-8")
            raise
        result = folder.mark("finished", **details)
        _print_summary(folder, result)
    return result


def _train(
    config: Config, folder: RunFolder, logger: Logger, stop: StopRequest, details: dict[str, Any]
) -> None:
    with ExitStack() as engines:
        trainer = Trainer(config, folder, engines)
        if trainer.worlds.steps:
            print(f"Carrying on from step {trainer.worlds.steps:,}.", flush=True)
        logger.start(folder, trainer.worlds.steps)
        try:
            trainer.train(logger, stop)
        finally:
            details |= {"env_steps": trainer.worlds.steps, **trainer.totals}
        save_actor(trainer.algorithm.actor, folder.policy)
    for last in read_rows(folder.metrics, -1):
        details["validation"] = {
            name: float(last[column] or 0) if (column := f"validation/{name}") in last else None
            for name in ("success", "return")
        }


def _evaluate(config: Config, folder: RunFolder, stop: StopRequest) -> dict[str, Any]:
    actor = load_actor(folder.policy)  # what is scored is the file that users will load
    settings = config.evaluation
    trials = {config.engine["name"]: (config, settings.training_engine_episodes)}
    if settings.referee:
        trials[settings.referee["name"]] = (on_referee(config), settings.episodes)
    tables = {
        name: score(trial, actor, trial.engine, episodes, stop.raise_if_requested)
        for name, (trial, episodes) in trials.items()
    }
    write_episodes(tables, folder.episodes)
    if settings.videos:
        _film(config, folder, tables[config.engine["name"]])
    if settings.epilogue:
        write_atomically(folder.epilogue, pkgutil.resolve_name(settings.epilogue)(folder))
    summaries = {name: summarise(table, name) for name, table in tables.items()}
    return {"evaluation": list(summaries.values())[-1], "evaluations": summaries}


def _film(config: Config, folder: RunFolder, table: Table) -> None:
    rules = build_rules(config)
    if isinstance(rules.task, RobotTask) and "success" in table:
        from rlframe.evaluation.video import film_outcomes

        try:
            with suppress(NoRenderer):
                film_outcomes(rules, load_actor(folder.policy), table, folder)
        except Exception as error:  # neither a GL driver nor a scene's looks may cost the run
            print(f"The videos could not be made: {error}")


def _print_summary(folder: RunFolder, result: dict[str, Any]) -> None:
    print()
    if result["env_steps"]:
        steps, seconds = result["env_steps"], result["train_seconds"]
        print(
            f"Trained for {steps:,} steps in {seconds:.0f} s: {steps / seconds:,.0f} steps/s, "
            f"{result['physics_seconds'] / seconds:.0%} of the time in physics."
        )
    if result["blow_ups"]:
        print(f"{result['blow_ups']:,} training episodes were ended because their world blew up.")
    for summary in result["evaluations"].values():
        print(describe(summary))
    for finding in findings(result, read_table(folder.metrics), read_table(folder.episodes)):
        print(finding)
    if folder.epilogue.exists():
        print(f"\n{folder.epilogue.read_text(encoding='utf-8')}")
    print(f"Policy, metrics and result.json: {folder.path}", flush=True)
