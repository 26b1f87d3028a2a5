"""Training the policy's vision network: by an auxiliary loss, through the algorithm's own, or both."""

import math
from collections.abc import Callable

import torch
from tensordict import TensorDict, TensorDictBase
from torch import Tensor, nn

from rlframe.config.schema import IMAGE, Vision
from rlframe.policy.network import NetworkActor
from rlframe.training.optimisation import Descent, Objective, means

_MAX_GRAD_NORM = 1.0
_SMALL_ERROR = 0.1  # standard deviations; larger ones, as when the object is hidden, count linearly


class Sight:
    def __init__(
        self, actor: NetworkActor, settings: Vision, optimiser: Callable[..., torch.optim.Optimizer]
    ) -> None:
        assert actor.features.vision
        self._actor, self._vision, self._settings = actor, actor.features.vision, settings
        self._parameters = [*self._vision.parameters()]
        self.optimiser = optimiser(self._parameters, lr=settings.learning_rate)
        self._descent = Descent(self._locate, self.optimiser, [self._parameters], _MAX_GRAD_NORM)
        # What the algorithm must keep in a minibatch, beside its own keys.
        self.replayed = ("readings", "memory") if settings.end_to_end else ()

    def among(self, networks: list[list[nn.Parameter]]) -> list[list[nn.Parameter]]:
        """The networks that the algorithm's own loss trains."""
        own = set(self._parameters)
        others = [[each for each in network if each not in own] for network in networks]
        return others + [self._parameters] * self._settings.end_to_end

    def reached_by(self, objective: Objective) -> Objective:
        def from_pictures(batch: TensorDictBase) -> dict[str, Tensor]:
            features, _, _ = self._actor.perceive(batch["readings"], batch["memory"])
            return dict(objective(batch.set("inputs", self._actor.normaliser(features))))

        return from_pictures if self._settings.end_to_end else objective

    def new_pictures(self, batch: TensorDictBase) -> TensorDictBase:
        due = self._vision.due(self._memory(batch))
        examples = {
            "pictures": batch["readings", IMAGE],
            "others": self._vision.other_readings(batch["readings"]),
            "located": batch["located"],
        }
        return TensorDict(examples, batch.batch_size)[due]

    @torch.no_grad()
    def digest(self, batch: TensorDictBase) -> TensorDictBase:
        """Puts the network's output in place of the pictures that no gradient will need."""
        for step in (batch["next"],) if self._settings.end_to_end else (batch, batch["next"]):
            step["readings", IMAGE], _ = self._vision(step["readings"], self._memory(step))
        return batch

    def learn(self, examples: TensorDictBase, progress: float) -> dict[str, float]:
        settings, vision = self._settings, self._vision
        if examples["others"].numel():
            vision.others.update(examples["others"])
        if not settings.locate:
            return {}
        if not len(examples):
            return {"algo/sight_error": math.nan}
        vision.scale.update(examples["located"])
        self._descent.set_learning_rate((1 - progress) * settings.learning_rate)
        # Whole minibatches, so that the traced loss keeps its shapes.
        steps = math.ceil(settings.epochs * len(examples) / settings.batch_size)
        order = torch.randperm(steps * settings.batch_size) % len(examples)
        errors = [self._descent(examples[rows]) for rows in order.view(steps, -1)]
        return {"algo/sight_error": float(means(errors)["error"])}

    def _locate(self, examples: TensorDictBase) -> dict[str, Tensor]:
        pictures = _recoloured(examples["pictures"], self._settings.recolouring)
        estimate = self._vision.estimate(pictures, examples["others"])
        truth = examples["located"]
        return {
            "loss": nn.functional.smooth_l1_loss(
                estimate, self._vision.scale(truth), beta=_SMALL_ERROR
            ),
            "error": (self._vision.scale.undo(estimate) - truth).norm(dim=1).mean(),
        }

    def _memory(self, step: TensorDictBase) -> Tensor:
        memory: Tensor = step["memory"][..., : self._actor.features.memory_size]
        return memory[..., -self._vision.memory_size :]


def _recoloured(pictures: Tensor, strength: float) -> Tensor:
    """Another contrast, brightness and tint for each, and another shading of each region."""
    if not strength:
        return pictures
    count, side, _, _ = pictures.shape

    def spread(*shape: int) -> Tensor:
        return strength * (2 * torch.rand(count, *shape) - 1)

    gain = 1 + spread(1, 1, 1) + spread(1, 1, 3) / 4
    shading = nn.functional.interpolate(spread(1, 16, 16) / 2 + spread(1, 1, 1), side)
    return torch.addcmul(64 * shading[:, 0, ..., None], pictures, gain).clamp(0, 255)
