"""One control step of a policy, as a pure function: the actor, its repeats and the safety envelope."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from rlframe.config.schema import Safety
from rlframe.env.safety import Envelope
from rlframe.policy.actor import Actor

Memory = dict[str, Tensor]


class Controller(nn.Module):
    """For a batch of one."""

    def __init__(self, actor: Actor) -> None:
        super().__init__()
        self.actor, interface = actor, actor.interface
        self.safety = interface.safety or Safety()
        self.envelope = Envelope(
            self.safety, interface.action_size, interface.hz, interface.sample_hz
        )

    def begin(self) -> Memory:
        """All zeros."""
        return self.envelope.begin(1) | {
            "phase": torch.zeros(1, 1),
            "decision": torch.zeros(1, self.actor.interface.action_size),
            "actor": torch.zeros(1, self.actor.memory_size),
        }

    def forward(self, readings: Mapping[str, Tensor], memory: Memory) -> Memory:
        """The next memory, whose `sent` is the action."""
        due, changes = memory["phase"] == 0, {}
        if torch.compiler.is_exporting() or due:  # a graph has no branches
            decided = zip(("decision", "actor"), self.actor(readings, memory["actor"]), strict=True)
            changes = {name: torch.where(due, value, memory[name]) for name, value in decided}
        changes["phase"] = (memory["phase"] + 1) % self.actor.interface.repeat
        memory = self.envelope.watch(readings, memory | changes)
        return self.envelope.restrain(memory["decision"], readings, memory)
