"""The report's tables. Cells are plain numbers and text; rates are in percent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from pandas import DataFrame

from rlframe.config.identity import flatten, settings_of
from rlframe.evaluation.findings import Finding, findings
from rlframe.evaluation.measure import measure_of
from rlframe.report.statistics import interquartile_mean, over_seeds, probability_of_improvement
from rlframe.report.study import Experiment, Run, Study

_PACKAGES_THAT_MATTER = ("mujoco", "robosuite", "torch", "torchrl")
_EPISODES_SHOWN = 10


def results(study: Study) -> DataFrame:
    rows = []
    for experiment in study.experiments:
        scores, measure = experiment.scores, experiment.measure
        seeds = sorted({run.config.seed for run in experiment.runs})
        row: dict[str, Any] = {
            "config": experiment.label,
            "seeds finished": f"{len(scores)} of {len(seeds)}",
        }
        if scores:
            evaluations = [run.result["evaluation"] for run in experiment.counted]
            row |= {
                "engine": evaluations[0]["engine"],
                "episodes": sum(evaluation["episodes"] for evaluation in evaluations),
                measure.column("mean"): np.mean(scores),
                "mean interval": interval(over_seeds(np.mean, scores)),
                measure.column("std"): np.std(scores, ddof=1) if len(scores) > 1 else None,
                measure.column("IQM"): interquartile_mean(scores),
                "IQM interval": interval(over_seeds(interquartile_mean, scores)),
            }
            for name in evaluations[0]["figures"]:
                medians = [
                    spread["median"]
                    for each in evaluations
                    if (spread := each["figures"].get(name))
                ]
                label, _, unit = name.replace("_", " ").rpartition(" ")
                row[f"{label} ({unit})"] = np.median(medians) if medians else None
        rows.append(row | {"command": experiment.runs[0].command(seeds)})
    return _command_last(DataFrame(rows))


def comparisons(experiments: Sequence[Experiment]) -> DataFrame | None:
    rows = []
    for first, second in combinations([each for each in experiments if len(each.scores) > 1], 2):
        if _problem(first) != _problem(second):
            continue
        low, high = over_seeds(probability_of_improvement, first.scores, second.scores) or (0, 1)
        rows.append(
            {
                "first": first.label,
                "second": second.label,
                "probability %": 100 * probability_of_improvement(first.scores, second.scores),
                "interval": interval((100 * low, 100 * high)),
            }
        )
    return DataFrame(rows) if rows else None


def differences(study: Study) -> DataFrame | None:
    settings = [flatten(settings_of(experiment.runs[0].config)) for experiment in study.experiments]
    differing = []
    for key in dict.fromkeys(key for each in settings for key in each):
        # Another algorithm or task has other keys altogether; its name says enough.
        section = key.split(".")[0]
        kinds = {each.get(f"{section}.name") for each in settings if key in each}
        peers = [each for each in settings if each.get(f"{section}.name") in kinds]
        if len({repr(each.get(key)) for each in peers}) > 1:
            differing.append(key)
    rows = [
        {"config": experiment.label} | {key: str(each.get(key, "")) for key in differing}
        for experiment, each in zip(study.experiments, settings, strict=True)
    ]
    return DataFrame(rows) if differing else None


def runs(study: Study) -> DataFrame:
    rows = []
    for experiment in study.experiments:
        counted = {id(run) for run in experiment.counted}
        for run in experiment.runs:
            row = {
                "run": _name(run),
                "config": experiment.label,
                "seed": run.config.seed,
                "state": run.status.state,
            }
            row["steps"] = int(run.metrics["env_steps"].iloc[-1]) if len(run.metrics) else 0
            if run.status.state == "finished":
                score = run.result["evaluation"]
                measure = measure_of(score)
                row |= {"episodes": score["episodes"], measure.column(): measure.of(score)}
                row["interval"] = interval(measure.interval(score), "one episode")
                row["note"] = "" if id(run) in counted else "repeats a seed, so it is not counted"
            else:
                row["note"] = run.status.detail
            rows.append(row | {"command": run.command()})
    rows += [
        {"run": str(folder.path), "state": "damaged", "note": why} for folder, why in study.damaged
    ]
    return _command_last(DataFrame(rows))


def first_episodes(experiments: Sequence[Experiment]) -> DataFrame | None:
    rows = []
    for experiment in experiments:
        for run in [run for run in experiment.counted if len(run.episodes)][:1]:
            scored = run.episodes[run.episodes["engine"] == run.result["evaluation"]["engine"]]
            rows += [{"config": experiment.label} | row for row in episode_rows(scored)]
    return DataFrame(rows) if rows else None


def episode_rows(episodes: DataFrame) -> list[dict[str, object]]:
    rows = []
    for _, episode in episodes.head(_EPISODES_SHOWN).iterrows():
        true, read = (
            episode.filter(regex=f"^{kind}/").to_numpy(float) for kind in ("true", "read")
        )
        rows.append(
            {
                "episode": episode["episode"],
                "true position": ", ".join(f"{value:.3f}" for value in true),
                "noisy position": ", ".join(f"{value:.3f}" for value in read),
                "noise (mm)": 1000 * np.linalg.norm(read - true),
                "score": episode["return"],
                "success": {1: "yes", 0: "no"}.get(episode.get("success"), ""),
            }
        )
    return rows


def findings_of(study: Study) -> DataFrame:
    found = [("all", finding) for finding in (*_mixed_versions(study), *_missing_runs(study))]
    found += [
        (_name(run), finding)
        for run in study.runs
        for finding in findings(run.result, run.metrics, run.episodes)
    ]
    rows = [
        {
            "run": where,
            "finding": finding.title,
            "evidence": finding.evidence,
            "remedy": finding.remedy,
        }
        for where, finding in found
    ]
    return DataFrame(rows, columns=["run", "finding", "evidence", "remedy"])


def interval(ends: Sequence[float] | None, otherwise: str = "one seed") -> str:
    return otherwise if ends is None else f"{ends[0]:.1f} to {ends[1]:.1f}"


def _problem(experiment: Experiment) -> tuple[Any, ...]:
    """Scores on different problems say nothing of each other."""
    task = experiment.runs[0].config.task
    return task["name"], task.get("id"), experiment.measure


def _mixed_versions(study: Study) -> Iterator[Finding]:
    seen: dict[str, dict[str, str]] = defaultdict(dict)
    for run in study.runs:
        for versions in run.manifest["versions"]:
            for name, code in versions["code"].items():
                commit = (
                    f", commit {code['commit'][:8]}{' with changes' * code['modified']}"
                    if code["commit"]
                    else ""
                )
                seen[name].setdefault(
                    code["fingerprint"], f"{code['fingerprint']} ({_name(run)}{commit})"
                )
            for name in _PACKAGES_THAT_MATTER:
                seen[name].setdefault(
                    version := str(versions["packages"].get(name)), f"{version} ({_name(run)})"
                )
    for name, versions in seen.items():
        if len(versions) > 1:
            examples = "; ".join(list(versions.values())[:5])
            yield Finding(
                "Mixed versions",
                f"These runs used {len(versions)} versions of {name}: {examples}.",
                "A difference between them may come from the code. Rerun them on one version.",
            )


def _missing_runs(study: Study) -> Iterator[Finding]:
    if missing := sum(run.status.state != "finished" for run in study.runs) + len(study.damaged):
        yield Finding(
            "Runs are missing from the figures",
            f"{missing} of {len(study.runs) + len(study.damaged)} runs have not finished; see Runs.",
            "Finish them with the resume command. Leaving out failures can flatter a config.",
        )


def _name(run: Run) -> str:
    """Enough of its path to find it, without the user's home."""
    return "/".join(run.folder.path.resolve().parts[-2:])


def _command_last(table: DataFrame) -> DataFrame:
    return table[sorted(table.columns, key=lambda name: {"note": 1, "command": 2}.get(name, 0))]
