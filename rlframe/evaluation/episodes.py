"""Plays held-out episodes: deterministic, at full difficulty, and the same for every policy."""

import copy
import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor

from rlframe.config.build import build_rules, engine_factory
from rlframe.config.schema import Config, Node
from rlframe.devices import moved
from rlframe.env.worlds import Worlds, concatenate, rows_of
from rlframe.files import write_atomically
from rlframe.policy.actor import Actor
from rlframe.training.metrics import Row, cell, scores
from rlframe.training.progress import Progress

# Random streams. Training's is "train/<seed>".
VALIDATION, TEST = "validation", "test"

Table = dict[str, Tensor]  # one row an episode; see Worlds.episodes


def score(
    config: Config,
    actor: Actor,
    engine: Node,
    episodes: int,
    may_stop: Callable[[], None] = lambda: None,
) -> Table:
    """The first `episodes` test episodes, with progress shown. `may_stop` can end it by raising."""
    actor.interface.check_against(build_rules(config))
    with (
        open_worlds(config, engine, TEST, episodes) as worlds,
        Progress(f"Testing on {engine['name']}", episodes, "episodes") as progress,
    ):

        def on_progress(done: int, means: Row) -> None:
            may_stop()
            progress.show(done, means)

        return play(worlds, actor, episodes, on_progress)


@contextmanager
def open_worlds(config: Config, engine: Node, stream: str, episodes: int) -> Iterator[Worlds]:
    rules = build_rules(config)
    rounds = -(-episodes // rules.task.most_test_worlds)
    with engine_factory(engine, "engine", rules)(-(-episodes // rounds)) as opened:
        yield Worlds(rules, opened, stream)


@torch.no_grad()
def play(
    worlds: Worlds,
    actor: Actor,
    episodes: int,
    on_progress: Callable[[int, Row], None] = lambda done, means: None,
) -> Table:
    """Episodes 0 to `episodes` - 1. Taking the first to finish would favour short ones."""
    actor = copy.deepcopy(actor).to(worlds.engine.device)
    worlds.engine.idle = None
    worlds.rewind()
    worlds.reset()
    memory = torch.zeros(worlds.count, actor.memory_size)
    tables, done, sums = [], 0, defaultdict[str, float](float)
    while True:
        action, memory = actor(worlds.seen, memory)
        ended = worlds.step(action, actor.interface.repeat).done
        if (wanted := ended & (worlds.tally.episode < episodes)).any():
            tables.append(worlds.episodes(wanted))
            done += (count := int(wanted.sum()))
            for name, mean in scores(tables[-1]).items():
                sums[name] += count * mean
            on_progress(done, {name: total / done for name, total in sums.items()})
        if done == episodes:
            break
        if wanted.any():
            worlds.reset(wanted)
            worlds.engine.idle = worlds.tally.episode >= episodes
            memory = memory.masked_fill(wanted[:, None], 0)
    worlds.engine.settle()
    table = concatenate(tables)
    return moved(rows_of(table, table["episode"].argsort()), "cpu")


def write_episodes(tables: Mapping[str, Table], path: Path) -> None:
    """One CSV row an episode, from each engine's table."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["engine", *next(iter(tables.values()))])
    for engine, table in tables.items():
        rows = zip(*(column.tolist() for column in table.values()), strict=True)
        writer.writerows([engine, *map(cell, row)] for row in rows)
    write_atomically(path, text.getvalue())
