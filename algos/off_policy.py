"""What SAC and DQN share: history in place of memory, a replay buffer, and target networks."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModuleBase
from torch import Tensor, nn
from torchrl.objectives.value import TD0Estimator

from rlframe.config.schema import Feature, Probability
from rlframe.env.rules import Rules
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.errors import UserError
from rlframe.policy.network import NetworkActor
from rlframe.policy.normaliser import Normaliser
from rlframe.training.optimisation import means

from .hindsight import check_hindsight
from .networks import CriticView, DeepAlgorithm, Factory
from .replay import Replay

_MOST_SAMPLED = 16_384  # rows at once
_TYPICAL_VALUE = 5.0  # of earning the typical reward for ever, once rewards are scaled


@dataclass(kw_only=True)
class OffPolicy(DeepAlgorithm):
    """The buffer holds raw readings. Features are derived from each sample, after any relabelling."""

    reported: ClassVar[tuple[str, ...]]  # of its loss's outputs

    updates: PositiveInt
    batch_size: Annotated[int, Field(ge=1, le=_MOST_SAMPLED)]
    buffer_size: PositiveInt
    warmup: NonNegativeInt
    history: Annotated[int, Field(ge=0, le=100)]
    n_step: Annotated[int, Field(ge=1, le=100)]
    tau: Annotated[Probability, Field(gt=0, le=0.5)]
    prioritised: bool
    hindsight: bool
    buffer: Factory
    storage: Factory
    priorities: Factory
    target_updater: Factory

    @property
    def needs_state(self) -> bool:
        return self.hindsight or self.n_step > 1

    def check(self, rules: Rules) -> None:
        super().check(rules)
        together = self.worlds * (
            self.rollout_steps + (rules.task.horizon if self.needs_state else 0)
        )
        if self.buffer_size < (least := max(self.warmup, together)):
            raise UserError(
                f"algo.buffer_size={self.buffer_size} cannot hold the warm-up or one batch of "
                f"episodes. It must be at least {least}."
            )

    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> NetworkActor:
        if self.hindsight and rules.camera:
            raise UserError(f"algo={self.name} rewrites goals, which it cannot do in a picture.")
        if self.hindsight:
            check_hindsight(self.name, rules, features, self.n_step, self.repeat)
        return self._build_network(rules, {**features, **self._history(rules, features)})

    def attach(self, env: TorchRLEnv) -> None:
        self._view = CriticView(self._actor, env.observe(), self.critic_sees_truth, features=True)
        self._rewards = Normaliser(1)
        self._loss = self._build_loss()
        self._loss.set_keys(action="sample")
        self._loss.make_value_estimator(BoundedTarget(gamma=self.gamma, value_network=None))
        self._targets = self.target_updater(self._loss, tau=self.tau)
        self._descend_on(self._objective, self._networks())
        storage = self.storage(self.buffer_size)
        sampler = partial(self.priorities, self.buffer_size) if self.prioritised else None
        self._replay = Replay(
            env.worlds, self.buffer, storage, sampler, self.hindsight, self.n_step, self.gamma
        )
        explorer = Explorer(self._actor, self._decide)
        with torch.no_grad():
            example = explorer(env.observe())
        example.update({"next": env.observe(reward=example["done"].float())})
        self._replay.refuse_if_too_large(self._sight.digest(example) if self._sight else example)
        self._collect(env, explorer)

    @abstractmethod
    def _build_loss(self) -> Any:
        """A TorchRL loss over `inputs`, `critic_inputs` and the decision, `sample`."""

    @abstractmethod
    def _networks(self) -> list[list[nn.Parameter]]: ...

    @abstractmethod
    def _decide(self, inputs: Tensor, step: TensorDictBase) -> Tensor:
        """An exploring decision for each world."""

    @property
    def _warming_up(self) -> bool:
        return len(self._replay.buffer) < max(self.warmup, 1)

    def _update(self, batch: TensorDictBase, progress: float) -> dict[str, float]:
        learning_rate = self._anneal(progress)
        self._replay.add(batch)
        metrics: dict[str, Any] = dict.fromkeys((*self.reported, "td_error"), math.nan)
        if not self._warming_up:
            most = _MOST_SAMPLED // self.batch_size
            counts = [min(most, self.updates - done) for done in range(0, self.updates, most)]
            metrics |= means([step for count in counts for step in self._learn(count)])
        metrics |= {"learning_rate": learning_rate, "buffer_rows": len(self._replay.buffer)}
        return {f"algo/{name}": float(value) for name, value in metrics.items()}

    def parts(self) -> dict[str, Any]:
        networks = nn.ModuleList([self._actor, self._view, self._rewards, self._loss])
        return super().parts() | {"networks": networks, **self._replay.parts()}

    def _learn(self, updates: int) -> list[dict[str, Tensor]]:
        """Sampling and deriving features once for many updates saves most of their cost."""
        rows = self._replay.sample(updates, self.batch_size)
        steps = []
        for minibatch in self._for_loss(rows).unbind(0):
            steps.append(self._descent(minibatch))
            self._targets.step()
        if self.prioritised:
            errors = torch.stack([step["td_error"] for step in steps])
            self._replay.buffer.update_priority(rows["index"].flatten(), errors.flatten())
        return steps

    @torch.no_grad()
    def _for_loss(self, rows: TensorDictBase) -> TensorDictBase:
        endings = [("next", "done"), ("next", "terminated")]
        batch = rows.select(
            "sample",
            "steps_to_next_obs",
            "priority_weight",
            *endings,
            *self._raw_keys,
            strict=False,
        )
        batch["next", "reward"] = self._scaled(rows["next", "reward"])
        self._loss.value_estimator.widen(batch)
        normalisers = {"inputs": self._actor.normaliser, "critic_inputs": self._view.normaliser}
        both = zip(
            normalisers.items(), self._view.raw(rows), self._view.raw(rows["next"]), strict=True
        )
        for (key, normaliser), now, after in both:
            normaliser.update(now[0])
            batch[key], batch["next", key] = normaliser(now), normaliser(after)
        return batch

    def _scaled(self, rewards: Tensor) -> Tensor:
        """The optimiser's steps have a fixed size, so values in the hundreds would never be reached."""
        if self.reward_scale:
            return self.reward_scale * rewards
        self._rewards.update(rewards)
        typical = (self._rewards.variance + self._rewards.mean.square()).sqrt().clamp(min=1e-8)
        return rewards / typical * _TYPICAL_VALUE * max(1 - self.gamma, 1e-3)

    def _objective(self, minibatch: TensorDictBase) -> dict[str, Tensor]:
        output = self._loss(minibatch)
        return {name: output[name] for name in self.reported} | {"td_error": minibatch["td_error"]}

    def _history(self, rules: Rules, features: Mapping[str, Feature]) -> dict[str, Feature]:
        """The last few actions, and how the readings have changed. Hindsight rewrites the goal."""
        if not self.history:
            return {}
        goal = rules.task.goal[0] if rules.task.goal and self.hindsight else None
        spans = {name: self.history for name in rules.readings if name != goal}
        spans["action"] = self.history - 1
        history = [Feature(of="action")]
        history += [Feature(of=name, since="previous", steps=n) for name, n in spans.items() if n]
        return {
            f"history/{index}": feature
            for index, feature in enumerate(history)
            if feature not in features.values()
        }


