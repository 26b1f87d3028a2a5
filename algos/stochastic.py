"""A NetworkActor as a distribution over decisions, which is how TorchRL's policy gradients see it."""

from abc import abstractmethod
from typing import Any

import torch
from tensordict import TensorDictBase
from tensordict.nn import (
    ProbabilisticTensorDictModule,
    ProbabilisticTensorDictSequential,
    TensorDictModuleBase,
)
from torch import Tensor, nn
from torch.distributions import Categorical, Independent, Normal

from rlframe.policy.network import NetworkActor


class Stochastic(TensorDictModuleBase):
    """Gives its distribution's parameters, over sequences of (worlds, time)."""

    in_keys = ("inputs", "hidden", "is_init")
    latent: Tensor  # of the latest call, for auxiliary heads: a loss module returns only losses

    def __init__(self, actor: NetworkActor) -> None:
        super().__init__()
        self.actor = actor

    @abstractmethod
    def shape(self, latent: Tensor) -> dict[str, Tensor]:
        """The distribution's parameters."""

    distribution: Any

    def forward(self, batch: TensorDictBase) -> TensorDictBase:
        self.latent, _ = self.actor.think(batch["inputs"], batch["hidden"], batch["is_init"])
        return batch.update(self.shape(self.latent))

    def as_policy(self) -> ProbabilisticTensorDictSequential:
        sampler = ProbabilisticTensorDictModule(
            list(self.out_keys),
            ["sample"],
            distribution_class=self.distribution,
            return_log_prob=True,
        )
        return ProbabilisticTensorDictSequential(self, sampler)


class _Normals(Independent):  # type: ignore[type-arg]
    def __init__(self, loc: Tensor, scale: Tensor) -> None:
        super().__init__(Normal(loc, scale, validate_args=False), 1, validate_args=False)


class _Categoricals(Independent):  # type: ignore[type-arg]
    def __init__(self, logits: Tensor) -> None:
        super().__init__(Categorical(logits=logits, validate_args=False), 1, validate_args=False)


class Gaussian(Stochastic):
    out_keys = ("loc", "scale")
    distribution = _Normals

    def __init__(self, actor: NetworkActor, initial_std: float) -> None:
        super().__init__(actor)
        self.log_std = nn.Parameter(torch.full((actor.interface.action_size,), initial_std).log())

    def shape(self, latent: Tensor) -> dict[str, Tensor]:
        loc = self.actor.head(latent)
        return {"loc": loc, "scale": self.log_std.exp().expand_as(loc)}


class Softmax(Stochastic):
    """One choice of bin for each entry of the action."""

    out_keys = ("logits",)
    distribution = _Categoricals

    def shape(self, latent: Tensor) -> dict[str, Tensor]:
        return {"logits": self.actor.scores(self.actor.head(latent))}


class Explorer(TensorDictModuleBase):
    """One sampled decision. It records the network's inputs, so that an update replays them exactly."""

    in_keys = ("readings", "memory")
    out_keys = (
        "features",
        "inputs",
        "hidden",
        "sample",
        "sample_log_prob",
        "action",
        ("next", "memory"),
    )

    def __init__(self, policy: Stochastic) -> None:
        super().__init__()
        self.policy = policy

    def forward(self, step: TensorDictBase) -> TensorDictBase:
        actor = self.policy.actor
        features, feature_memory, hidden = actor.perceive(step["readings"], step["memory"])
        inputs = actor.normaliser(features)
        latent, next_hidden = actor.think(inputs, hidden)
        distribution = self.policy.distribution(**self.policy.shape(latent))
        sample = distribution.sample()
        action = actor.command(sample)
        memory = actor.remember(feature_memory, next_hidden, action)
        outputs = (features, inputs, hidden, sample, distribution.log_prob(sample), action, memory)
        return step.update(dict(zip(self.out_keys, outputs, strict=True)))
