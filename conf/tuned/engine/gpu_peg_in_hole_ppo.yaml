# @package _global_
steps: 2_500_000
algo:
  worlds: 1024
evaluation:
  validate_every: 2_500_000  # a validation takes seconds
