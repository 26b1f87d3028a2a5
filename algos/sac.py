"""Soft actor-critic with automatic temperature (Haarnoja et al., 2018)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from tensordict import TensorDict, TensorDictBase
from tensordict.nn import (
    ProbabilisticTensorDictModule,
    ProbabilisticTensorDictSequential,
    TensorDictModule,
)
from torch import Tensor, nn
from torchrl.modules import TanhNormal

from rlframe.config.schema import Feature
from rlframe.env.rules import Rules
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.policy.actor import script_for
from rlframe.policy.network import NetworkActor

from .off_policy import OffPolicy

_LOG_STD_RANGE = (-7.0, 1.0)
_SCRIPT_JITTER = 0.2


@dataclass(kw_only=True)
class SAC(OffPolicy):
    actions = "continuous"
    reported = ("loss_actor", "loss_qvalue", "loss_alpha", "alpha", "entropy")

    target_entropy: float  # for each entry of the action
    scripted_warmup: bool  # the task's script, with jitter, acts in place of chance

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> NetworkActor:
        actor = super().build_actor(rules, features)
        self._gaussian = _Gaussian(actor)
        actor.head.append(nn.Tanh())
        self._script = script_for(rules, repeat=self.repeat) if self.scripted_warmup else None
        return actor

    def attach(self, env: TorchRLEnv) -> None:
        self._gaussian.to(env.worlds.engine.device)
        size = self._script.memory_size if self._script else 1
        self._scripted = TensorDict(memory=torch.zeros(env.worlds.count, size))
        super().attach(env)

    def _build_loss(self) -> Any:
        size = self._actor.interface.action_size
        policy = ProbabilisticTensorDictSequential(
            TensorDictModule(self._gaussian, ["inputs"], ["loc", "scale"]),
            ProbabilisticTensorDictModule(
                ["loc", "scale"], ["sample"], distribution_class=TanhNormal, return_log_prob=True
            ),
        )
        critics = [
            TensorDictModule(
                self.critic(in_features=self._view.size + size, out_features=1),
                ["critic_inputs", "sample"],
                ["state_action_value"],
            )
            for _ in range(2)
        ]
        loss = self.loss(policy, critics, target_entropy=self.target_entropy * size)
        loss.target_entropy  # noqa: B018  (reading it makes it a buffer, as a checkpoint will have it)
        return loss

    def _networks(self) -> list[list[nn.Parameter]]:
        critics = [*self._loss.qvalue_network_params.values(True, True)]
        return [[*self._gaussian.parameters()], critics, [self._loss.log_alpha]]

    def _decide(self, inputs: Tensor, step: TensorDictBase) -> Tensor:
        loc, scale = self._gaussian(inputs)
        if not self._warming_up:
            return torch.normal(loc, scale).tanh()
        if self._script is None:
            return 2 * torch.rand_like(loc) - 1
        action, self._scripted["memory"] = self._script(
            step["readings"], self._scripted["memory"] * ~step["is_init"]
        )
        decision = action.sign() * (action.abs() / self.action_scale) ** (1 / self.action_exponent)
        return torch.normal(decision, _SCRIPT_JITTER).clamp(-1, 1)

    def parts(self) -> dict[str, Any]:
        return super().parts() | {"script": self._scripted}


class _Gaussian(nn.Module):
    """The actor's own layers give the mean. The spread is for training alone."""

    def __init__(self, actor: NetworkActor) -> None:
        super().__init__()
        *body, self.loc = (*actor.encoder, *actor.head)
        assert isinstance(self.loc, nn.Linear)
        self.body = nn.Sequential(*body)
        self.log_std = nn.Linear(self.loc.in_features, self.loc.out_features)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        latent = self.body(inputs)
        return self.loc(latent), self.log_std(latent).clamp(*_LOG_STD_RANGE).exp()
