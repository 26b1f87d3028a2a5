"""One choice an episode: the engine carries out the whole pick in a single control step."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from rlframe.env.actions import NativeAction
from rlframe.env.draws import Draws
from rlframe.env.state import State
from rlframe.env.task import RobotTask

YAWS = 8  # evenly spaced over half a turn, from -90°
PICK_SECONDS = 1.2
_SUCCESS_HEIGHT = 0.05  # m


@dataclass(kw_only=True)
class GraspOrientation(RobotTask):
    """The engine measures object_yaw (rad), object_height (m above rest) and gripped."""

    hz = 1 / PICK_SECONDS
    action_size = 1
    native_action = NativeAction([0], [YAWS - 1], shape=[], discrete=True)
    sensors = {"object_yaw": 1}
    units = {"object_yaw": "rad"}
    located = "object_yaw"
    scene = "rlframe.tasks.grasp_orientation.scene:GraspScene"

    seconds: float = field(init=False, default=PICK_SECONDS)

    def begin(self, measured: State, draws: Draws) -> State:
        no = torch.zeros_like(measured.gripped)
        return State(measured, picked=no, success=no)

    def advance(self, previous: State, measured: State) -> State:
        lifted = measured.gripped & (measured.object_height >= _SUCCESS_HEIGHT)
        return State(measured, picked=torch.ones_like(lifted), success=lifted)

    def terminated(self, state: State) -> Tensor:
        return state.picked

    def place_of(self, value: Tensor, state: State) -> Tensor:
        """A point in line with the block, beyond its end."""
        return 0.09 * torch.cat([value.cos(), value.sin(), torch.zeros_like(value)], dim=1)

    def truth(self, state: State) -> Tensor:
        return torch.cat([(2 * state.object_yaw).sin(), (2 * state.object_yaw).cos()], dim=1)
