"""The task's hand-written controller, scored and saved exactly as a learned one is."""

from collections.abc import Mapping

from rlframe.config.schema import Feature
from rlframe.env.worlds import Rules
from rlframe.policy.actor import Actor, script_for
from rlframe.training.algorithm import Algorithm


class Scripted(Algorithm):
    actions = "continuous"

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> Actor:
        return script_for(rules.task, rules.readings)
