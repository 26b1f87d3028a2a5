"""REINFORCE (Williams, 1992): one gradient step a batch, along each decision's own return."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import PositiveInt
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModule
from torch import Tensor

from rlframe.config.schema import Feature
from rlframe.env.rules import Rules
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.policy.network import NetworkActor

from .on_policy import REPLAYED, OnPolicy


@dataclass(kw_only=True)
class Reinforce(OnPolicy):
    """A return runs to its episode's true ending. The value network stands in for what a time limit
    or the end of the batch cuts off and, with `baseline`, is subtracted from the return.
    """

    rollout_steps: PositiveInt | None  # type: ignore[assignment]  # None: one whole time limit
    baseline: bool

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> NetworkActor:
        self.rollout_steps = self.rollout_steps or -(-rules.task.horizon // self.repeat)
        return super().build_actor(rules, features)

    def _prepare(self, env: TorchRLEnv, critic: TensorDictModule) -> None:
        self._loss = self.loss(self._policy.as_policy(), critic)
        self._loss.set_keys(action="sample")
        self._advantage = self.advantage(gamma=self.gamma, lmbda=1.0, value_network=None)
        networks = [[*self._policy.parameters()], [*self._value.parameters()]]
        self._descend_on(lambda batch: dict(self._loss(batch)), networks)

    def _learn(self, batch: TensorDictBase) -> dict[str, Tensor]:
        weight = batch["advantage"] + (0 if self.baseline else batch["state_value"])
        batch["advantage"] = weight / (weight.square().mean().sqrt() + 1e-8)
        return self._descent(batch.select(*REPLAYED, *self._raw_keys))
