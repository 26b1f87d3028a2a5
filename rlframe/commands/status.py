"""`python -m rlframe status SWEEP`"""

import shlex
from collections import Counter

from rlframe.commands.arguments import Arguments
from rlframe.sweep.status import statuses, steps_done
from rlframe.sweep.submission import tally
from rlframe.training.run_folder import find_runs


def main(arguments: Arguments) -> None:
    runs = find_runs(arguments.take_paths("status SWEEP"))
    arguments.refuse_the_rest("status", ())
    found = statuses(runs)
    typed: list[list[str]] = [
        [] if status.state == "damaged" else run.manifest()["arguments"]
        for run, status in zip(runs, found, strict=True)
    ]
    shared = set.intersection(*map(set, typed)) if len(runs) > 1 else set()
    rows = [("job", "overrides", "state", "steps", "")]
    for run, status, words in zip(runs, found, typed, strict=True):
        progress = (
            "" if status.state == "damaged" else f"{steps_done(run):,} of {run.config().steps:,}"
        )
        differing = shlex.join(word for word in words if word not in shared)
        rows.append((run.path.resolve().name, differing, status.state, progress, status.detail))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"{tally(Counter(status.state for status in found))}.")
