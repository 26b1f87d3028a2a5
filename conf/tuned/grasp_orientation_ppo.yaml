# @package _global_
steps: 6_000
algo:
  worlds: 128
  rollout_steps: 1
  core: null
