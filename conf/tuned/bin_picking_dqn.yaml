# @package _global_
defaults:
  - noisy_lift_dqn
