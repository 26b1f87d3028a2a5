"""Scores policies, and the task's script, over a range of noise sizes on the same episodes."""

import copy
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from rlframe.config.build import build_rules
from rlframe.config.schema import IMAGE, Config, Randomize, enabled
from rlframe.config.validation import validate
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

    A trial's config holds the engine and the noise to test on. `term` names the noise term to resize,
    or is `randomize.<name>`.
    """
    scripts: dict[str, Point] = {}
    for folder, config in trials:
        actor = load_actor(folder.path)
        for size in sizes:
            sized = resized(config, term, size)
            where = {"noise": describe_noise(config, term), "term": term, "size": size}
            point = {"policy": "run", **where, **_score(sized, actor, episodes)}
            _save(folder, point)
            yield folder, point, True
            if any(each.reading == IMAGE for each in build_rules(sized).noise.values()):
                continue  # no script looks at pictures
            sized.observation = replace(config.observation, readings=None, camera=None)
            if (rules := build_rules(sized)).task.scripts:
                key = json.dumps([config.task, repr(config.safety), where], sort_keys=True)
                if fresh := key not in scripts:
                    score = _score(sized, script_for(rules), episodes)
                    scripts[key] = {"policy": "script", **where, **score}
                _save(folder, scripts[key])
                yield folder, scripts[key], fresh


def resized(config: Config, term: str, size: float) -> Config:
    config = copy.deepcopy(config)
    if term.startswith("randomize."):
        ranges = asdict(config.randomize) | {term.removeprefix("randomize."): (size, size)}
        config.randomize = validate(ranges, Randomize, "randomize")
    else:
        enabled(config.noise)[term]["size"] = size
    return config


def describe_noise(config: Config, varied: str) -> str:
    """The test noise and randomisation in words, without the size that varies."""
    terms = [f"{varied.removeprefix('randomize.')} varied"] if "randomize." in varied else []
    terms += [
        f"{name} ({ends[0]:g} to {ends[1]:g})"
        for name, ends in enabled(asdict(config.randomize)).items()
        if f"randomize.{name}" != varied
    ]
    for name, node in enabled(config.noise).items():
        hidden = ("_target_", "size") if name == varied else ("_target_",)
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
