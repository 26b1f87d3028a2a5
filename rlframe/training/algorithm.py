"""What an algorithm tells the one training loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, PositiveInt
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModuleBase

from rlframe.config.fit import check_actions
from rlframe.config.schema import Feature
from rlframe.env.rules import Rules
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.policy.actor import Actor, Interface, interface_for


@dataclass(kw_only=True)
class Algorithm(ABC):
    """The loop calls `check`, `build_actor`, `attach`, then `update` for each of its `batches`."""

    actions: ClassVar[Literal["continuous", "discrete", "any"]] = "any"
    staggers: ClassVar[bool] = False  # whether the worlds should start out of step

    name: str
    worlds: Annotated[int, Field(ge=1, le=65_536)] = 1
    repeat: PositiveInt = 1  # control steps for which a decision is held
    actor: Actor = field(init=False)

    def interface(self, rules: Rules) -> Interface:
        return interface_for(rules, rules.readings, self.repeat, rules.camera)

    @property
    def needs_state(self) -> bool:
        """Whether its batches must hold the whole true state."""
        return False

    def check(self, rules: Rules) -> None:
        """Raises UserError for a task that it cannot serve."""
        check_actions(self.name, self.actions, rules.task, rules.bins)

    @abstractmethod
    def build_actor(self, rules: Rules, features: Mapping[str, Feature]) -> Actor:
        """The controller that will be trained, evaluated and saved. No simulator exists yet."""

    def attach(self, env: TorchRLEnv) -> None:  # noqa: B027
        """Builds whatever else learning needs."""

    def batches(self) -> Iterator[TensorDictBase]:
        """Experience, from wherever the env stands. An algorithm that does not learn yields none."""
        return iter(())

    def update(self, batch: TensorDictBase, progress: float) -> dict[str, float]:
        """Learns from one batch and returns metrics. `progress` is the share of the run done."""
        raise NotImplementedError

    def parts(self) -> dict[str, Any]:
        """Everything that a checkpoint must hold, each with `state_dict` and `load_state_dict`."""
        return {"actor": self.actor}


@dataclass(kw_only=True)
class Learner(Algorithm):
    """An algorithm whose batches come from a TorchRL collector, as (worlds, rollout_steps)."""

    rollout_steps: PositiveInt
    collector: Callable[..., Any]

    def _collect(self, env: TorchRLEnv, explorer: TensorDictModuleBase) -> None:
        """For `attach` to call, with the policy that explores."""
        frames = env.batch_size.numel() * self.rollout_steps
        # It would otherwise open a CUDA stream of its own, for which Warp's does not wait.
        self._collector = self.collector(env, explorer, frames_per_batch=frames, no_cuda_sync=True)
        self._env = env

    def batches(self) -> Iterator[TensorDictBase]:
        self._collector._carrier.update(self._env.observe())  # a checkpoint may have moved the env
        yield from self._collector
