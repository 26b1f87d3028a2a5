"""The networks that every deep algorithm builds: a NetworkActor, and a view for its critic."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat
from tensordict import TensorDictBase
from torch import Tensor, nn

from rlframe.config.schema import Feature, Probability
from rlframe.env.rules import Rules
from rlframe.errors import UserError
from rlframe.policy.features import Features
from rlframe.policy.network import NetworkActor
from rlframe.policy.normaliser import Normaliser
from rlframe.policy.vision import VisionNetwork
from rlframe.training.algorithm import Learner
from rlframe.training.optimisation import Descent, Objective

from .sight import Sight

Factory = Callable[..., Any]


@dataclass(kw_only=True)
class DeepAlgorithm(Learner):
    learning_rate: PositiveFloat
    final_learning_rate: NonNegativeFloat
    gamma: Probability
    reward_scale: PositiveFloat | None  # None: found from the data
    action_exponent: PositiveFloat
    action_scale: Annotated[float, Field(gt=0, le=1)] = 1.0
    max_grad_norm: PositiveFloat
    critic_sees_truth: bool
    encoder: Factory
    head: Factory
    critic: Factory
    loss: Factory
    optimiser: Callable[..., torch.optim.Optimizer]

    def check(self, rules: Rules) -> None:
        super().check(rules)
        native = rules.task.native_action
        if native and native.discrete and (self.action_exponent, self.action_scale) != (1, 1):
            raise UserError(
                f"task={rules.task.name} has choices, not sizes. "
                "Set algo.action_exponent=1 algo.action_scale=1."
            )

    def _build_network(
        self, rules: Rules, derived: Mapping[str, Feature], core: Factory | None = None
    ) -> NetworkActor:
        interface = self.interface(rules)
        vision = None
        if rules.camera:
            located = rules.task.sensors[rules.task.located]
            vision = VisionNetwork(interface, rules.camera.vision.outputs or located)
        features = Features(interface, derived, vision)
        encoder = nn.Sequential(*self.encoder(in_features=features.size))
        width = encoder(torch.zeros(features.size)).numel()
        cell = core(input_size=width) if core else None
        width += cell.hidden_size if cell else 0
        outputs = interface.action_size * max(interface.bins or [1])
        head = nn.Sequential(*self.head(in_features=width, out_features=outputs))
        for name, parameter in head[-1].named_parameters():
            parameter.data *= 0.01 if name == "weight" else 0.0  # start with no preferred direction
        self._actor = NetworkActor(
            interface, features, encoder, cell, head, self.action_exponent, self.action_scale
        )
        self._sight: Sight | None = None
        if rules.camera:
            self._sight = Sight(self._actor, rules.camera.vision, self.optimiser)
        return self._actor

    def update(self, batch: TensorDictBase, progress: float) -> dict[str, float]:
        if not self._sight:
            return self._update(batch, progress)
        examples = self._sight.new_pictures(batch)
        metrics = self._update(self._sight.digest(batch), progress)
        return metrics | self._sight.learn(examples, progress)

    @abstractmethod
    def _update(self, batch: TensorDictBase, progress: float) -> dict[str, float]: ...

    def parts(self) -> dict[str, Any]:
        sight = {"sight": self._sight.optimiser} if self._sight else {}
        return {"optimiser": self._optimiser, **sight}

    @property
    def _raw_keys(self) -> tuple[str, ...]:
        """What a minibatch needs if the loss is to reach the pictures."""
        return self._sight.replayed if self._sight else ()

    def _descend_on(self, objective: Objective, networks: list[list[nn.Parameter]]) -> None:
        if self._sight:
            objective, networks = self._sight.reached_by(objective), self._sight.among(networks)
        groups = [{"params": group} for group in networks]
        self._optimiser = self.optimiser(groups, lr=self.learning_rate)
        self._descent = Descent(objective, self._optimiser, networks, self.max_grad_norm)

    def _anneal(self, progress: float) -> float:
        rate = (1 - progress) * self.learning_rate + progress * self.final_learning_rate
        self._descent.set_learning_rate(rate)
        return rate


class CriticView(nn.Module):
    """What the critic sees: the truth, the actor's features or both, and the actor's hidden state."""

    def __init__(
        self, actor: NetworkActor, example: TensorDictBase, truth: bool, features: bool
    ) -> None:
        super().__init__()
        self._perceive, self._truth, self._features = actor.perceive, truth, features
        with torch.no_grad():
            self.size = self.raw(example)[1].shape[-1]
        self.normaliser = Normaliser(self.size)

    def raw(self, batch: TensorDictBase) -> tuple[Tensor, Tensor]:
        """The actor's features and the critic's, before they are standardised."""
        features, _, hidden = self._perceive(batch["readings"], batch["memory"])
        seen = [batch["truth"]] if self._truth else []
        return features, torch.cat([*seen, *[features] * self._features, hidden], dim=-1)
