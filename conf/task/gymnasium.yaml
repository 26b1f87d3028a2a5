# @package _global_
# Any registered Gymnasium environment, chosen with task.id.
defaults:
  - override /family: gymnasium
  - override /engine: gymnasium
  - override /reward: own
  - _self_

task:
  _target_: rlframe.tasks.gymnasium.task.Gymnasium
  name: gymnasium
  id: CartPole-v1  # MODULE:ID imports the module first
  max_steps: null  # the environment's own time limit, or else 1,000
  kwargs: {}  # for gymnasium.make, as in +task.kwargs.is_slippery=false

evaluation:
  training_engine_episodes: 100
  validate_every: 25_000
  validation_episodes: 8
