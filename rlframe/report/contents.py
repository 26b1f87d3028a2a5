"""What a report says, in order. The HTML page, the paper files and the W&B report all render this."""

from dataclasses import dataclass, field
from pathlib import Path

from matplotlib.figure import Figure
from pandas import DataFrame

from rlframe.evaluation.measure import SUCCESS
from rlframe.report import figures, robustness, tables
from rlframe.report.study import Study

_MOST_COMPARED = 8  # experiments in a figure or in the pairwise table


@dataclass
class Section:
    name: str  # of its files
    title: str
    note: str
    table: DataFrame | None = None
    figure: Figure | None = None
    videos: dict[str, Path] = field(default_factory=dict)  # by caption

    @property
    def applies(self) -> bool:
        return self.table is not None or self.figure is not None or bool(self.videos)


def contents(study: Study) -> list[Section]:
    best = sorted(study.experiments, key=lambda each: -sum(each.scores) / max(1, len(each.scores)))
    shown = [
        each for each in study.experiments if any(each is other for other in best[:_MOST_COMPARED])
    ]
    cut = f" Only the {_MOST_COMPARED} best configs are shown." * (
        len(study.experiments) > _MOST_COMPARED
    )
    lone = [each.label for each in study.experiments if len(each.scores) == 1]
    one_seed = (
        " One seed gives no across-seed interval; its own episodes' interval is under Runs."
        * bool(lone)
    )
    points = robustness.points(shown)
    return [
        Section(
            "results",
            "Results",
            "Success of the final policy on held-out episodes, or its return if the task has no notion "
            "of success, over the seeds that finished. IQM is the interquartile mean. Intervals are 95% "
            "bootstraps over seeds; with few seeds they run narrow." + one_seed,
            tables.results(study),
        ),
        Section(
            "findings",
            "Findings",
            "Known pitfalls, looked for in every run.",
            tables.findings_of(study),
        ),
        Section(
            "learning_curves",
            "Learning curves",
            "Means over finished seeds, with 95% bootstrap bands where there are several. Validation is "
            "deterministic and at full difficulty; training has exploration noise and the curriculum."
            + cut,
            figure=figures.learning_curves(shown),
        ),
        Section(
            "videos",
            "Videos",
            "A test episode of each outcome, played on the cpu engine. The green cross is the true "
            "position, and the blue one the believed." + cut,
            videos={
                f"{each.label}: {outcome}": file
                for each in shown
                for run in reversed(each.counted)
                for outcome, file in run.folder.videos.items()
                if file.is_file() and not file.is_symlink()
            },
        ),
        Section(
            "robustness",
            "Success against noise"
            if all(each.measure is SUCCESS for each in shown)
            else "Score against noise",
            "Every policy meets the same episodes. Intervals are 95%: a bootstrap over seeds, or that "
            "of its episodes for a single policy." + cut,
            points.drop(columns="trained at") if len(points) else None,
            figures.robustness(points),
        ),
        Section(
            "noise_matrix",
            "Training noise against test noise",
            "Mean score. Rows are the size trained at, columns the size tested at.",
            robustness.matrix(robustness.points(study.experiments)),
        ),
        Section(
            "comparisons",
            "Comparisons",
            "The probability that a seed of the first config beats a seed of the second, ties counting "
            "half. It takes one task, and two seeds on each side." + cut,
            tables.comparisons(shown),
        ),
        Section(
            "differences",
            "What differs",
            "Resolved values on which the configs disagree.",
            tables.differences(study),
        ),
        Section(
            "runs",
            "Runs",
            "Intervals are at 95% over a run's episodes: Wilson's for success, Student's for return.",
            tables.runs(study),
        ),
        Section(
            "first_episodes",
            "Episodes",
            "The first ten test episodes of each config's first seed, with positions in metres at reset. "
            "episodes.csv has every episode." + cut,
            tables.first_episodes(shown),
        ),
    ]
