# @package _global_
steps: 10_000_000
algo:
  worlds: 8192
evaluation:
  validate_every: 2_000_000
