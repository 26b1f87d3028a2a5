"""The camera's reading. Pictures are dear, so only the worlds that are due get a new one."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from rlframe.config.schema import IMAGE
from rlframe.env.corruption import corrupt
from rlframe.env.draws import Draws
from rlframe.env.rules import Rules
from rlframe.env.state import State
from rlframe.errors import UserError
from rlframe.sim.engine import Engine


class Feed:
    """Noise acts once a picture, on its values from 0 to 255 in one row."""

    def __init__(self, rules: Rules, engine: Engine) -> None:
        assert rules.camera
        self._rules, self._engine, self._camera = rules, engine, rules.camera
        if self._camera.shuffled and engine.worlds < 2:
            raise UserError(
                "observation.camera.shuffled needs two worlds, so two cores in robosuite."
            )
        engine.open_camera(self._camera)
        size = self._camera.size
        self.pictures = torch.zeros(engine.worlds, size, size, 3, dtype=torch.uint8)
        self._steps = torch.zeros(engine.worlds, dtype=torch.int64)
        self._noise_memory: dict[str, Tensor] = {}

    def restart(self, mask: Tensor, state: State, noise_keys: Tensor) -> None:
        self._steps = self._steps.masked_fill(mask, 0)
        self._take(mask, state, noise_keys, first=True)

    def advance(self, steps: int, state: State, noise_keys: Tensor) -> None:
        self._steps = self._steps + steps
        due, idle = self._steps % self._camera.every < steps, self._engine.idle
        self._take(due if idle is None else due & ~idle, state, noise_keys, first=False)

    def state_dict(self) -> dict[str, Any]:
        return {"pictures": self.pictures, "steps": self._steps, "noise": self._noise_memory}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self.pictures, self._steps = saved["pictures"], saved["steps"]
        self._noise_memory = dict(saved["noise"])

    def _take(self, due: Tensor, state: State, noise_keys: Tensor, first: bool) -> None:
        if not len(chosen := due.nonzero()[:, 0]):
            return
        pictures = self._engine.pictures((chosen + self._camera.shuffled) % len(due), state)
        if any(term.reading == IMAGE for term in self._rules.noise.values()):
            draws = Draws(noise_keys[chosen]).at(self._steps[chosen])
            memory = {name: values[chosen] for name, values in self._noise_memory.items()}
            seen, memory = corrupt(
                self._rules.noise,
                {IMAGE: pictures.flatten(1).float()},
                None if first else memory,
                draws,
            )
            pictures = seen[IMAGE].round().clamp(0, 255).byte().view_as(pictures)
            for name, values in memory.items():
                if name not in self._noise_memory:
                    self._noise_memory[name] = values.new_zeros(len(due), *values.shape[1:])
                self._noise_memory[name][chosen] = values
        self.pictures = self.pictures.index_copy(0, chosen, pictures)
