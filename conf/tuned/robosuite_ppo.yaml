# @package _global_
algo:
  rollout_steps: 128
  epochs: 4
  minibatches: 2
  learning_rate: 3.0e-3
  core: null
