# @package _global_
steps: 18_000_000
algo:
  worlds: 16384
evaluation:
  validate_every: 6_000_000
