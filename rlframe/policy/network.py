"""A learned actor: features -> normaliser -> encoder -> optional recurrent core -> head."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from rlframe.policy.actor import Actor, Interface
from rlframe.policy.features import Features, Normaliser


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
    ) -> None:
        super().__init__(interface)
        self.features, self.normaliser = features, Normaliser(features.size)
        self.encoder, self.core, self.head = encoder, core, head
        self.action_exponent = action_exponent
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
        action = self.command(self.head(latent))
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

    def command(self, output: Tensor) -> Tensor:
        """The action for an output of the head. An exponent above 1 gives finer control near zero."""
        return output.sign() * output.abs().clamp(max=1) ** self.action_exponent

    def remember(self, feature_memory: Tensor, hidden: Tensor, action: Tensor) -> Tensor:
        return torch.cat([feature_memory, hidden, action], dim=-1)
