"""Progress on the terminal: one bar, or plain lines when output is a file."""

import math
import sys
import time
from collections.abc import Mapping
from typing import Self

from tqdm import tqdm

_SECONDS_BETWEEN_LINES = 10.0


class Progress:
    def __init__(
        self, label: str, total: int, unit: str, done: int = 0, periodic_lines: bool = True
    ) -> None:
        self._periodic_lines = periodic_lines
        self._plain = not sys.stdout.isatty()
        self._label, self._total, self._unit, self._initial = label, total, unit, done
        self._started = self._printed = time.monotonic()
        self._score = ""
        self._bar = tqdm(
            desc=label,
            total=total,
            initial=done,
            unit=f" {unit}",
            unit_scale=total >= 10_000,
            bar_format="{desc} {percentage:3.0f}%|{bar}| {n_fmt} of {total_fmt}, "
            "{rate_noinv_fmt}{postfix}, {remaining} left",
            file=sys.stdout,
            disable=self._plain,
            dynamic_ncols=True,
            smoothing=0.05,
            leave=False,
        )

    def show(self, done: int, latest: Mapping[str, float] | None = None) -> None:
        """`latest` holds the mean `return` of recent episodes and, if there is one, their `success`."""
        done, now = min(done, self._total), time.monotonic()
        if latest and not math.isnan(latest["return"]):
            self._score = (
                f"success {latest['success']:.0%}"
                if "success" in latest
                else f"return {latest['return']:,.1f}"
            )
        if not self._plain:
            self._bar.set_postfix_str(self._score, refresh=False)
            self._bar.update(done - self._bar.n)
        elif self._periodic_lines and (
            done == self._total or now - self._printed >= _SECONDS_BETWEEN_LINES
        ):
            self._printed = now
            rate = max(done - self._initial, 1) / (now - self._started)
            parts = [
                f"{self._label}: {done:,} of {self._total:,} {self._unit}",
                f"{rate:,.{0 if rate >= 100 else 1}f} {self._unit}/s",
                self._score,
                f"{tqdm.format_interval((self._total - done) / rate)} left",
            ]
            print(", ".join(filter(None, parts)), flush=True)

    def say(self, line: str) -> None:
        """Prints above the bar."""
        tqdm.write(line, file=sys.stdout)
        sys.stdout.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.close()
