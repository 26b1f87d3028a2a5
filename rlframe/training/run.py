"""A whole run: train, save the policy, score it, and record how it went."""

from contextlib import ExitStack
from typing import Any

from rlframe.config.schema import Config
from rlframe.evaluation.episodes import score, write_episodes
from rlframe.evaluation.summary import describe, summarise
from rlframe.policy.file import load_actor, save_actor
from rlframe.training.run_folder import RunFolder
from rlframe.threads import one_torch_thread
from rlframe.training.trainer import Trainer


def run(folder: RunFolder) -> dict[str, Any]:
    """Carries out the run that a folder describes. Returns what it wrote to result.json."""
    config = folder.config()
    result: dict[str, Any] = {
        "task": config.task["name"],
        "algo": config.algo["name"],
        "seed": config.seed,
        "status": "running",
        "env_steps": 0,
        "train_seconds": 0.0,
        "evaluation": None,
    }
    folder.write_result(result)
    try:
        with one_torch_thread():
            _train(config, folder, result)
            _evaluate(config, folder, result)
        result["status"] = "finished"
    except KeyboardInterrupt:
        result["status"] = "interrupted"
        raise
    except Exception as error:
        result |= {"status": "failed", "error": str(error)}
        raise
    finally:
        folder.write_result(result)
    _print_summary(folder, result)
    return result


def _train(config: Config, folder: RunFolder, result: dict[str, Any]) -> None:
    with ExitStack() as stack:
        trainer = Trainer(config, folder, stack)
        try:
            trainer.train()
        finally:
            result |= {"env_steps": trainer.worlds.steps, **trainer.totals}
        save_actor(trainer.algorithm.actor, folder.policy)


def _evaluate(config: Config, folder: RunFolder, result: dict[str, Any]) -> None:
    actor = load_actor(folder.policy)  # what is scored is the file that users will load
    settings = config.evaluation
    trials = {config.engine["name"]: (config.engine, settings.training_engine_episodes)}
    if settings.referee:
        trials[settings.referee["name"]] = (settings.referee, settings.episodes)
    tables = {
        name: score(config, actor, engine, episodes) for name, (engine, episodes) in trials.items()
    }
    write_episodes(tables, folder.episodes)
    result["evaluations"] = {name: summarise(table, name) for name, table in tables.items()}
    result["evaluation"] = result["evaluations"][list(trials)[-1]]


def _print_summary(folder: RunFolder, result: dict[str, Any]) -> None:
    if result["env_steps"]:
        steps, seconds = result["env_steps"], result["train_seconds"]
        print(
            f"\nTrained for {steps:,} steps in {seconds:.0f} s: {steps / seconds:,.0f} steps/s, "
            f"{result['physics_seconds'] / seconds:.0%} of the time in physics."
        )
    if result["blow_ups"]:
        print(f"{result['blow_ups']:,} training episodes were ended because their world blew up.")
    for summary in result["evaluations"].values():
        print(describe(summary))
    print(f"Policy, metrics and result.json: {folder.path}")
