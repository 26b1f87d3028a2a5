# @package _global_
steps: 600_000
algo:
  worlds: 128
  rollout_steps: 4
  repeat: 2
  history: 3
  n_step: 3
  gamma: 0.92
  action_exponent: 2.0
