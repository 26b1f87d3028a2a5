# @package _global_
steps: 1_000_000
algo:
  repeat: 2
  gamma: 0.93
  lmbda: 0.9
  reward_scale: 0.05
