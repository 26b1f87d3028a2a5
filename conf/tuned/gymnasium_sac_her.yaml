# @package _global_
steps: 10_000
algo:
  worlds: 8
  rollout_steps: 16
  history: 0
  gamma: 0.95
