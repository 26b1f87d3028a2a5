# @package _global_
steps: 450_000
training:
  default_randomize: {friction: [0.8, 1.6]}  # or it lands as hard as one friction allows
algo:
  worlds: 128
  rollout_steps: 16
  epochs: 3
  gamma: 0.95
  lmbda: 0.85
  learning_rate: 4.0e-3
  entropy_weight: 0.003
  error_weight: 2.0
  action_scale: 0.14  # any faster, and meeting a wall can trip the force stop by itself
  core: {hidden_size: 64}
