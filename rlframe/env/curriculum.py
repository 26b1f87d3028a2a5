"""Curricula: a config value starts somewhere easy and moves to the value that the config gives it."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, get_type_hints

from torch import Tensor

from rlframe.config.schema import Ramp
from rlframe.config.validation import validate
from rlframe.env.rules import Rules
from rlframe.errors import unknown


class Curriculum:
    """Changes the rules of the training worlds. Evaluation builds its own, at full difficulty."""

    def __init__(self, ramps: Mapping[str, Ramp], rules: Rules) -> None:
        self._ramps = ramps
        self._levels = dict.fromkeys(ramps, 0.0)  # 0 at `start`, 1 at the configured value
        self._progress = 0.0
        self._success = 0.0
        movable = {key: (owner, field, end) for key, owner, field, end in _movable_values(rules)}
        self._moved = {
            name: [place for key, place in movable.items() if fnmatchcase(key, ramp.key)]
            for name, ramp in ramps.items()
        }
        for name, ramp in ramps.items():
            if not self._moved[name] and "*" not in ramp.key:
                raise unknown(f"curriculum.{name}.key", ramp.key, movable)
            for owner, field, _ in self._moved[name]:
                _check_start(owner, field, ramp.start, f"curriculum.{name}.start")
        self._apply()

    def advance(self, progress: float, successes: Tensor | None) -> dict[str, float]:
        """Takes the share of the run done and the latest episodes' outcomes; returns the levels."""
        if successes is not None and len(successes):
            self._success = float(successes.float().mean())
        for name, ramp in self._ramps.items():
            if ramp.signal == "steps" or self._success >= ramp.threshold:
                gained = max(0.0, progress - self._progress) / ramp.span  # training on sets it back
                self._levels[name] = min(1.0, self._levels[name] + gained)
        self._progress = progress
        self._apply()
        return {f"curriculum/{name}": level for name, level in self._levels.items()}

    def state_dict(self) -> dict[str, Any]:
        return {"levels": self._levels, "progress": self._progress, "success": self._success}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self._levels, self._progress, self._success = (
            saved["levels"],
            saved["progress"],
            saved["success"],
        )
        self._apply()

    def _apply(self) -> None:
        for name, ramp in self._ramps.items():
            level = self._levels[name]
            for owner, field, end in self._moved[name]:
                setattr(owner, field, (1 - level) * ramp.start + level * end)


def _check_start(owner: object, field: str, start: float, key: str) -> None:
    """It must be a value that the config itself could have set."""
    validate(start, get_type_hints(type(owner), include_extras=True).get(field, float), key)


def _movable_values(rules: Rules) -> Iterator[tuple[str, object, str, float]]:
    owners: dict[str, object] = {"task": rules.task}
    owners |= {f"noise.{name}": term for name, term in rules.noise.items()}
    owners |= {f"reward.{name}": term for name, term in rules.reward.items()}
    for prefix, owner in owners.items():
        for field, value in vars(owner).items():
            if isinstance(value, float):
                yield f"{prefix}.{field}", owner, field, value
