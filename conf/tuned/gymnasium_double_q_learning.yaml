# @package _global_
defaults:
  - gymnasium_q_learning
