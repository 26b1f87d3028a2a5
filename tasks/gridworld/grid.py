"""The grid as a Gymnasium environment. Its observation is `cell`: the row and the column."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

import gymnasium
from gymnasium import spaces

from rlframe.errors import UserError

Cell = tuple[int, int]
_MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down, left


class Grid(gymnasium.Env[Any, Any]):
    def __init__(
        self,
        size: int,
        walls: Sequence[Sequence[int]],
        slip: float,
        step_reward: float,
        goal_reward: float,
    ) -> None:
        self.observation_space = spaces.Dict(cell=spaces.MultiDiscrete([size, size]))
        self.action_space = spaces.Discrete(len(_MOVES))
        self._size, self._walls, self._slip = size, set(map(tuple, walls)), slip
        self._start, self._goal = (0, 0), (size - 1, size - 1)
        self._step_reward, self._goal_reward = step_reward, goal_reward
        for wall in self._walls:
            if wall in (self._start, self._goal) or not self._inside(wall):
                raise UserError(
                    f"task.walls holds {list(wall)}, which is the start, the goal or off the grid."
                )

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._cell = self._start
        return {"cell": self._cell}, {"is_success": False}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._slip and self.np_random.random() < self._slip:
            action += self.np_random.choice((-1, 1))
        self._cell, reward, arrived = self._move(self._cell, action)
        return {"cell": self._cell}, reward, arrived, False, {"is_success": arrived}

    @cached_property
    def P(self) -> list[list[list[tuple[float, int, float, bool]]]]:
        """`P[state][action]` lists (probability, next state, reward, terminated), as in toy text."""

        def outcome(chance: float, cell: Cell, action: int) -> tuple[float, int, float, bool]:
            (row, column), reward, arrived = self._move(cell, action)
            return chance, row * self._size + column, reward, arrived

        veers = {0: 1 - self._slip, -1: self._slip / 2, 1: self._slip / 2}
        return [
            [
                [outcome(chance, cell, action + veer) for veer, chance in veers.items()]
                for action in range(len(_MOVES))
            ]
            for cell in product(range(self._size), range(self._size))
        ]

    def _move(self, cell: Cell, action: int) -> tuple[Cell, float, bool]:
        down, right = _MOVES[action % len(_MOVES)]
        moved = (cell[0] + down, cell[1] + right)
        if moved == self._goal:
            return moved, self._goal_reward, True
        free = self._inside(moved) and moved not in self._walls
        return moved if free else cell, self._step_reward, False

    def _inside(self, cell: Sequence[int]) -> bool:
        return min(cell) >= 0 and max(cell) < self._size
