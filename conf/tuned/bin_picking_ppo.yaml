# @package _global_
defaults:
  - noisy_lift_ppo
  - _self_

steps: 700_000
