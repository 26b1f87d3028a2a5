# @package _global_
defaults:
  - gymnasium_dqn
