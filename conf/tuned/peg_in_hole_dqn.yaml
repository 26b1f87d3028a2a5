# @package _global_
steps: 300_000
algo:
  worlds: 64
  history: 4
  n_step: 3
  gamma: 0.95
  action_scale: 0.14
