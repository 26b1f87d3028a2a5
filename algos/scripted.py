"""A hand-written controller, scored and saved exactly as a learned one is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rlframe.config.schema import Feature
from rlframe.env.worlds import Rules
from rlframe.policy.actor import Actor, Interface
from rlframe.training.algorithm import Algorithm


@dataclass(kw_only=True)
class Scripted(Algorithm):
    script: Callable[[Interface], Actor]

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> Actor:
        return self.script(self.interface(rules))
