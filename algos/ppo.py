"""Proximal policy optimisation (Schulman et al., 2017), with memory and a critic that may see the truth."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from tensordict import TensorDictBase
from tensordict.nn import (
    ProbabilisticTensorDictModule,
    ProbabilisticTensorDictSequential,
    TensorDictModule,
)
from torch import Tensor, nn
from torchrl.modules import IndependentNormal

from rlframe.config.schema import Feature, Probability
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.env.worlds import Rules
from rlframe.errors import UserError
from rlframe.policy.features import Normaliser
from rlframe.policy.network import NetworkActor
from rlframe.training.algorithm import Algorithm
from rlframe.training.optimisation import descend

from .networks import CriticView, Explorer, Factory, Gaussian, network_actor

_REPLAYED = ("inputs", "hidden", "is_init", "sample", "sample_log_prob")
_TARGETS = ("critic_inputs", "advantage", "value_target", "error_target")
_DIAGNOSTICS = ("entropy", "kl_approx", "clip_fraction")


@dataclass(kw_only=True)
class PPO(Algorithm):
    rollout_steps: PositiveInt
    epochs: PositiveInt
    minibatches: PositiveInt
    learning_rate: PositiveFloat
    final_learning_rate: NonNegativeFloat
    gamma: Probability
    lmbda: Probability
    clip: PositiveFloat
    entropy_weight: NonNegativeFloat
    error_weight: NonNegativeFloat
    reward_scale: PositiveFloat
    initial_std: PositiveFloat
    action_exponent: PositiveFloat
    max_grad_norm: PositiveFloat
    critic_sees_truth: bool
    encoder: Factory
    core: Factory | None
    head: Factory
    critic: Factory
    collector: Callable[..., Any]
    advantage: Callable[..., Any]
    buffer: Callable[..., Any]
    loss: Callable[..., Any]
    optimiser: Callable[..., torch.optim.Optimizer]

    def __post_init__(self) -> None:
        if self.worlds % self.minibatches:
            raise UserError(
                f"algo.minibatches={self.minibatches} must divide algo.worlds={self.worlds}."
            )

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> NetworkActor:
        self._actor = network_actor(
            self.interface(rules),
            features,
            self.encoder,
            self.core,
            self.head,
            self.action_exponent,
        )
        return self._actor

    def attach(self, env: TorchRLEnv) -> None:
        self._env, example = env, env.observe()
        self._gaussian = Gaussian(self._actor, self.initial_std)
        self._view = CriticView(self._actor, example, self.critic_sees_truth)
        self._value = self.critic(in_features=self._view.size, out_features=1)
        error_size = example["reading_error"].shape[-1]
        self._error_normaliser = Normaliser(error_size)
        self._error_head = nn.Linear(self._actor.latent_size, error_size)

        sampler = ProbabilisticTensorDictModule(
            ["loc", "scale"],
            ["sample"],
            distribution_class=IndependentNormal,
            distribution_kwargs={"validate_args": False},
            return_log_prob=True,
        )
        self._policy = ProbabilisticTensorDictSequential(self._gaussian, sampler)
        critic = TensorDictModule(self._value, ["critic_inputs"], ["state_value"])
        self._loss = self.loss(
            self._policy, critic, clip_epsilon=self.clip, entropy_coeff=self.entropy_weight
        )
        self._loss.set_keys(action="sample", sample_log_prob="sample_log_prob")
        self._advantage = self.advantage(gamma=self.gamma, lmbda=self.lmbda, value_network=None)
        self._buffer = self.buffer(batch_size=self.worlds // self.minibatches)
        self._networks = [
            [*self._gaussian.parameters(), *self._error_head.parameters()],
            [*self._value.parameters()],
        ]
        self._optimiser = self.optimiser(
            [{"params": group} for group in self._networks], lr=self.learning_rate
        )
        frames = env.batch_size.numel() * self.rollout_steps
        self._collector = self.collector(env, Explorer(self._gaussian), frames_per_batch=frames)

    def batches(self) -> Iterator[TensorDictBase]:
        self._collector._carrier.update(self._env.observe())  # a checkpoint may have moved the env
        yield from self._collector

    def update(self, batch: TensorDictBase, progress: float) -> dict[str, float]:
        learning_rate = (1 - progress) * self.learning_rate + progress * self.final_learning_rate
        for group in self._optimiser.param_groups:
            group["lr"] = learning_rate
        self._add_targets(batch)
        self._buffer.empty()
        self._buffer.extend(batch.select(*_REPLAYED, *_TARGETS))  # an item is one world's sequence
        steps = [self._descend(minibatch) for _ in range(self.epochs) for minibatch in self._buffer]
        self._actor.normaliser.update(batch["features"])
        target = batch["value_target"]
        means = {name: torch.stack([step[name] for step in steps]).mean() for name in steps[0]}
        metrics = means | {
            "explained_variance": 1 - (target - batch["state_value"]).var() / target.var(),
            "action_std": self._gaussian.log_std.detach().exp().mean(),
            "saturated_actions": (batch["action"].abs() >= 1).float().mean(),
            "learning_rate": learning_rate,
        }
        return {f"algo/{name}": float(value) for name, value in metrics.items()}

    def parts(self) -> dict[str, Any]:
        networks: list[Any] = [
            self._gaussian,
            self._view,
            self._value,
            self._error_normaliser,
            self._error_head,
        ]
        return {"networks": nn.ModuleList(networks), "optimiser": self._optimiser}

    @torch.no_grad()
    def _add_targets(self, batch: TensorDictBase) -> None:
        now, after = self._view.raw(batch), self._view.raw(batch["next"])
        self._view.normaliser.update(now)
        batch["critic_inputs"] = self._view.normaliser(now)
        batch["state_value"] = self._value(batch["critic_inputs"])
        # "next" is an episode's own last observation, so GAE bootstraps from it at the time limit.
        batch["next", "state_value"] = self._value(self._view.normaliser(after))
        batch["next", "reward"] = batch["next", "reward"] * self.reward_scale
        self._advantage(batch)
        self._error_normaliser.update(batch["reading_error"])
        batch["error_target"] = self._error_normaliser(batch["reading_error"])

    def _descend(self, minibatch: TensorDictBase) -> dict[str, Tensor]:
        output = self._loss(minibatch)
        losses = {name: value for name, value in output.items() if name.startswith("loss_")}
        # Estimating how wrong the reading is teaches the memory what to keep.
        estimate = self._error_head(self._gaussian.latent)
        losses["loss_error"] = self.error_weight * nn.functional.mse_loss(
            estimate, minibatch["error_target"]
        )
        descend(losses, self._optimiser, self._networks, self.max_grad_norm)
        reported = losses | {name: output[name] for name in _DIAGNOSTICS}
        return {name: value.detach() for name, value in reported.items()}
