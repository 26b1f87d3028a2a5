"""Small Gymnasium environments, named as `task.id=toy_envs:Name-v0`."""

import gymnasium
import numpy as np
from gymnasium import spaces

CHOICES = {
    "discrete": spaces.Discrete(2, start=3),
    "continuous": spaces.Box(2.0, 5.0, (1,)),
}


class Fork(gymnasium.Env):
    """One decision. Low pays 1 and ends for good. High pays 0.6 and ends too: in room 0 only because
    time is up, so that there it is worth more, and in room 1 for good.
    """

    def __init__(self, actions="discrete", goal=False):
        self.action_space, self.goal = CHOICES[actions], goal
        parts = {"room": spaces.Discrete(2)}
        if goal:
            parts |= dict.fromkeys(("achieved_goal", "desired_goal"), spaces.Box(0.0, 1.0, (2,)))
        self.observation_space = spaces.Dict(parts)
        self.P = [[[(1.0, room, *self.outcome(room, high))] for high in (0, 1)] for room in (0, 1)]

    def outcome(self, room, high):
        return 0.6 if high else 1.0, bool(room or not high)

    def compute_reward(self, achieved, desired, info):
        return self.outcome(*achieved)[0]

    def compute_terminated(self, achieved, desired, info):
        return self.outcome(*achieved)[1]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.room = int(self.np_random.integers(2))
        return self.observe(high=0), {}

    def step(self, action):
        assert self.action_space.contains(action), action
        high = bool(action > 3.5)
        reward, terminated = self.outcome(self.room, high)
        return self.observe(high), reward, terminated, not terminated, {}

    def observe(self, high):
        goals = {"achieved_goal": np.float32([self.room, high]), "desired_goal": np.zeros(2, "f")}
        return {"room": self.room, **(goals if self.goal else {})}


class Walk(gymnasium.Env):
    """It advances 1 a step whatever is done, so an achieved goal is (episode's tag, step).

    Standing on the goal pays 1 and ends the episode. A pit, at a random step, ends it too.
    """

    action_space = spaces.Box(-1.0, 1.0, (1,))
    observation_space = spaces.Dict(
        dict.fromkeys(("achieved_goal", "desired_goal"), spaces.Box(-np.inf, np.inf, (2,)))
    )

    def compute_reward(self, achieved, desired, info):
        return float(np.array_equal(achieved, desired))

    def compute_terminated(self, achieved, desired, info):
        return np.array_equal(achieved, desired)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = np.float32([self.np_random.integers(2**14), 0])
        self.goal = self.place + np.float32([0, self.np_random.integers(2, 20)])
        self.pit = self.np_random.integers(2, 20)
        return {"achieved_goal": self.place, "desired_goal": self.goal}, {}

    def step(self, action):
        self.place = self.place + np.float32([0, 1])
        arrived = self.compute_terminated(self.place, self.goal, {})
        observation = {"achieved_goal": self.place, "desired_goal": self.goal}
        ended = arrived or self.place[1] == self.pit
        return observation, float(arrived), ended, False, {"is_success": arrived}


class Spaces(gymnasium.Env):
    """Pays the sum of its action, and checks it."""

    def __init__(self, actions="ragged", observations="mixed"):
        self.action_space = {
            "ragged": spaces.MultiDiscrete([2, 4], start=[-1, 5]),
            "switches": spaces.MultiBinary(3),
            "matrix": spaces.Box(np.float32([[0, -7], [1, 2]]), np.float32([[1, -3], [9, 4]])),
            "unbounded": spaces.Box(-np.inf, np.inf, (1,)),
        }[actions]
        self.observation_space = {
            "mixed": spaces.Dict(
                grid=spaces.Box(0, 1, (2, 2)), cards=spaces.Tuple([spaces.Discrete(3, start=1)] * 2)
            ),
            "picture": spaces.Box(0, 255, (96, 96, 3), np.uint8),
            "text": spaces.Text(5),
        }[observations]

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        assert self.action_space.contains(action), action
        return self.observation_space.sample(), float(action.sum()), True, False, {}


gymnasium.register("Fork-v0", Fork, max_episode_steps=2)
gymnasium.register("Walk-v0", Walk, max_episode_steps=10)
gymnasium.register("Spaces-v0", Spaces, max_episode_steps=2)
