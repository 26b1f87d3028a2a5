# @package _global_
steps: 600_000
algo:
  repeat: 2
  gamma: 0.92
  lmbda: 0.8
  action_exponent: 2.0
  reward_scale: 0.05
