# @package _global_
steps: 450_000
algo:
  worlds: 128
  rollout_steps: 12
  epochs: 3
  gamma: 0.95
  lmbda: 0.9
  learning_rate: 5.0e-3
  entropy_weight: 0.0
  action_exponent: 1.5
  action_scale: 0.25  # at the full range, exploring trips the force stop at once
