"""The TensorDict modules through which TorchRL sees a NetworkActor and its critic."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModuleBase
from torch import Tensor, nn

from rlframe.config.schema import Feature
from rlframe.policy.actor import Interface
from rlframe.policy.features import Features, Normaliser
from rlframe.policy.network import NetworkActor

Factory = Callable[..., Any]


def network_actor(
    interface: Interface,
    derived: Mapping[str, Feature],
    encoder: Factory,
    core: Factory | None,
    head: Factory,
    action_exponent: float,
) -> NetworkActor:
    features = Features(interface, derived)
    encoding = nn.Sequential(*encoder(in_features=features.size))
    width = encoding(torch.zeros(features.size)).numel()
    cell = core(input_size=width) if core else None
    width += cell.hidden_size if cell else 0
    acting = nn.Sequential(*head(in_features=width, out_features=interface.action_size))
    for name, parameter in acting[-1].named_parameters():
        parameter.data *= 0.01 if name == "weight" else 0.0  # start with no preferred direction
    return NetworkActor(interface, features, encoding, cell, acting, action_exponent)


class Gaussian(TensorDictModuleBase):
    """The actor's output as the mean of a Gaussian, over sequences of (worlds, time)."""

    in_keys = ("inputs", "hidden", "is_init")
    out_keys = ("loc", "scale")
    latent: Tensor  # of the latest call, for auxiliary heads: a loss module returns only losses

    def __init__(self, actor: NetworkActor, initial_std: float) -> None:
        super().__init__()
        self.actor = actor
        self.log_std = nn.Parameter(torch.full((actor.interface.action_size,), initial_std).log())

    def forward(self, batch: TensorDictBase) -> TensorDictBase:
        self.latent, _ = self.actor.think(batch["inputs"], batch["hidden"], batch["is_init"])
        loc = self.actor.head(self.latent)
        return batch.update({"loc": loc, "scale": self.log_std.exp().expand_as(loc)})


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

    def __init__(self, gaussian: Gaussian) -> None:
        super().__init__()
        self.gaussian = gaussian

    def forward(self, step: TensorDictBase) -> TensorDictBase:
        actor = self.gaussian.actor
        features, feature_memory, hidden = actor.perceive(step["readings"], step["memory"])
        inputs = actor.normaliser(features)
        latent, next_hidden = actor.think(inputs, hidden)
        normal = torch.distributions.Normal(
            actor.head(latent), self.gaussian.log_std.exp(), validate_args=False
        )
        sample = normal.sample()
        action = actor.command(sample)
        memory = actor.remember(feature_memory, next_hidden, action)
        outputs = (
            features,
            inputs,
            hidden,
            sample,
            normal.log_prob(sample).sum(-1),
            action,
            memory,
        )
        return step.update(dict(zip(self.out_keys, outputs, strict=True)))


class CriticView(nn.Module):
    """What the critic sees: the truth or the actor's features, and the actor's hidden state."""

    def __init__(self, actor: NetworkActor, example: TensorDictBase, sees_truth: bool) -> None:
        super().__init__()
        self._perceive, self._sees_truth = actor.perceive, sees_truth
        self.size = self.raw(example).shape[-1]
        self.normaliser = Normaliser(self.size)

    def raw(self, batch: TensorDictBase) -> Tensor:
        features, _, hidden = self._perceive(batch["readings"], batch["memory"])
        return torch.cat([batch["truth"] if self._sees_truth else features, hidden], dim=-1)
