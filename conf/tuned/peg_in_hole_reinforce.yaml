# @package _global_
algo:
  gamma: 0.95
  action_scale: 0.14
