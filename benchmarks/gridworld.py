"""How many episodes Q-learning needs on the 10 by 10 grid before its greedy path is a shortest one.

python benchmarks/gridworld.py     (about a minute)

One episode at a time, with an update after every step, as in a textbook.
"""

import numpy as np
import torch
from measure import judge

from rlframe.algos.tabular import epsilon_greedy, q_update
from rlframe.config.build import build_algorithm, build_rules
from rlframe.config.compose import compose, hydra_session, typed

SEEDS, EPISODES = range(20), 300


def greedy_return(model: list, values: np.ndarray) -> float:
    state, total = 0, 0.0
    for _ in values:
        _, state, reward, arrived = model[state][values[state].argmax()][0]
        total += reward
        if arrived:
            break
    return total


def learn(model: list, best: float, horizon: int, seed: int) -> tuple[list[bool], np.ndarray]:
    """Whether the greedy path is optimal after each episode, and the last table."""
    torch.manual_seed(seed)
    table, optimal = np.zeros((len(model), 4)), []
    for _ in range(EPISODES):
        state = 0
        for _ in range(horizon):
            action = int(epsilon_greedy(torch.from_numpy(table[state : state + 1]), 0.1))
            _, after, reward, arrived = model[state][action][0]
            q_update(table, table, (state, action, reward, after, arrived), alpha=0.5, gamma=0.9)
            state = after
            if arrived:
                break
        optimal.append(bool(np.isclose(greedy_return(model, table), best)))
    return optimal, table


def main() -> None:
    torch.set_num_threads(1)
    with hydra_session() as session:
        config = typed(compose(session, ["task=gridworld", "algo=value_iteration"]))
    rules = build_rules(config)
    exact, model = build_algorithm(config, rules).actor.values.numpy(), rules.task.transitions()
    runs = [learn(model, greedy_return(model, exact), rules.task.horizon, seed) for seed in SEEDS]
    optimal = np.array([curve for curve, _ in runs])
    settled = EPISODES + 1 - np.cumprod(optimal[:, ::-1], axis=1).sum(axis=1)
    print(
        f"Optimal for good after a median of {np.median(settled):.0f} episodes, "
        f"{settled.min()} to {settled.max()}"
    )
    for episode in (50, 100, 200):
        print(
            f"After {episode} episodes: optimal in {optimal[:, episode - 1].sum()} of {len(SEEDS)} seeds"
        )
    cells = np.arange(len(exact) - 1)
    right = [
        np.isclose(exact[cells, table.argmax(1)[cells]], exact.max(1)[cells]).mean()
        for _, table in runs
    ]
    print(
        f"After {EPISODES} episodes, the greedy action is optimal in {np.mean(right):.0%} of the cells"
    )
    judge({"every seed's greedy path is as short as value iteration's": optimal[:, -1].all()})


if __name__ == "__main__":
    main()
