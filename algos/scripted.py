"""The task's hand-written controller, scored and saved exactly as a learned one is."""

from collections.abc import Mapping
from dataclasses import dataclass

from rlframe.config.schema import Feature
from rlframe.env.rules import Rules
from rlframe.policy.actor import Actor, script_for
from rlframe.training.algorithm import Algorithm


@dataclass(kw_only=True)
class Scripted(Algorithm):
    actions = "continuous"

    script: str | None = None

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> Actor:
        return script_for(rules, self.script)
