"""What PPO and REINFORCE share: a stochastic policy, a value network, and returns to learn from."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from pydantic import PositiveFloat
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModule
from torch import Tensor, nn

from rlframe.config.schema import Feature
from rlframe.env.rules import Rules
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.policy.network import NetworkActor
from rlframe.policy.normaliser import Normaliser

from .networks import CriticView, DeepAlgorithm, Factory
from .stochastic import Explorer, Gaussian, Softmax, Stochastic

REPLAYED = ("inputs", "hidden", "is_init", "sample", "critic_inputs", "advantage", "value_target")


@dataclass(kw_only=True)
class OnPolicy(DeepAlgorithm):
    initial_std: PositiveFloat
    core: Factory | None
    advantage: Factory
    _advantage: Any = field(init=False)

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> NetworkActor:
        return self._build_network(rules, features, self.core)

    def attach(self, env: TorchRLEnv) -> None:
        actor, truth = self._actor, self.critic_sees_truth
        self._policy: Stochastic = (
            Softmax(actor) if actor.interface.bins else Gaussian(actor, self.initial_std)
        )
        self._view = CriticView(actor, env.observe(), truth=truth, features=not truth)
        self._value = self.critic(in_features=self._view.size, out_features=1)
        self._returns = Normaliser(1)
        self._saved = nn.ModuleList([self._policy, self._view, self._value])
        self._prepare(env, TensorDictModule(self._value, ["critic_inputs"], ["state_value"]))
        if self.reward_scale is None:
            self._saved.append(self._returns)
        self._collect(env, Explorer(self._policy))

    @abstractmethod
    def _prepare(self, env: TorchRLEnv, critic: TensorDictModule) -> None:
        """Builds the loss, `_advantage` and the descent."""

    @abstractmethod
    def _learn(self, batch: TensorDictBase) -> dict[str, Tensor]:
        """From a batch that holds advantages and value targets."""

    def _update(self, batch: TensorDictBase, progress: float) -> dict[str, float]:
        learning_rate = self._anneal(progress)
        explained_variance = self._add_targets(batch)
        metrics: dict[str, Any] = self._learn(batch) | {"explained_variance": explained_variance}
        self._actor.normaliser.update(batch["features"])
        if isinstance(self._policy, Gaussian):
            metrics["action_std"] = self._policy.log_std.detach().exp().mean()
            metrics["saturated_actions"] = (batch["sample"].abs() >= 1).float().mean()
        metrics["learning_rate"] = learning_rate
        return {f"algo/{name}": float(value) for name, value in metrics.items()}

    def parts(self) -> dict[str, Any]:
        return super().parts() | {"networks": self._saved}

    @torch.no_grad()
    def _add_targets(self, batch: TensorDictBase) -> Tensor:
        """Returns the share of the targets' variance that the critic explains."""
        (_, now), (_, after) = self._view.raw(batch), self._view.raw(batch["next"])
        self._view.normaliser.update(now)
        batch["critic_inputs"] = self._view.normaliser(now)
        batch["state_value"] = self._value(batch["critic_inputs"])
        # "next" is an episode's own last observation, so returns bootstrap from it at the time limit.
        batch["next", "state_value"] = self._value(self._view.normaliser(after))
        if self.reward_scale is None:
            for key in ("state_value", ("next", "state_value")):
                batch[key] = self._returns.undo(batch[key])
        else:
            batch["next", "reward"] = batch["next", "reward"] * self.reward_scale
        self._advantage(batch)
        target: Tensor = batch["value_target"]
        if self.reward_scale is None:
            self._returns.update(target)
            batch["value_target"] = self._returns(target)
        error: Tensor = target - batch["state_value"]
        return 1 - error.var() / target.var()
