# @package _global_
steps: 300_000
algo:
  worlds: 64
  updates: 8
  history: 0
  gamma: 0.7
  action_exponent: 3.0  # the bins are 0, ±1/8 and ±1 of the largest step
