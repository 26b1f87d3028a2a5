"""`python -m rlframe robustness RUN_OR_SWEEP... [sizes=A,B] [episodes=N] [vary=mass] [overrides]`"""

import shlex
from dataclasses import replace

from pydantic import NonNegativeFloat

from rlframe.commands.arguments import Arguments
from rlframe.config.build import build_rules, engine_factory
from rlframe.config.compose import compose, hydra_session, recompose, section_of, typed
from rlframe.config.schema import Config, Episodes, enabled
from rlframe.config.validation import validate
from rlframe.errors import UserError, unknown
from rlframe.evaluation.measure import measure_of
from rlframe.sweep.status import statuses
from rlframe.training.progress import Progress
from rlframe.training.run_folder import RunFolder, find_runs

# By default, these multiples of the test noise's size. The referee is a hundred times slower.
_MULTIPLES = {False: (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2), True: (0, 1, 2)}
_EPISODES = {False: 500, True: 50}
_RANDOMISED: dict[str, list[float]] = {
    **{name: [0.25, 0.5, 0.75, 1, 1.5, 2, 4] for name in ("mass", "friction", "gain")},
    "size": [0.6, 0.8, 0.9, 1, 1.1, 1.2, 1.4],
    "latency": [0, 1, 2, 3, 4],
}


def main(arguments: Arguments) -> None:
    paths = arguments.take_paths("robustness RUN_OR_SWEEP...")
    sizes_typed, episodes_typed, vary = map(arguments.take, ("sizes", "episodes", "vary"))
    arguments.refuse_the_rest(
        "robustness", ("sizes", "episodes", "vary"), ("engine", "noise", "randomize")
    )
    if vary is not None and vary not in _RANDOMISED:
        raise unknown("vary", vary, _RANDOMISED)
    trials = _trials(_finished(find_runs(paths)), arguments, needs_noise=not vary)
    first = trials[0][1]
    term = f"randomize.{vary}" if vary else _resized_term(first)
    if term is None:
        raise UserError("The test noise has no size to vary. Give one, as in noise=y_uniform_0.05.")
    on_referee = first.engine["name"] == (first.evaluation.referee or {}).get("name")
    episodes = validate(episodes_typed or _EPISODES[on_referee], Episodes, "episodes")
    usual = (
        _RANDOMISED[vary]
        if vary
        else [
            round(multiple * enabled(first.noise)[term]["size"], 9)
            for multiple in _MULTIPLES[on_referee]
        ]
    )
    wanted = usual if sizes_typed is None else sizes_typed.strip("[]").split(",")
    sizes = sorted(set(validate(wanted, list[NonNegativeFloat], "sizes")))

    from rlframe.evaluation.robustness import describe_noise, measure, resized
    from rlframe.threads import one_torch_thread

    for config in [
        *(config for _, config in trials),
        *(resized(first, term, size) for size in sizes),
    ]:
        engine_factory(config.engine, "engine", build_rules(config))
    print(
        f"Test noise: {describe_noise(first, term)}; {episodes} episodes a point on {first.engine['name']}."
    )
    done = 0
    with (
        one_torch_thread(),
        Progress(
            "Robustness", len(trials) * len(sizes), "points", periodic_lines=False
        ) as progress,
    ):
        for folder, point, fresh in measure(trials, term, sizes, episodes):
            done += point["policy"] == "run"
            progress.show(done)
            if fresh:
                who, by = folder.path if point["policy"] == "run" else "script", measure_of(point)
                progress.say(
                    f"{who}  size {point['size']:g}: {by.show(by.of(point))} ({by.show_interval(point)})"
                )
    print(f"Plot them with: python -m rlframe report {shlex.join(map(str, paths))}")


def _finished(runs: list[RunFolder]) -> list[RunFolder]:
    finished = []
    for run, status in zip(runs, statuses(runs), strict=True):
        if status.state == "finished":
            finished.append(run)
        else:
            print(f"Left out: {run.path} is {status.state}. {status.detail}")
    if not finished:
        raise UserError("None of these runs has finished.")
    return finished


def _trials(
    runs: list[RunFolder], arguments: Arguments, needs_noise: bool
) -> list[tuple[RunFolder, Config]]:
    """Every run meets one test noise: that given, or the first run's, or else the task's default."""
    configs = [run.config() for run in runs]
    with hydra_session(arguments.config_dirs) as session:
        model = next((config for config in configs if _resized_term(config)), None)
        if needs_noise and model is None and "noise" not in map(section_of, arguments.words):
            model = typed(compose(session, [f"task={configs[0].task['name']}"]))
        test = recompose(session, model or configs[0], arguments.words)
    return [
        (run, replace(config, noise=test.noise, engine=test.engine, randomize=test.randomize))
        for run, config in zip(runs, configs, strict=True)
    ]


def _resized_term(config: Config) -> str | None:
    """The first noise term that has a size."""
    return next((name for name, node in enabled(config.noise).items() if node.get("size")), None)
