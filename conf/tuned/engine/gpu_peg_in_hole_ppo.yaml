# @package _global_
steps: 2_000_000
algo:
  worlds: 1024
evaluation:
  validate_every: 1_000_000
