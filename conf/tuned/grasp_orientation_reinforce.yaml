# @package _global_
steps: 6_000
algo:
  worlds: 64