class BoundedTarget(TD0Estimator):
    """No state is worth more than the best reward for ever, or less than the worst.

    Without the bound, values that nothing anchors, as with sparse rewards, feed on themselves.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register_buffer("reward_range", torch.zeros(2))  # an ending pays 0 for ever

    def widen(self, batch: TensorDictBase) -> None:
        seen = torch.cat([self.reward_range, batch["next", "reward"].flatten()])
        self.reward_range.copy_(torch.stack(seen.aminmax()))

    def value_estimate(self, tensordict: TensorDictBase, **given: Any) -> Any:
        lowest, highest = self.reward_range / (1 - self.gamma).clamp(min=1e-6)
        return super().value_estimate(tensordict, **given).clamp(lowest, highest)


class Explorer(TensorDictModuleBase):
    in_keys = ("readings", "memory")
    out_keys = ("sample", "action", ("next", "memory"))

    def __init__(
        self, actor: NetworkActor, decide: Callable[[Tensor, TensorDictBase], Tensor]
    ) -> None:
        super().__init__()
        self.actor, self._decide = actor, decide

    def forward(self, step: TensorDictBase) -> TensorDictBase:
        features, feature_memory, hidden = self.actor.perceive(step["readings"], step["memory"])
        sample = self._decide(self.actor.normaliser(features), step)
        action = self.actor.command(sample)
        memory = self.actor.remember(feature_memory, hidden, action)
        return step.update(dict(zip(self.out_keys, (sample, action, memory), strict=True)))
