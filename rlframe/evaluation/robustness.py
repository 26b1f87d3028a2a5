"""Scores policies, and the task's script, over a range of noise sizes on the same episodes."""

import copy
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rlframe.config.build import build_rules
from rlframe.config.schema import Config, enabled
from rlframe.evaluation.episodes import TEST, open_worlds, play
from rlframe.evaluation.summary import summarise
from rlframe.files import read_mapping, write_json
from rlframe.policy.actor import Actor, script_for
from rlframe.policy.file import load_actor
from rlframe.training.run_folder import FORMAT, RunFolder

Point = dict[str, Any]
_IDENTITY = ("policy", "noise", "engine", "size")


def measure(
    trials: Sequence[tuple[RunFolder, Config]], term: str, sizes: Sequence[float], episodes: int
) -> Iterator[tuple[RunFolder, Point, bool]]:
    """Yields each point as it is saved, and whether it was newly measured.

    A trial's config holds the engine and the noise to test on; `term` names the noise term to resize.
    """
    scripts: dict[str, Point] = {}
    for folder, config in trials:
        actor, task = load_actor(folder.path), build_rules(config).task
        for size in sizes:
            sized = replace(config, noise=copy.deepcopy(config.noise))
            enabled(sized.noise)[term]["size"] = size
            where = {"noise": describe_noise(config, term), "term": term, "size": size}
            point = {"policy": "run", **where, **_score(sized, actor, episodes)}
            _save(folder, point)
            yield folder, point, True
            if task.script:
                key = json.dumps([config.task, where], sort_keys=True)
                if fresh := key not in scripts:
                    sized.observation = replace(config.observation, readings=None)
                    script = script_for(task, list(task.sensors))
                    scripts[key] = {"policy": "script", **where, **_score(sized, script, episodes)}
                _save(folder, scripts[key])
                yield folder, scripts[key], fresh


def describe_noise(config: Config, resized: str) -> str:
    """The test noise in words, without the size that varies."""
    terms = []
    for name, node in enabled(config.noise).items():
        hidden = ("_target_", "size") if name == resized else ("_target_",)
        settings = [
            f"{key}={value}"
            for key, value in node.items()
            if key not in hidden and value is not None
        ]
        terms.append(f"{name} ({', '.join(settings)})")
    return " + ".join(terms)


def _score(config: Config, actor: Actor, episodes: int) -> Point:
    with open_worlds(config, config.engine, TEST, episodes) as worlds:
        return summarise(play(worlds, actor, episodes), config.engine["name"])


def _save(folder: RunFolder, point: Point) -> None:
    """A new point replaces only the same measurement, so engines and sizes add up."""
    with folder.locked():
        points = read_mapping(folder.robustness)["points"] if folder.robustness.exists() else []
        others = [old for old in points if any(old[key] != point[key] for key in _IDENTITY)]
        write_json(folder.robustness, {"format": FORMAT, "points": [*others, point]})
