"""The shape of a config. Imports no torch, so that mistakes are reported at once.

A `Node` names a class or function in `_target_`, and that target's signature is its schema.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Final, Literal, TypeVar

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    with_config,
)

T = TypeVar("T")
STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
IMAGE: Final = "image"  # the camera's reading
LARGEST_SIZE = 2.0  # scenes compile their bounding volumes for this multiple of an object


def _check_axes(axes: str | list[int]) -> str | list[int]:
    named_well = set(axes) <= set("xyz") if isinstance(axes, str) else min(axes, default=0) >= 0
    if not (axes and named_well and len(set(axes)) == len(axes)):
        raise ValueError("axes are distinct letters of xyz, or a list of distinct indices")
    return axes


def _check_order(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("a range is [low, high]")
    return ends


def _check_size(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[1] > LARGEST_SIZE:
        raise ValueError(f"size is at most {LARGEST_SIZE}")
    return ends


Node = dict[str, Any]
Probability = Annotated[float, Field(ge=0, le=1)]
Axes = Annotated[str | list[int], AfterValidator(_check_axes)]
Chain = list[tuple[float, float, float]]  # see rlframe.kinematics
Factors = Annotated[tuple[PositiveFloat, PositiveFloat], AfterValidator(_check_order)]
Lag = Annotated[int, Field(ge=0, le=1000)]
Episodes = Annotated[int, Field(ge=1, le=1_000_000)]


def axis_indices(axes: Axes | None, size: int) -> list[int]:
    if axes is None:
        return list(range(size))
    return ["xyz".index(axis) for axis in axes] if isinstance(axes, str) else axes


@with_config(STRICT)
@dataclass(frozen=True)
class Feature:
    """Something that the policy derives from its readings. The steps apply in this order."""

    of: str  # a reading, an earlier feature, or "action" for the previous action
    chain: Chain | None = None  # its end, if `of` holds its angles
    minus: str | None = None  # another reading or earlier feature
    through: str | None = None  # a feature with a chain: how far each joint moves its end that way
    since: Literal["start", "previous"] | None = None  # its change since the reset or last decision
    steps: Annotated[int, Field(ge=1, le=100)] = 1  # since=previous: since each of that many
    direction: PositiveFloat | None = None  # value / (its length + direction)
    squash: PositiveFloat | None = None  # tanh(value / squash): fine detail near zero


Width = Annotated[int, Field(ge=1, le=1024)]


@with_config(STRICT)
@dataclass(frozen=True)
class Vision:
    """The network that turns a picture and the other readings into a few numbers, and its training."""

    convolutions: Annotated[list[tuple[Width, Width, Width]], Field(min_length=1)]
    colour_gain: PositiveFloat  # of differences between the channels, over brightness
    hidden: Width
    outputs: Width | None  # null: as many as the located reading has, which it can then estimate
    locate: bool  # an auxiliary loss makes the outputs the true value of the located reading
    end_to_end: bool  # the algorithm's own loss reaches it too
    learning_rate: PositiveFloat  # this and the rest are of the auxiliary loss
    epochs: PositiveInt
    batch_size: PositiveInt
    recolouring: Probability


@with_config(STRICT)
@dataclass(frozen=True)
class Camera:
    name: str
    size: Annotated[int, Field(ge=16, le=512)]  # pixels a side
    every: PositiveInt  # control steps from one picture to the next
    shuffled: bool  # each world gets another's picture, to measure what the camera contributes
    vision: Vision


@with_config(STRICT)
@dataclass
class Observation:
    readings: Annotated[list[str], Field(min_length=1)] | None  # null: all that the task has
    # A feature is left out if it is null, or needs a reading that is not listed.
    features: dict[str, Feature | None] = field(default_factory=dict)
    camera: Camera | None = None  # for the reading "image"


@with_config(STRICT)
@dataclass
class Action:
    bins: Annotated[int, Field(ge=2, le=1000)] | None = None  # makes each entry discrete


@with_config(STRICT)
@dataclass(frozen=True)
class Workspace:
    """Bounds on a reading whose entries the action's first entries move, or on the end of its chain."""

    reading: str
    step: PositiveFloat  # how far an action of 1 moves an entry in one control step
    low: list[float]
    high: list[float]
    chain: Chain | None = None


