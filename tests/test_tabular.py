import numpy as np
import pytest
from helpers import rlframe

from rlframe import load_policy
from rlframe.algos.tabular import q_update
from rlframe.policy.file import load_actor
from rlframe.tasks.gridworld.grid import Grid

# A maze with one shortest way through, and dead ends.
WALLS = [[1, 1], [1, 2], [1, 3], [0, 3], [3, 0], [3, 1], [3, 3], [2, 3], [3, 4]]
MAZE = ["task.size=5", f"task.walls={WALLS}"]


def solve(folder, *words):
    assert rlframe("task=gridworld", *words, "logger=csv", f"hydra.run.dir={folder}") == 0
    return folder


def greedy_path(run, size=10, walls=()):
    policy, grid = load_policy(run), Grid(size, walls, 0.0, -0.04, 1.0)
    path, arrived = [grid.reset()[0]], False
    while not arrived and len(path) < 100:
        observation, _, arrived, _, _ = grid.step(policy(path[-1]))
        path.append(observation)
    return [step["cell"] for step in path]


def test_the_worked_example_moves_0_10_to_0_39():
    table = np.array([[0.0, 0.10], [0.80, 0.3]])
    error = q_update(table, table, (0, 1, -0.04, 1, False), alpha=0.5, gamma=0.9)
    assert (error, table[0, 1]) == pytest.approx((0.58, 0.39))


def test_double_q_learning_lets_the_other_table_value_the_best_action():
    table, judge = np.array([[0.0, 0.0], [5.0, 1.0]]), np.array([[0.0, 0.0], [2.0, 9.0]])
    q_update(table, judge, (0, 0, 0.0, 1, False), alpha=1.0, gamma=1.0)
    assert table[0, 0] == 2.0


def test_value_iteration_gives_the_value_that_arithmetic_does(tmp_path):
    run = solve(tmp_path, "algo=value_iteration")
    assert len(greedy_path(run)) == 19
    by_hand = -0.04 * (1 - 0.9**17) / (1 - 0.9) + 0.9**17
    assert load_actor(run).values[0].max() == pytest.approx(by_hand)


@pytest.mark.parametrize("algo", ["q_learning", "double_q_learning"])
def test_the_greedy_path_equals_value_iterations(algo, tmp_path):
    exact = solve(tmp_path / "exact", "algo=value_iteration", *MAZE)
    learned = solve(tmp_path / "learned", f"algo={algo}", *MAZE, "steps=10000")
    path = greedy_path(learned, 5, WALLS)
    assert path == greedy_path(exact, 5, WALLS) and path[-1] == (4, 4) and len(path) == 9


def test_the_table_of_transitions_describes_the_slippery_grid():
    grid, arrivals = Grid(3, [[1, 0]], 0.4, -0.04, 1.0), []
    for seed in range(2000):
        grid.reset(seed=seed)
        arrivals.append(grid.step(1)[0]["cell"] == (0, 1))
    assert sum(chance for chance, state, *_ in grid.P[0][1] if state == 1) == 0.6
    assert np.mean(arrivals) == pytest.approx(0.6, abs=0.04)
