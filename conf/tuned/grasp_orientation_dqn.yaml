# @package _global_
steps: 3_000
algo:
  worlds: 64
  rollout_steps: 1
  updates: 8
  warmup: 256
  history: 0
  gamma: 0.0
