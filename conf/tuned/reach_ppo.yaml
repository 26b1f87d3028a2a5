# @package _global_
steps: 500_000
algo:
  worlds: 512
  rollout_steps: 8
  gamma: 0.96
  lmbda: 0.9
  action_exponent: 2.0
  error_weight: 0.0
  entropy_weight: 0.0
  core: null
training:
  task:
    inward: 2.5  # those targets are few, and need the wrist folded because the elbow cannot
