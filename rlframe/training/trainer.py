"""The one training loop."""

import logging
import time
from contextlib import ExitStack

import torch
from tensordict import TensorDictBase
from torchrl.checkpoint import GlobalRNGState

from rlframe.config.build import build_algorithm, build_rules, engine_factory, while_training
from rlframe.config.schema import Config, enabled
from rlframe.env.curriculum import Curriculum
from rlframe.env.draws import key_of
from rlframe.env.torchrl_env import TorchRLEnv
from rlframe.env.worlds import Worlds, rows_of
from rlframe.errors import UserError
from rlframe.evaluation.episodes import VALIDATION, Table, open_worlds, play
from rlframe.evaluation.findings import NO_SUCCESS_STEPS, never_succeeded, no_success
from rlframe.loggers.logger import Logger
from rlframe.training.checkpoints import Checkpoints
from rlframe.training.metrics import MetricsFile, Row, episode_means, scores
from rlframe.training.optimisation import Diverged
from rlframe.training.progress import Progress
from rlframe.training.run_folder import RunFolder
from rlframe.training.stopping import StopRequest

logging.getLogger("torchrl").setLevel(logging.WARNING)


class Trainer:
    """Trains in a run folder, from its latest checkpoint if it has one. `stack` owns the engines."""

    def __init__(self, config: Config, folder: RunFolder, stack: ExitStack) -> None:
        self._config = config
        self.totals = {
            "train_seconds": 0.0,
            "physics_seconds": 0.0,
            "train_successes": 0,
            "blow_ups": 0,
        }
        torch.manual_seed(key_of(f"learner/{config.seed}"))
        rules = build_rules(while_training(config))
        self.algorithm = algorithm = build_algorithm(config, rules)
        self._curriculum = Curriculum(enabled(config.curriculum), rules)
        engine = stack.enter_context(
            engine_factory(config.engine, "engine", rules)(algorithm.worlds)
        )
        algorithm.actor.to(engine.device)
        self.worlds = Worlds(rules, engine, f"train/{config.seed}")
        self._env = TorchRLEnv(
            self.worlds, algorithm.repeat, algorithm.actor.memory_size, algorithm.needs_state
        )
        algorithm.attach(self._env)
        if algorithm.staggers:
            self.worlds.stagger()
        self._validation = stack.enter_context(
            open_worlds(config, config.engine, VALIDATION, config.evaluation.validation_episodes)
        )
        if rules.task.succeeded(self.worlds.state) is None:
            _refuse_to_steer_by_success(config)
        self._metrics = MetricsFile(folder.metrics)
        parts = {"totals": self.totals, "env": self._env, "curriculum": self._curriculum}
        parts |= {"metrics": self._metrics, "random": GlobalRNGState(), **algorithm.parts()}
        self._checkpoints = Checkpoints(folder.checkpoints, config.checkpoints.keep, parts)
        if not self._checkpoints.restore():
            self._metrics.load_state_dict({"bytes": 0})
            self._checkpoints.save(0)

    def train(self, logger: Logger, stop: StopRequest) -> None:
        config, worlds = self._config, self.worlds
        batches = self.algorithm.batches()
        self._clock = saved_at = time.monotonic()
        worlds.engine.physics_seconds = 0.0  # what came before was set-up
        with Progress("Training", config.steps, "steps", worlds.steps) as progress:
            while (before := worlds.steps) < config.steps and not stop.cause:
                if (batch := next(batches, None)) is None:
                    break
                episodes = self._env.take_finished_episodes()
                row = self._learn(batch, episodes, before)
                self._metrics.write(row)
                logger.log(row)
                progress.show(worlds.steps, scores(self._whole(episodes)))
                if before < NO_SUCCESS_STEPS <= worlds.steps and never_succeeded(row):
                    progress.say(str(no_success(worlds.steps)))
                if time.monotonic() - saved_at >= config.checkpoints.every_seconds:
                    self._checkpoints.save(worlds.steps)
                    saved_at = time.monotonic()
        self._checkpoints.save(worlds.steps)
        stop.raise_if_requested()

    def _learn(self, batch: TensorDictBase, episodes: Table, steps_before: int) -> Row:
        config, steps = self._config, self.worlds.steps
        learning = self._update(batch, steps_before / config.steps)
        levels = self._curriculum.advance(steps / config.steps, episodes.get("success"))
        every = config.evaluation.validate_every
        if steps // every > steps_before // every or steps >= config.steps:
            held_out = play(
                self._validation, self.algorithm.actor, config.evaluation.validation_episodes
            )
        else:
            held_out = {name: column[:0] for name, column in episodes.items()}
        now, engine = time.monotonic(), self.worlds.engine
        self.totals["train_seconds"] += now - self._clock
        self.totals["physics_seconds"] += engine.physics_seconds
        self.totals["train_successes"] += (
            int(episodes["success"].sum()) if "success" in episodes else 0
        )
        self.totals["blow_ups"] += int(episodes["blew_up"].sum())
        self._clock, engine.physics_seconds = now, 0.0
        return {
            "env_steps": steps,
            **dict(sorted(self.totals.items())),  # the order in which a checkpoint returns them
            "train/episodes": len(episodes["return"]),
            **episode_means(self._whole(episodes)),
            **{f"validation/{name}": mean for name, mean in scores(held_out).items()},
            **learning,
            **levels,
        }

    def _whole(self, episodes: Table) -> Table:
        """Without those that staggering shortened, whose returns would bend the curves."""
        whole = episodes["episode"] >= self.worlds.count * self.algorithm.staggers
        return rows_of(episodes, whole.nonzero()[:, 0])

    def _update(self, batch: TensorDictBase, progress: float) -> Row:
        try:
            finite = self.worlds.tally.returns.isfinite().all(dim=0).tolist()
            for name, is_finite in zip(self.worlds.rules.reward, finite, strict=True):
                if not is_finite:
                    raise Diverged(f"the reward term '{name}' is not finite")
            metrics = self.algorithm.update(batch, progress)
            if not all(
                value.isfinite().all() for value in self.algorithm.actor.state_dict().values()
            ):
                raise Diverged("the policy's weights are not finite")
        except Diverged as error:
            raise Diverged(
                f"Training stopped at step {self.worlds.steps:,}: {error}. Look at the reward's scale "
                f"and the learning rate. The last good checkpoint is {self._checkpoints.latest()}."
            ) from None
        return metrics


def _refuse_to_steer_by_success(config: Config) -> None:
    for name, ramp in enabled(config.curriculum).items():
        if ramp.signal == "success":
            raise UserError(
                f"curriculum.{name} waits for success, and this task has no notion of it. "
                f"Add curriculum.{name}.signal=steps."
            )
