"""The one training loop."""

import logging
import time
from contextlib import ExitStack
from typing import Any

import torch
from torchrl.checkpoint import Checkpoint, CheckpointRotation, GlobalRNGState

from rlframe.config.build import build_algorithm, build_rules, engine_factory, while_training
from rlframe.config.schema import Config, enabled
from rlframe.env.curriculum import Curriculum
from rlframe.env.draws import key_of
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.env.worlds import Worlds
from rlframe.evaluation.episodes import VALIDATION, open_worlds, play
from rlframe.training.metrics import MetricsFile, Row, episode_means
from rlframe.training.optimisation import Diverged
from rlframe.training.progress import Progress
from rlframe.training.run_folder import FORMAT, RunFolder

logging.getLogger("torchrl").setLevel(logging.WARNING)


class Trainer:
    """Trains in a run folder, from its latest checkpoint if it has one. `stack` owns the engines."""

    def __init__(self, config: Config, folder: RunFolder, stack: ExitStack) -> None:
        self._config = config
        self.totals = {"train_seconds": 0.0, "physics_seconds": 0.0, "blow_ups": 0}
        torch.manual_seed(key_of(f"learner/{config.seed}"))
        rules = build_rules(while_training(config))
        self.algorithm = algorithm = build_algorithm(config, rules)
        self._curriculum = Curriculum(enabled(config.curriculum), rules)
        engine = stack.enter_context(
            engine_factory(config.engine, "engine")(rules.task, algorithm.worlds)
        )
        self.worlds = Worlds(rules, engine, f"train/{config.seed}")
        self._env = TorchRLEnv(self.worlds, algorithm.repeat, algorithm.actor.memory_size)
        algorithm.attach(self._env)
        self.worlds.stagger()  # or every batch would show one phase of the episode
        self._validation = stack.enter_context(
            open_worlds(config, config.engine, VALIDATION, config.evaluation.validation_episodes)
        )
        self._metrics = MetricsFile(folder.metrics)
        self._checkpoints = CheckpointRotation(
            folder.checkpoints, keep_last=config.checkpoints.keep
        )
        self._checkpoint = Checkpoint(
            format="archive",
            totals=self.totals,
            env=self._env,
            curriculum=self._curriculum,
            metrics=self._metrics,
            random=GlobalRNGState(),
            **algorithm.parts(),
        )
        if self._checkpoints.latest():
            self._checkpoints.load_latest(self._checkpoint)
        else:
            self.save()

    def train(self) -> None:
        config, worlds = self._config, self.worlds
        batches = self.algorithm.batches()
        self._clock = self._saved_at = time.monotonic()
        with Progress("Training", config.steps, "steps", worlds.steps) as progress:
            while (before := worlds.steps) < config.steps and (
                batch := next(batches, None)
            ) is not None:
                row = self._learn(batch, before)
                self._metrics.write(row)
                progress.show(worlds.steps, row["train/success"])
                if time.monotonic() - self._saved_at >= config.checkpoints.every_seconds:
                    self.save()
        self.save()

    def save(self) -> None:
        self._checkpoints.save(
            self._checkpoint, step=self.worlds.steps, metadata={"format": FORMAT}
        )
        self._saved_at = time.monotonic()

    def _learn(self, batch: Any, steps_before: int) -> Row:
        config, steps = self._config, self.worlds.steps
        episodes = self._env.take_finished_episodes()
        try:
            self._refuse_non_finite_rewards()
            learning = self.algorithm.update(batch, steps_before / config.steps)
        except Diverged as error:
            raise Diverged(
                f"Training stopped at step {steps:,}: {error}. Look at the reward's scale and the "
                f"learning rate. The last good checkpoint is {self._checkpoints.latest()}."
            ) from None
        levels = self._curriculum.advance(steps / config.steps, episodes["success"])
        every = config.evaluation.validate_every
        if steps // every > steps_before // every or steps >= config.steps:
            held_out = play(
                self._validation, self.algorithm.actor, config.evaluation.validation_episodes
            )
        else:
            held_out = {name: column[:0] for name, column in episodes.items()}
        self._add_to_totals(int(episodes["blew_up"].sum()))
        return {
            "env_steps": steps,
            **self.totals,
            "train/episodes": len(episodes["success"]),
            **episode_means(episodes, "train"),
            **episode_means({name: held_out[name] for name in ("success", "return")}, "validation"),
            **learning,
            **levels,
        }

    def _add_to_totals(self, blow_ups: int) -> None:
        now, engine = time.monotonic(), self.worlds.engine
        self.totals["train_seconds"] += now - self._clock
        self.totals["physics_seconds"] += engine.physics_seconds
        self.totals["blow_ups"] += blow_ups
        self._clock, engine.physics_seconds = now, 0.0

    def _refuse_non_finite_rewards(self) -> None:
        finite = self.worlds.tally.returns.isfinite().all(dim=0).tolist()
        for name, is_finite in zip(self.worlds.rules.reward, finite, strict=True):
            if not is_finite:
                raise Diverged(f"the reward term '{name}' is not finite")
