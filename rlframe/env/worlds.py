"""A batch of episodes in progress: engine -> true state -> rewards, and -> noise -> readings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor

from rlframe.config.schema import IMAGE
from rlframe.devices import possibly
from rlframe.env.corruption import corrupt
from rlframe.env.draws import Draws
from rlframe.env.feed import Feed
from rlframe.env.opening import Rehearsal, begin
from rlframe.env.reward import rewards_by_term
from rlframe.env.rules import Rules
from rlframe.env.safety import Envelope
from rlframe.env.state import State, where
from rlframe.sim.batched import SceneEngine
from rlframe.sim.engine import Engine


class Outcome(NamedTuple):
    reward: Tensor
    terminated: Tensor
    truncated: Tensor

    @property
    def done(self) -> Tensor:
        return self.terminated | self.truncated


class Worlds:
    """World w plays episodes w, w + count, w + 2 count... of a named random stream."""

    _PARTS = ("state", "readings", "noise_memory", "tally")

    def __init__(self, rules: Rules, engine: Engine, stream: str) -> None:
        self.rules, self.engine, self.stream = rules, engine, stream
        self.count = engine.worlds
        self.steps = 0  # control steps simulated, over all worlds
        self.state, self.readings, self.noise_memory, self.tally = (State() for _ in self._PARTS)
        task = rules.task
        self._envelope = rules.safety and Envelope(
            rules.safety, task.action_size, task.hz, task.sample_hz
        )
        self._feed = Feed(rules, engine) if rules.camera else None
        self._rehearsal = Rehearsal(rules, self.count)
        self.rewind()

    @property
    def seen(self) -> dict[str, Tensor]:
        """All that a policy is given: the readings, and the camera's latest picture."""
        return {**self.readings, **({IMAGE: self._feed.pictures} if self._feed else {})}

    def rewind(self, episodes: Tensor | None = None) -> None:
        """Makes the next reset start these episodes, by default the stream's first."""
        episodes = torch.arange(self.count) if episodes is None else episodes
        self.tally = State(self.tally, episode=episodes - self.count)

    def reset(self, mask: Tensor | None = None) -> None:
        """Starts the next episode in the masked worlds, by default in all."""
        mask = torch.ones(self.count, dtype=torch.bool) if mask is None else mask
        episode = self.tally.episode + self.count
        draws = Draws.of(self.stream, episode)
        task = self.rules.task
        if task.opening_steps and isinstance(self.engine, SceneEngine):
            start, state = self._rehearsal.starts(self.stream, episode.tolist())
            self.engine.place(mask, start)
        else:
            state = begin(self.rules, self.engine, mask, draws)
        signals = {**self._sensed(state), "action": torch.zeros(self.count, task.action_size)}
        readings, noise_memory = corrupt(self.rules.noise, signals, None, draws["noise"])
        del readings["action"]
        tally = State(
            episode=episode,
            noise_keys=draws["noise"].keys,
            steps=torch.full_like(episode, task.opening_steps),
            returns=torch.zeros(self.count, len(self.rules.reward)),
            blew_up=torch.zeros_like(mask),
            first_position=state[task.located],
            first_reading=readings.get(task.located, state[task.located]),
        )
        if self._envelope:
            tally |= self._envelope.watch(readings, self._envelope.begin(self.count))
            tally |= dict.fromkeys(("action_sum", "largest_action"), torch.zeros(self.count))
        self._update(mask, (state, readings, noise_memory, tally))
        if self._feed:
            self._feed.restart(mask, self.state, self.tally.noise_keys)

    def stagger(self) -> None:
        """Shortens the current episodes by differing amounts, so that the worlds fall out of step."""
        left = self.rules.task.horizon - self.tally.steps
        self.tally["steps"] = self.tally.steps + torch.arange(self.count) * left // self.count

    def step(self, action: Tensor, repeat: int = 1) -> Outcome:
        """Holds `action` for `repeat` control steps. A world that ends on the way stays as it ended."""
        outcome = self._control_step(action)
        for _ in range(repeat - 1):
            ended, before = outcome.done, self._parts()
            later = self._control_step(action)
            if possibly(ended):
                self._update(ended, before)
            outcome = Outcome(
                outcome.reward + later.reward.masked_fill(ended, 0),
                outcome.terminated | (later.terminated & ~ended),
                outcome.truncated | (later.truncated & ~ended),
            )
        if self._feed:
            self._feed.advance(repeat, self.state, self.tally.noise_keys)
        return outcome

    def reading_error(self) -> Tensor:
        return self.rules.reading_error(self.state, self.readings)

    def episodes(self, mask: Tensor | None = None) -> dict[str, Tensor]:
        """A table of the masked worlds' episodes as they stand, one row each. By default all.

        It has no `success` column if the task has no notion of it.
        """
        task, tally = self.rules.task, self.tally
        success = task.succeeded(self.state)
        columns = {
            "episode": tally.episode,
            **({} if success is None else {"success": success & ~self._aborted()}),
            "return": tally.returns.sum(1),
            "steps": tally.steps,
            "blew_up": tally.blew_up,
            **{f"figure/{name}": value for name, value in task.figures(self.state).items()},
            **_columns("reward", list(self.rules.reward), tally.returns),
            **_columns("true", "xyz", tally.first_position),
            **_columns("read", "xyz", tally.first_reading),
        }
        if self._envelope:
            columns["stopped"] = tally.stopped
            columns["figure/mean_action_%"] = 100 * tally.action_sum / tally.steps
            columns["figure/largest_action_%"] = 100 * tally.largest_action
        return columns if mask is None else rows_of(columns, mask)

    def state_dict(self) -> dict[str, Any]:
        parts = {name: dict(getattr(self, name)) for name in self._PARTS}
        parts |= {"feed": self._feed.state_dict()} if self._feed else {}
        return {"steps": self.steps, "engine": self.engine.state_dict(), **parts}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self.steps = saved["steps"]
        if saved["engine"]:
            self.engine.load_state_dict(saved["engine"])
        for name in self._PARTS:
            setattr(self, name, State(saved[name]))
        if self._feed:
            self._feed.load_state_dict(saved["feed"])

    def _control_step(self, action: Tensor) -> Outcome:
        task, noise = self.rules.task, self.rules.noise
        action = self._restrain(action.clamp(-1, 1))
        steps = self.tally.steps + 1
        draws = Draws(self.tally.noise_keys).at(steps)
        sent, action_memory = corrupt(noise, {"action": action}, self.noise_memory, draws)
        action = sent.action.clamp(-1, 1)
        measured, blew_up = self.engine.step(task.drive(action, self.state))
        measured["action"] = action
        state = task.advance(self.state, measured)
        rewards = rewards_by_term(self.rules.reward, state)
        if possibly(blew_up):  # what the engine measured there is garbage
            state = where(blew_up, self.state, state)
            rewards = rewards.masked_fill(blew_up[:, None], 0)
        self.state = state
        self.readings, reading_memory = corrupt(
            noise, self._sensed(state), self.noise_memory, draws
        )
        self.noise_memory = State(action_memory | reading_memory)
        self.tally = State(
            self.tally, steps=steps, returns=self.tally.returns + rewards, blew_up=blew_up
        )
        self.steps += self.count
        self._watch_force()
        terminated = task.terminated(state) | self._aborted()
        truncated = ((steps >= task.horizon) | task.cut_short(state)) & ~terminated
        return Outcome(rewards.sum(1), terminated, truncated)

    def _restrain(self, action: Tensor) -> Tensor:
        if not self._envelope:
            return action
        self.tally = tally = State(self._envelope.restrain(action, self.readings, self.tally))
        tally["action_sum"] = tally.action_sum + tally.sent.abs().mean(dim=1)
        tally["largest_action"] = tally.largest_action.maximum(tally.sent.abs().amax(dim=1))
        return tally.sent

    def _watch_force(self) -> None:
        if self._envelope and self.rules.safety and (stop := self.rules.safety.force_stop):
            self.tally = State(self._envelope.watch(self.readings, self.tally))
            if (samples := self.state.get(f"{stop.reading}_samples")) is not None:
                error = self.readings[stop.reading] - self.state[stop.reading]
                self.tally = State(
                    self._envelope.watch_samples(samples + error[:, None], self.tally)
                )

    def _aborted(self) -> Tensor:
        """Such an episode has ended, and is a failure."""
        return self.tally.blew_up | self.tally.get("stopped", False)

    def _sensed(self, state: State) -> dict[str, Tensor]:
        return {name: state[name] for name in self.rules.readings}

    def _parts(self) -> tuple[State, ...]:
        return tuple(getattr(self, name) for name in self._PARTS)

    def _update(self, mask: Tensor, parts: tuple[State, ...]) -> None:
        for name, new, old in zip(self._PARTS, parts, self._parts(), strict=True):
            setattr(self, name, where(mask, new, old))


def _columns(prefix: str, names: str | list[str], table: Tensor) -> dict[str, Tensor]:
    return {f"{prefix}/{name}": column for name, column in zip(names, table.T, strict=False)}


def rows_of(table: Mapping[str, Tensor], chosen: Tensor) -> dict[str, Tensor]:
    return {name: column[chosen] for name, column in table.items()}


def concatenate(tables: list[dict[str, Tensor]]) -> dict[str, Tensor]:
    return {name: torch.cat([table[name] for table in tables]) for name in tables[0]}
