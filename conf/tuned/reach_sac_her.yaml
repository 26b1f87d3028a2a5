# @package _global_
defaults:
  - reach_sac
