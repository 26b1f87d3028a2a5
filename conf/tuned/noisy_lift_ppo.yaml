# @package _global_
steps: 400_000
algo:
  repeat: 2
  gamma: 0.9
  lmbda: 0.8
  action_exponent: 2.0
  reward_scale: 0.05
