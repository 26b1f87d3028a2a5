# @package _global_
algo:
  worlds: 64
  gamma: 0.9
  action_exponent: 2.0
