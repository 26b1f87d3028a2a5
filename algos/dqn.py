"""Double deep Q-learning (van Hasselt et al., 2016), with one head for each entry of the action.

Q is a state's value plus the mean of the heads' advantages (Wang et al., 2016; Seyde et al., 2023).
Acting takes only the advantages, which are the policy's. So the value may see the truth.
"""

from dataclasses import dataclass
from typing import Any

import torch
from pydantic import PositiveFloat
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModule
from torch import Tensor, nn

from rlframe.config.schema import Probability
from rlframe.devices import constant
from rlframe.policy.network import NetworkActor

from .off_policy import OffPolicy


@dataclass(kw_only=True)
class DQN(OffPolicy):
    actions = "discrete"
    reported = ("loss",)

    final_epsilon: Probability
    exploration_share: PositiveFloat  # of the run, over which epsilon falls from 1

    def _build_loss(self) -> Any:
        self._q = _QValues(self._actor, self.critic(in_features=self._view.size, out_features=1))
        self._exploration = {"epsilon": 1.0}
        outputs = ["action_value", "sample", "chosen_action_value"]
        module = TensorDictModule(self._q, ["inputs", "critic_inputs"], outputs)
        return self.loss(module, action_space="one_hot", double_dqn=True)

    def _networks(self) -> list[list[nn.Parameter]]:
        return [[*self._q.parameters()]]

    def _decide(self, inputs: Tensor, step: TensorDictBase) -> Tensor:
        best = self._actor.greedy(self._q.advantages(inputs))
        any_bin = (torch.rand(best.shape) * constant(self._actor.interface.bins)).long()
        epsilon = 1.0 if self._warming_up else self._exploration["epsilon"]
        return torch.where(torch.rand(best.shape) < epsilon, any_bin, best)

    def _update(self, batch: TensorDictBase, progress: float) -> dict[str, float]:
        fallen = min(1.0, progress / self.exploration_share)
        self._exploration["epsilon"] = epsilon = 1 - fallen * (1 - self.final_epsilon)
        return super()._update(batch, progress) | {"algo/epsilon": epsilon}

    def parts(self) -> dict[str, Any]:
        return super().parts() | {"exploration": self._exploration}

    def _for_loss(self, rows: TensorDictBase) -> TensorDictBase:
        return super()._for_loss(rows).set("sample", self._q.mark(rows["sample"]))

    def _objective(self, minibatch: TensorDictBase) -> dict[str, Tensor]:
        output = super()._objective(minibatch)
        return output | {"td_error": output["td_error"].sqrt()}  # this loss gives its square


class _QValues(nn.Module):
    """TorchRL sums the values that a one-hot action marks, so marking one bin a head gives Q."""

    def __init__(self, actor: NetworkActor, value: nn.Module) -> None:
        super().__init__()
        self.advantages, self.value = nn.Sequential(*actor.encoder, *actor.head), value
        self._greedy, self._heads = actor.greedy, actor.interface.action_size
        self._bins = max(actor.interface.bins or ())

    def forward(self, inputs: Tensor, critic_inputs: Tensor) -> tuple[Tensor, ...]:
        output = self.advantages(inputs)
        by_head = output.unflatten(-1, (self._heads, self._bins))
        advantages = (by_head - by_head.mean(dim=-1, keepdim=True)).flatten(-2)
        values = (self.value(critic_inputs) + advantages) / self._heads
        best = self.mark(self._greedy(output))
        return values, best, (values * best).sum(dim=-1, keepdim=True)

    def mark(self, bins: Tensor) -> Tensor:
        return (bins[..., None] == torch.arange(self._bins, device=bins.device)).flatten(-2)
