"""A learned actor: features -> normaliser -> encoder -> optional recurrent core -> head."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from rlframe.devices import constant
from rlframe.policy.actor import Actor, Interface
from rlframe.policy.features import Features
from rlframe.policy.normaliser import Normaliser


class NetworkActor(Actor):
    """Its memory is the features' memory, the core's hidden state and the previous action."""

    def __init__(
        self,
        interface: Interface,
        features: Features,
        encoder: nn.Sequential,
        core: nn.GRUCell | None,
        head: nn.Sequential,
        action_exponent: float,
        action_scale: float,
    ) -> None:
        super().__init__(interface)
        self.features, self.normaliser = features, Normaliser(features.size)
        self.encoder, self.core, self.head = encoder, core, head
        self.action_exponent, self.action_scale = action_exponent, action_scale
        self._memory_sizes = [
            features.memory_size,
            core.hidden_size if core else 0,
            interface.action_size,
        ]
        self.memory_size = sum(self._memory_sizes)

    @property
    def latent_size(self) -> int:
        hidden = torch.zeros(self._memory_sizes[1])
        return self.think(torch.zeros(self.features.size), hidden)[0].numel()

    def forward(self, readings: Mapping[str, Tensor], memory: Tensor) -> tuple[Tensor, Tensor]:
        features, feature_memory, hidden = self.perceive(readings, memory)
        latent, hidden = self.think(self.normaliser(features), hidden)
        action = self.command(self.greedy(self.head(latent)))
        return action, self.remember(feature_memory, hidden, action)

    def perceive(
        self, readings: Mapping[str, Tensor], memory: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The raw features, the features' next memory, and the hidden state to think from."""
        feature_memory, hidden, action = memory.split(self._memory_sizes, dim=-1)
        return *self.features({**readings, "action": action}, feature_memory), hidden

    def think(
        self, inputs: Tensor, hidden: Tensor, is_init: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The head's input and the next hidden state.

        Takes one step, (worlds, size), or with `is_init` a sequence, (worlds, time, size), through
        which gradients flow from the first hidden state on.
        """
        encoded = self.encoder(inputs)
        if self.core is None:
            return encoded, hidden
        if is_init is None:
            hidden = self.core(encoded, hidden)
        else:
            states = [hidden[:, 0]]
            for step, continues in zip(
                encoded.unbind(1), (~is_init).float().unbind(1), strict=True
            ):
                states.append(self.core(step, states[-1] * continues))
            hidden = torch.stack(states[1:], dim=1)
        return torch.cat([encoded, hidden], dim=-1), hidden

    def scores(self, output: Tensor) -> Tensor:
        """For discrete actions, the head's output as (..., entries, bins)."""
        bins = constant(self.interface.bins)
        scores: Tensor = output.unflatten(-1, (len(bins), -1))
        absent = torch.arange(scores.shape[-1], device=output.device) >= bins[:, None]
        return scores.masked_fill(absent, -1e9)

    def greedy(self, output: Tensor) -> Tensor:
        """The decision for an output of the head: that output, or the best bin of each entry."""
        return self.scores(output).argmax(dim=-1) if self.interface.bins else output

    def command(self, decision: Tensor) -> Tensor:
        """The action for a decision. An exponent above 1 gives finer control near zero."""
        value = self.interface.bin_values(decision) if self.interface.bins else decision
        return self.action_scale * value.sign() * value.abs().clamp(max=1) ** self.action_exponent

    def remember(self, feature_memory: Tensor, hidden: Tensor, action: Tensor) -> Tensor:
        return torch.cat([feature_memory, hidden, action], dim=-1)
