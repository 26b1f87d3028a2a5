"""Proximal policy optimisation (Schulman et al., 2017), with memory and a critic that may see the truth."""

from dataclasses import dataclass

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModule
from torch import Tensor, nn

from rlframe.config.schema import Probability
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.errors import UserError
from rlframe.policy.normaliser import Normaliser
from rlframe.training.optimisation import means

from .networks import Factory
from .on_policy import REPLAYED, OnPolicy

_DIAGNOSTICS = ("entropy", "kl_approx", "clip_fraction")


@dataclass(kw_only=True)
class PPO(OnPolicy):
    staggers = True  # or every batch would show one phase of the episode

    epochs: PositiveInt
    minibatches: PositiveInt
    lmbda: Probability
    clip: PositiveFloat
    entropy_weight: NonNegativeFloat
    error_weight: NonNegativeFloat
    buffer: Factory
    sequence_steps: PositiveInt | None = None  # None: a whole rollout

    def __post_init__(self) -> None:
        pieces, rest = divmod(self.rollout_steps, self.sequence_steps or self.rollout_steps)
        self._sequences = self.worlds * pieces
        if rest:
            raise UserError(
                f"algo.sequence_steps must divide algo.rollout_steps={self.rollout_steps}."
            )
        if self._sequences % self.minibatches:
            whole = f"algo.worlds={self.worlds}" + f" times {pieces} sequences" * (pieces > 1)
            raise UserError(f"algo.minibatches={self.minibatches} must divide {whole}.")

    def _prepare(self, env: TorchRLEnv, critic: TensorDictModule) -> None:
        error_size = env.observe()["reading_error"].shape[-1]
        self._error_normaliser = Normaliser(error_size)
        self._error_head = nn.Linear(self._actor.latent_size, error_size)
        self._saved.extend([self._error_normaliser, self._error_head])
        self._loss = self.loss(
            self._policy.as_policy(),
            critic,
            clip_epsilon=self.clip,
            entropy_coeff=self.entropy_weight,
        )
        self._loss.set_keys(action="sample", sample_log_prob="sample_log_prob")
        self._advantage = self.advantage(gamma=self.gamma, lmbda=self.lmbda, value_network=None)
        self._buffer = self.buffer(batch_size=self._sequences // self.minibatches)
        acting = [*self._policy.parameters(), *self._error_head.parameters()]
        self._descend_on(self._objective, [acting, [*self._value.parameters()]])

    def _learn(self, batch: TensorDictBase) -> dict[str, Tensor]:
        self._error_normaliser.update(batch["reading_error"])
        batch["error_target"] = self._error_normaliser(batch["reading_error"])
        self._buffer.empty()
        replayed = batch.select(*REPLAYED, *self._raw_keys, "sample_log_prob", "error_target")
        self._buffer.extend(replayed.reshape(self._sequences, -1))
        return means([self._descent(part) for _ in range(self.epochs) for part in self._buffer])

    def _objective(self, minibatch: TensorDictBase) -> dict[str, Tensor]:
        output = self._loss(minibatch)
        losses = {name: value for name, value in output.items() if name.startswith("loss_")}
        # Estimating how wrong the reading is teaches the memory what to keep.
        estimate = self._error_head(self._policy.latent)
        losses["loss_error"] = self.error_weight * nn.functional.mse_loss(
            estimate, minibatch["error_target"]
        )
        return losses | {name: output[name] for name in _DIAGNOSTICS}
