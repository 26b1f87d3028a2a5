# @package _global_
# Cross a 10 by 10 grid, from the top left to the bottom right.
defaults:
  - override /family: gridworld
  - override /engine: gymnasium
  - override /reward: own
  - _self_

task:
  _target_: rlframe.tasks.gridworld.task.Gridworld
  name: gridworld
  size: 10
  walls: []  # as [[row, column], ...]
  slip: 0.0  # the chance of moving sideways instead
  step_reward: -0.04
  goal_reward: 1.0
  max_steps: 400

evaluation:
  training_engine_episodes: 100
  validate_every: 10_000
  validation_episodes: 16
