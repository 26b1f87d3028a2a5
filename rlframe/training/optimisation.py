"""Gradient steps: quick, and refused if they would ruin the weights."""

from collections.abc import Callable, Mapping, Sequence

import torch
from tensordict import TensorDict, TensorDictBase
from torch import Tensor, nn

from rlframe.errors import UserError
from rlframe.training.tracing import Traced

Objective = Callable[[TensorDictBase], Mapping[str, Tensor]]


class Descent:
    """Minimises the sum of an objective's `loss...` entries; its other entries are passed on.

    The objective is traced, so whatever changes from step to step must be a tensor.
    """

    def __init__(
        self,
        objective: Objective,
        optimiser: torch.optim.Optimizer,
        networks: Sequence[Sequence[nn.Parameter]],
        max_grad_norm: float,
    ) -> None:
        self._objective, self._optimiser = objective, optimiser
        self._networks, self._max_grad_norm = networks, max_grad_norm
        self._parameters = [parameter for network in networks for parameter in network]
        self._traced = Traced(self._differentiate)

    def set_learning_rate(self, rate: float) -> None:
        for group in self._optimiser.param_groups:
            group["lr"] = rate

    def __call__(self, batch: TensorDictBase) -> dict[str, Tensor]:
        """One step. Each network's gradient is clipped on its own."""
        self._keys, tensors = zip(*batch.items(True, True), strict=True)
        self._shape = batch.batch_size
        total, *results = self._traced(*tensors)
        outputs = dict(zip(self._names, results, strict=False))
        if not total.isfinite():
            losses = {name: loss for name, loss in outputs.items() if name.startswith("loss")}
            causes = [f"{name} is {loss}" for name, loss in losses.items() if not loss.isfinite()]
            raise Diverged(", ".join(causes) or "the total loss overflowed")
        for parameter, gradient in zip(self._parameters, results[len(outputs) :], strict=True):
            parameter.grad = gradient
        for network in self._networks:
            if not nn.utils.clip_grad_norm_(network, self._max_grad_norm, foreach=True).isfinite():
                raise Diverged("the gradient is not finite")
        self._optimiser.step()
        return outputs

    def _differentiate(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        batch = TensorDict(dict(zip(self._keys, tensors, strict=True)), self._shape)
        outputs = self._objective(batch)
        self._names = list(outputs)
        total = torch.stack([outputs[name] for name in outputs if name.startswith("loss")]).sum()
        gradients = torch.autograd.grad(total, self._parameters, materialize_grads=True)
        values = [value.detach() for value in (total, *outputs.values())]
        return *values, *(gradient.contiguous() for gradient in gradients)


def means(steps: Sequence[Mapping[str, Tensor]]) -> dict[str, Tensor]:
    return {name: torch.stack([step[name] for step in steps]).mean() for name in steps[0]}


class Diverged(UserError):
    """Training met a number that is not finite."""
