"""What an algorithm tells the one training loop."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field, PositiveInt
from tensordict import TensorDictBase

from rlframe.config.schema import Feature
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.env.worlds import Rules
from rlframe.policy.actor import Actor, Interface


@dataclass(kw_only=True)
class Algorithm(ABC):
    """The loop calls `build_actor`, `attach`, then `update` for each of its `batches`."""

    name: str
    worlds: Annotated[int, Field(ge=1, le=65_536)] = 1
    repeat: PositiveInt = 1  # control steps for which a decision is held
    actor: Actor = field(init=False)

    def interface(self, rules: Rules) -> Interface:
        readings = {name: rules.task.sensors[name] for name in rules.readings}
        return Interface(readings, rules.task.action_size, rules.task.hz, self.repeat)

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
