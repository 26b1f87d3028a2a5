# @package _global_
steps: 400_000
algo:
  worlds: 128
  rollout_steps: 16
  epochs: 3
  gamma: 0.95
  lmbda: 0.85
  learning_rate: 4.0e-3
  entropy_weight: 0.003
  error_weight: 2.0
  action_scale: 0.2  # at the full range, exploring trips the force stop at once
  core: {hidden_size: 64}
