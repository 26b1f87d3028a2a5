"""What a score is judged by: success, or return for a task that has no notion of success."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Score = Mapping[str, Any]  # the `evaluation` object of result.json


@dataclass(frozen=True)
class Measure:
    name: str
    key: str
    scale: float
    unit: str

    def of(self, score: Score) -> float:
        return self.scale * float(score[self.key])

    def interval(self, score: Score) -> list[float] | None:
        """At 95%, over episodes."""
        ends = score[f"{self.name}_ci95"]
        return None if ends is None else [self.scale * end for end in ends]

    def column(self, statistic: str = "") -> str:
        """A table's heading, such as `success %`, `mean %` or `mean return`."""
        return f"{statistic or self.name} {self.unit or (statistic and self.name)}".strip()

    def show(self, value: float) -> str:
        return f"{value:.1f}{self.unit}" if self.unit or abs(value) >= 10 else f"{value:.3g}"

    def show_interval(self, score: Score) -> str:
        return " to ".join(map(self.show, self.interval(score) or ())) or "unknown"


SUCCESS = Measure("success", "success_rate", 100, "%")
RETURN = Measure("return", "mean_return", 1, "")


def measure_of(score: Score) -> Measure:
    return RETURN if score["success_rate"] is None else SUCCESS
