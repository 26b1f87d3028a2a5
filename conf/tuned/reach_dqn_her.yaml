# @package _global_
defaults:
  - reach_dqn
  - _self_

algo:
  gamma: 0.88
