"""Push a puck, whose position is read wrongly, onto a goal."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import pad

from rlframe.env.conditions import Conditions
from rlframe.env.draws import Draws
from rlframe.env.state import State
from rlframe.env.task import RobotTask
from rlframe.sim.scene import Physics, Scene, Start


@dataclass(kw_only=True)
class Push(RobotTask):
    hz = 10.0
    action_size = 2
    sensors = {"puck_pos": 2, "pusher_pos": 2, "goal_pos": 2}
    units = dict.fromkeys(sensors, "m")
    located = "puck_pos"
    scene = f"{__name__}:PushScene"

    speed: float  # m/s, for an action of 1
    tolerance: float  # m

    def begin(self, measured: State, draws: Draws) -> State:
        return self.advance(measured, measured)

    def advance(self, previous: State, measured: State) -> State:
        distance = (measured.goal_pos - measured.puck_pos).norm(dim=1)
        return State(measured, distance=distance, success=distance < self.tolerance)

    def truth(self, state: State) -> Tensor:
        to_goal, to_puck = state.goal_pos - state.puck_pos, state.puck_pos - state.pusher_pos
        return torch.cat([to_goal, to_puck, state.distance[:, None]], dim=1)


class PushScene(Scene):
    mjcf = Path(__file__).with_name("push.xml")
    loads = ("puck",)

    def start(self, conditions: Conditions) -> Start:
        puck, goal = (0.1 * conditions.draws[name].uniform(2) for name in ("puck", "goal"))
        angle = torch.pi * conditions.draws["pusher"].uniform(1)
        qpos = torch.zeros(len(puck), self.model.nq)
        qpos[:, self.qpos("puck_x", "puck_y")] = puck
        qpos[:, self.qpos("pusher_x", "pusher_y")] = puck + 0.1 * torch.cat(
            [angle.cos(), angle.sin()], 1
        )
        return Start(qpos, model={("body_pos", self.model.body("goal").id): pad(goal, (0, 1))})

    def control(self, action: Tensor, qpos: Tensor) -> Tensor:
        return self.task.speed * action

    def measure(self, physics: Physics) -> State:
        return State(
            puck_pos=physics.qpos[:, self.qpos("puck_x", "puck_y")],
            pusher_pos=physics.qpos[:, self.qpos("pusher_x", "pusher_y")],
            goal_pos=physics.model["body_pos", self.model.body("goal").id][:, :2],
        )


def near_goal(state: State, scale: float) -> Tensor:
    """1 on the goal, fading over about `scale` metres."""
    return 1 - torch.tanh(state.distance / scale)


def behind_puck(state: State) -> Tensor:
    """1 where a push would send the puck toward the goal."""
    heading = (state.goal_pos - state.puck_pos) / (state.distance[:, None] + 0.01)
    return 1 - torch.tanh(10 * (state.puck_pos - 0.05 * heading - state.pusher_pos).norm(dim=1))
