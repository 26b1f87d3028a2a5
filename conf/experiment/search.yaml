# @package _global_
# Lift: an Optuna search over three PPO settings, scored on validation episodes.
defaults:
  - override /hydra/sweeper: optuna

steps: 300_000
evaluation:
  referee: null
  validation_episodes: 500

hydra:
  mode: MULTIRUN
  sweeper:
    direction: maximize
    n_trials: 16
    n_jobs: 4
    max_failure_rate: 0.5
    sampler:
      seed: 0
    params:
      algo.learning_rate: tag(log, interval(1e-3, 2e-2))
      algo.gamma: interval(0.85, 0.97)
      algo.epochs: range(1, 4)