@with_config(STRICT)
@dataclass(frozen=True)
class ForceStop:
    reading: str
    limit: PositiveFloat  # on the magnitude over `axes`
    axes: Axes | None = None
    seconds: Annotated[float, Field(ge=0, le=1)] = 0.0  # over which fast samples are averaged


@with_config(STRICT)
@dataclass(frozen=True)
class Safety:
    """What stands between the policy and the controller. The steps apply in this order."""

    action_limit: Annotated[float, Field(gt=0, le=1)] | None = None  # of the full range
    smoothing_seconds: PositiveFloat | None = None  # the time constant of a low-pass filter
    workspace: Workspace | None = None
    force_stop: ForceStop | None = None

    @property
    def watched(self) -> list[str]:
        """The readings that it needs."""
        return [part.reading for part in (self.workspace, self.force_stop) if part]


@with_config(STRICT)
@dataclass
class Randomize:
    """Each is drawn for an episode, uniformly in [low, high]. All but latency multiply the model's."""

    mass: Factors | None = None
    friction: Factors | None = None
    size: Annotated[Factors, AfterValidator(_check_size)] | None = None
    gain: Factors | None = None  # of the servos
    latency: Annotated[tuple[Lag, Lag], AfterValidator(_check_order)] | None = None  # control steps


@with_config(STRICT)
@dataclass
class Ramp:
    """Moves a value from `start` to what the config sets it to."""

    key: str  # under task, noise or reward; * matches any term
    start: float
    span: PositiveFloat  # the share of the run that the move takes if it never pauses
    signal: Literal["steps", "success"] = "steps"
    threshold: Probability = 0.5  # with signal=success, it pauses while training success is lower


@with_config(STRICT)
@dataclass
class Training:
    """Values that differ while training. Evaluation never sees them."""

    task: Node = field(default_factory=dict)
    noise: dict[str, Node | None] = field(default_factory=dict)
    reward: dict[str, Node | None] = field(default_factory=dict)
    randomize: Node = field(default_factory=dict)
    default_randomize: Node = field(default_factory=dict)  # where neither `randomize` gives a range


@with_config(STRICT)
@dataclass
class Evaluation:
    episodes: Episodes  # on the referee
    training_engine_episodes: Episodes
    validation_episodes: Episodes
    validate_every: PositiveInt  # steps
    objective: Literal["success", "return"]  # on validation episodes, for a hyperparameter search
    referee: Node | None = None  # an engine; without one, the training engine gives the figure
    videos: bool = False  # of a success and a failure, where the task and the machine can draw
    epilogue: str | None = None  # import path of a function from a finished RunFolder to a text


@with_config(STRICT)
@dataclass
class Checkpoints:
    every_seconds: PositiveFloat
    keep: PositiveInt


@with_config(STRICT)
@dataclass
class Config:
    seed: NonNegativeInt
    steps: NonNegativeInt
    task: Node
    algo: Node
    engine: Node
    logger: Node
    observation: Observation
    noise: dict[str, Node | None]
    reward: dict[str, Node | None]
    curriculum: dict[str, Ramp | None]
    training: Training
    evaluation: Evaluation
    checkpoints: Checkpoints
    action: Action = field(default_factory=Action)
    safety: Safety = field(default_factory=Safety)
    randomize: Randomize = field(default_factory=Randomize)


def enabled(terms: dict[str, T | None]) -> dict[str, T]:
    """A term is switched off by setting it to null."""
    return {name: term for name, term in terms.items() if term is not None}
