# @package _global_
defaults:
  - gymnasium_ppo
